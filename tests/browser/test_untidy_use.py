"""Explore as people really use it: changing their minds, resting the mouse, leaving and coming back."""

import itertools
import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import settled
from tests.browser.exploring import BOXES, asked, go, inside_window, labels, listed, overlap, titles, wedge_point


@pytest.fixture
def page(visit):
    return visit("/?user=15&topic=heist")


def test_a_field_shows_only_what_is_applied_and_an_empty_list_says_why(page, starter):
    go(page, "/?user=15&genre=crime&from-year=1980&to-year=1989").locator("#filters summary").click()
    first, last, keys = page.get_by_label("From year"), page.get_by_label("To year"), page.keyboard
    crime = page.get_by_role("group", name="Only").get_by_label("Crime")
    expect(crime).to_be_checked()
    crime.uncheck()
    first.fill("1990")
    keys.press("Tab")
    keys.type("1999")
    keys.press("Tab")
    assert titles(page) == listed(starter, 15, from_year=1990, to_year=1999)
    assert (first.input_value(), last.input_value()) == ("1990", "1999")

    first.fill("2010")
    expect(page.locator("#nothing")).to_have_text("The first year, 2010, comes after the last, 1999.")
    assert not overlap(*page.locator("#nothing, .sheet.filters").evaluate_all(BOXES))
    page.locator("#export summary").click()
    page.get_by_role("button", name="This list").click()
    expect(page.locator("#toast")).to_contain_text("nothing to export")

    page.locator("#filters summary").click()
    last.fill("5")
    keys.press("Enter")
    expect(page.locator("#toast")).to_contain_text("To year cannot be 5")
    expect(settled(page).get_by_label("To year")).to_have_value("1999")
    last.fill("7")
    page.get_by_role("button", name="Reset").click()
    assert titles(page) == listed(starter, 15)
    assert (first.input_value(), last.input_value()) == ("", "")


def test_pop_ups_follow_a_moving_mouse_and_ignore_a_resting_one(page):
    films, popup, faces = titles(page), page.locator("#popup"), page.locator("#for-row .face")
    for scrolled in (0, 240):  # the second leaves the least room above and below the row
        page.evaluate("top => scrollTo(0, top)", scrolled)
        boxes = faces.evaluate_all(BOXES)
        for title, box in zip(films[:3], boxes, strict=False):
            page.mouse.move(box["left"] + 70, box["top"] + 100, steps=2)
            expect(popup.locator("h2")).to_contain_text(title)
            assert not overlap(box, *popup.evaluate_all(BOXES))
            assert inside_window(page, popup.bounding_box())
    faces.nth(7).focus()
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    page.wait_for_function("document.getElementById('for-row').scrollLeft > 400")
    page.wait_for_timeout(500)  # longer than the pop-up waits for a mouse
    expect(popup.locator("h2")).to_contain_text(films[12])
    page.mouse.move(700, 5)
    expect(popup).to_be_hidden()


def test_settings_last_through_other_pages(page):
    go(page, "/?user=15&specificity=0.5&method=balanced&genre=Crime&topic=heist")
    films = titles(page)
    page.get_by_role("link", name="Compare").click()
    page.locator("[name=right-k]").fill("7")
    page.get_by_role("button", name="Held-out mode").click()
    held_out = settled(page).locator("#held-out")
    assert held_out.evaluate("button => getComputedStyle(button).backgroundColor") == "rgb(242, 180, 90)"
    for name in ("Topics", "Explore"):
        settled(page).get_by_role("link", name=name, exact=True).click()
    assert titles(page) == films
    expect(page.locator("#coverage")).to_have_value("0.5")
    page.get_by_role("link", name="Compare").click()
    expect(page.locator("[name=right-k]")).to_have_value("7")
    expect(held_out).to_have_attribute("aria-pressed", "true")


def test_what_is_selected_or_muted_is_in_sight_and_the_wheel_turns_to_its_end(page, starter):
    names = labels(page)
    for place in range(3):
        page.locator(".label").nth(place).click()
        expect(page.locator("#chosen .topic", has_text=names[place]).first).to_be_in_viewport(ratio=0.99)
    page.get_by_role("combobox", name="Search").fill("vampire")
    page.get_by_role("option", name=re.compile("^vampire Topic")).click()
    expect(page.locator("#chosen .topic-tags", has_text="vampire")).to_be_in_viewport(ratio=0.99)

    go(page, f"/?user=15&topic=heist&length=1{''.join(f'&theme={name}' for name in map(quoted, names[:11]))}")
    page.locator(".label").nth(11).click()
    expect(page.locator("#notices")).to_contain_text(f"Take one out to add “{names[11]}”")
    assert asked(page, "theme") == names[:11]
    topics = starter.topics
    one, other = (topics.tags.names[tag] for tag in topics.tags_of(topics.find("heist"))[:2])
    go(page, f"/?user=15&topic={one}&topic={other}").get_by_role("button", name=f"Deselect {one}").click()
    assert asked(settled(page), "topic") == []

    go(page, f"/?user=15&wedges={len(starter.profile(15).themes) - 14}").locator("#turn-on").press("Enter")
    assert labels(page) == [wedge.name for wedge in starter.profile(15).themes[-12:]]
    expect(page.locator("#turn-back")).to_be_focused()
    page.locator("#coverage").fill("1")
    assert labels(page) == [wedge.name for wedge in starter.profile(15, coverage=1).themes[:12]]

    go(page, "/?user=4&length=1")
    for _ in range(3):
        muted = labels(page)[0]
        page.locator(".label").first.click()
        page.get_by_role("button", name="Mute", exact=True).click()
        expect(page.locator(".label", has_text=muted)).to_have_count(0)
    page.locator("#steered summary").click()
    for chip in page.locator("#steered .chip").all():
        expect(chip).to_be_in_viewport(ratio=1)
    expect(page.locator("#steered .chip")).to_have_count(3)


def quoted(name):
    return name.replace("&", "%26")


def test_on_a_phone(visit, starter):
    page = visit("/?user=15", width=390)
    popup, faces = page.locator("#popup"), page.locator("#for-row .face")
    expect(page.locator(".disc")).to_be_in_viewport(ratio=0.99)
    expect(faces.first).to_be_in_viewport(ratio=0.5)
    assert page.locator("#people summary span").evaluate("name => name.scrollWidth <= name.clientWidth")
    for turn in range(0, len(starter.profile(15).themes), 12):
        boxes = go(page, f"/?user=15&length=4&wedges={turn}").locator(".label").evaluate_all(BOXES)
        assert all(0 <= box["left"] < box["right"] <= 390 for box in boxes)
        assert not any(overlap(a, b, slack=6) for a, b in itertools.combinations(boxes, 2))
    page.touchscreen.tap(*wedge_point(page, 4))
    expect(page.locator(".label[aria-pressed=true]")).to_have_text(labels(page)[4])
    expect(page.locator(".hint:visible, .hovertext")).to_have_count(0)

    page.set_viewport_size({"width": 390, "height": 500})
    faces.first.tap()
    expect(popup).to_be_visible()
    assert popup.evaluate("popup => (popup.scrollTo(0, 999), popup.scrollTop)") > 0
    expect(popup.get_by_role("button", name="Close")).to_be_in_viewport()
    popup.get_by_role("button", name="Close").tap()
    faces.nth(1).tap()
    expect(popup.locator("h2")).to_be_in_viewport()
    page.evaluate("scrollTo(0, 0)")
    address, link = page.url, page.get_by_role("link", name="Topics").bounding_box()
    page.touchscreen.tap(link["x"] + 10, link["y"] + 10)
    expect(popup).to_be_hidden()
    assert page.url == address
