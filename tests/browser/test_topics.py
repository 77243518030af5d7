import itertools
import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import settled
from tests.browser import exploring

MAP = "document.querySelector('#map canvas').map"


def drawn(page):
    settled(page).wait_for_function(f"{MAP}?.labels.length && !{MAP}.frame")
    return page


def zoom(page):
    return drawn(page).evaluate(f"{MAP}.view.zoom")


def labels(page):
    return drawn(page).evaluate(f"{MAP}.labels")


def middle(page, label=None):
    """Of a label, or of the map, in the window."""
    box = page.locator("#map canvas").bounding_box()
    if label:
        return box["x"] + (label["left"] + label["right"]) / 2, box["y"] + label["top"] + 8
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def asked(page, name="about"):
    return exploring.asked(page, name)


def test_labels_never_overlap_and_zooming_names_more_of_what_is_in_view(visit, starter):
    page, shares = visit("/topics?user=15"), []
    assert labels(page)[0]["topic"]["tag"] == starter.topics.handle(starter.profile(15).order[0])
    for _ in range(3):
        boxes = labels(page)
        for a, b in itertools.combinations(boxes, 2):
            assert a["right"] <= b["left"] or b["right"] <= a["left"] or abs(a["top"] - b["top"]) >= 15.99
        size = page.locator("#map canvas").bounding_box()
        topics = page.evaluate(f"{MAP}.topics")
        shares.append(len(boxes) / sum(0 < t["left"] < size["width"] and 0 < t["top"] < size["height"] for t in topics))
        page.get_by_label("Zoom in").click()
    assert shares[0] < min(shares[1:])
    page.get_by_label("Show the whole map").click()
    assert zoom(page) == 1


def test_a_click_chooses_and_keeps_the_view_and_one_more_steers_explore(visit):
    page = drawn(visit("/topics?user=15"))
    page.mouse.move(*middle(page))
    page.mouse.wheel(0, -300)
    page.wait_for_function(f"{MAP}.view.zoom > 2")
    page.mouse.down()
    page.mouse.move(300, 300, steps=3)
    page.mouse.up()
    assert not asked(page)
    label, view = labels(page)[2], page.evaluate(f"{MAP}.view")
    assert view["x"] > 0.1
    page.mouse.click(*middle(page, label))
    expect(page.locator("#closer h2")).to_contain_text(label["topic"]["name"])
    assert asked(page) == [label["topic"]["tag"]]
    page.locator("[data-theme-switch]").click()
    assert drawn(page).evaluate(f"{MAP}.view") == view
    page.locator("#known-row .face").first.click()
    expect(page.locator("#popup mark").first).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Steer Explore by it").click()
    expect(page.locator("#for-row mark").first).to_be_visible()
    assert (asked(page, "topic"), asked(page, "user")) == ([label["topic"]["tag"]], ["15"])
    page.go_back()
    expect(page.locator("#closer")).to_be_visible()
    assert labels(page)[0]["topic"]["tag"] == label["topic"]["tag"]


def test_the_keyboard_reaches_every_topic(visit, starter):
    page = visit("/topics")
    page.emulate_media(reduced_motion="reduce")
    tag = starter.topics.handle(starter.topics.size - 1)
    page.get_by_role("combobox", name="Search themes").fill(tag)
    page.get_by_role("option", name=re.compile(f"^{re.escape(tag)}")).first.click()
    expect(page.locator("#closer")).to_contain_text(tag)
    assert zoom(page) > 1
    page.keyboard.press("Tab")
    expect(page.locator("#map-keys")).to_be_visible()
    met = page.evaluate(f"""{MAP}.topics.map(() => {{
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {{key: "PageDown"}}));
        return {MAP}.pointed.tag;
    }})""")
    assert sorted(met) == sorted(starter.topics.labels.names)
    start = page.evaluate(f"{MAP}.pointed")
    page.keyboard.press("ArrowLeft" if start["x"] > 0 else "ArrowRight")
    end = page.evaluate(f"{MAP}.pointed")
    assert (end["x"] < start["x"]) == (start["x"] > 0)
    expect(page.locator(".map-caption")).to_contain_text(end["name"])
    page.keyboard.press("Enter")
    assert asked(page) == [end["tag"]] != [tag]
    settled(page).keyboard.press("0")
    assert page.evaluate(f"[{MAP}.view.zoom, {MAP}.flight]") == [1, None]


def test_two_fingers_zoom_a_tap_chooses_and_one_finger_scrolls_the_page(visit):
    page = drawn(visit("/topics", width=390))
    expect(page.get_by_text("Two fingers zoom")).to_be_visible()
    screen, (x, y) = page.context.new_cdp_session(page), middle(page)

    def swipe(fingers):
        for step in range(9):
            points = [{"x": left, "y": top, "id": n} for n, (left, top) in enumerate(fingers(step))]
            screen.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(lambda step: [(x, y - 30 - 8 * step), (x, y + 30 + 8 * step)])
    assert zoom(page) > 2
    assert (page.evaluate("scrollY"), asked(page)) == (0, [])
    label = labels(page)[0]
    page.touchscreen.tap(*middle(page, label))
    expect(page.locator("#closer h2")).to_be_in_viewport()
    assert asked(page) == [label["topic"]["tag"]]
    view, (x, y), start = drawn(page).evaluate(f"{MAP}.view"), middle(page), page.evaluate("scrollY")
    swipe(lambda step: [(x, y - 20 * step)])
    page.wait_for_function(f"scrollY > {start} + 100")
    assert page.evaluate(f"{MAP}.view") == view
    page.locator("#topics-unexplored button").last.click()
    expect(page.locator("#closer")).to_contain_text("In none of your films")
    expect(page.locator("#closer h2")).to_be_in_viewport()


@pytest.mark.parametrize(("width", "theme"), [(1440, "light"), (390, "dark")])
def test_it_has_no_faults(visit, faults, width, theme):
    page = drawn(visit("/topics", width, theme))
    assert not faults(page)
    page.locator("#own-topics .chip").first.click()
    expect(page.locator("#known-row")).to_be_attached()
    assert not faults(page)
