import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.browser import serving, settled
from tests.browser.exploring import asked, go, inside_window, labels, listed, titles, wedge_point

COLOURS = "elements => elements.map(element => getComputedStyle(element).backgroundColor)"


def test_wedges_explain_themselves_and_steer_and_back_and_reload_restore(visit, starter):
    page, wedges = visit("/?user=15"), starter.profile(15).themes
    overall = titles(page)
    assert labels(page) == [wedge.name for wedge in wedges[:12]]
    assert overall == listed(starter, 15)
    assert inside_window(page, page.locator("#for-row .card").first.bounding_box())
    page.mouse.move(*wedge_point(page, 2))
    expect(page.locator(".hint:visible")).to_contain_text(wedges[2].why)
    expect(page.locator(".hint:visible .cover").first).to_contain_text(starter.catalogue.titles[wedges[2].films[0]])
    page.mouse.click(*wedge_point(page, 2))
    one = titles(page)
    assert one == listed(starter, 15, themes=[wedges[2].name]) != overall
    expect(page.locator("#for-row .card:has(mark)")).to_have_count(len(one))
    [colour] = set(page.locator("#for-row mark, .wish, .label[aria-pressed=true]").evaluate_all(COLOURS))
    expect(page.locator("#wheel g:not(.faded) .petal")).to_have_css("fill", colour)

    page.locator(".finer .chip").nth(1).click()
    [topic] = asked(page, "topic")
    two = titles(page)
    assert two == listed(starter, 15, topic, themes=[wedges[2].name])
    expect(page.locator(".finer .open .topic-tags")).to_contain_text(topic)
    expect(page.locator("#for-row .badge")).to_have_count(len(two))
    page.reload()
    assert titles(page) == two
    page.go_back()
    expect(page.locator("#for-row h3")).to_have_text(one)
    page.get_by_role("button", name="Clear").click()
    assert titles(page) == overall

    names = labels(page)
    for point in [wedge_point(page, place) for place in (0, 5, 5, 7, 11, 0, 3)]:
        page.mouse.click(*point)
    page.locator(".label").evaluate_all("labels => [1, 2, 1].forEach(place => labels[place].click())")
    assert asked(page, "theme") == [names[7], names[11], names[3], names[2]], "quick clicks are never lost"
    expect(settled(page).locator(".label[aria-pressed=true]")).to_have_count(4)


def test_by_keyboard_from_a_search_to_a_film_s_like_and_its_director(visit, starter):
    page = visit("/?user=15")
    keys, popup = page.keyboard, page.locator("#popup")
    page.locator(".label").first.focus()
    keys.press("Tab")
    expect(page.locator(".hint:visible")).to_contain_text(labels(page)[1])
    page.get_by_role("combobox", name="Search").focus()
    keys.type("bank robbery")
    page.get_by_role("option", name=re.compile("^bank robbery")).click()
    expect(page.locator("#chosen .topic-tags")).to_contain_text("bank robbery")
    film = starter.recommend(15, ["bank robbery"], n=30, browsing=True)[1]
    settled(page).locator("#for-row .face").first.focus()
    keys.press("ArrowRight")
    expect(popup.locator("h2")).to_contain_text(film.title)
    expect(popup.locator("cite")).to_have_text([starter.catalogue.titles[seen] for seen in film.reasons])
    for key in ("Enter", "Tab", "Tab"):
        keys.press(key)
    expect(popup.locator(":focus")).to_have_count(1)
    keys.press("Escape")
    expect(page.locator("#for-row .face").nth(1)).to_be_focused()
    keys.press("Enter")
    expect(popup).to_be_focused()
    popup.get_by_role("link", name="More like this").press("Enter")
    assert titles(page) == listed(starter, 15, "bank robbery", like=[film.id])
    expect(page.locator("#for-heading")).to_be_focused()
    page.get_by_role("button", name="Take out bank robbery").press("Enter")
    settled(page).locator("#seen-row .face").first.press("Enter")
    expect(popup).to_be_focused()
    director = popup.locator(".billing a").first
    name = director.text_content()
    director.press("Enter")
    assert (titles(page), asked(page, "like")) == (listed(starter, 15, person=name), [])
    expect(page.locator(".wish")).to_have_text([name])


def test_more_rows_the_watchlist_and_a_pick_for_tonight(visit, starter):
    page = visit("/?user=4")
    expect(page.locator("#more-rows .shelf")).to_have_count(6)
    page.locator("#more-rows .all").first.click()
    assert asked(page, "theme") == labels(page)[:1]
    expect(page.locator("#more-rows")).to_have_count(0)
    expect(page.locator("#for-row .face").first).to_be_in_viewport()
    go(page, "/?user=4").locator("#obscurity").fill("1")
    films = titles(page)
    assert films == listed(starter, 4, obscurity=1) != listed(starter, 4)
    for place in (3, 0):
        page.locator("#for-row .face").nth(place).click()
        expect(page.locator("#popup h2")).to_contain_text(films[place])
        page.locator("#popup [data-mark=saved]").click()
        expect(page.locator("#for-row .card").nth(place).locator(".ribbon")).to_be_visible()
        page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Surprise me")).to_have_count(0)
    page.locator("#filters summary").click()
    page.get_by_label("Hide my watchlist").check()
    assert not {films[0], films[3]} & set(titles(page))
    page.locator("#watchlist").click()
    assert sorted(titles(page)) == sorted([films[0], films[3]])
    page.get_by_role("button", name="Pick one for tonight").click()
    expect(page.locator("#tonight-title")).to_be_focused()
    first = page.locator("#tonight .face b").text_content()
    page.get_by_role("button", name="Another").click()
    assert {first, settled(page).locator("#tonight .face b").text_content()} == {films[0], films[3]}


def test_choosing_someone_and_reaching_all_of_their_films(visit, starter):
    page = visit("/?user=15&topic=heist")
    page.locator("#people summary").click()
    expect(page.locator("#people [data-search]")).to_be_focused()
    page.keyboard.type("4")
    page.get_by_role("option", name=re.compile(r"Sample user 4\b")).click()
    expect(page.locator("h1")).to_have_text("Sample user 4")
    reached = titles(page, "seen")
    while (more := page.locator("#seen-row .more", has_text="more")).count():
        more.click()
        reached += titles(page, "seen")
    assert sorted(reached) == sorted(starter.catalogue.titles[item] for item in starter.history(4).items)
    page.get_by_role("button", name="Surprise me").click()
    expect(page.locator("h1")).not_to_have_text("Sample user 4")

    poster = '<img class="poster" alt="" src="data:image/jpeg,">'
    page.locator("#for-row .cover").first.evaluate(
        "(cover, html) => cover.insertAdjacentHTML('beforeend', html)", poster
    )
    expect(page.locator(".poster"), "a failed poster is blanked").not_to_have_js_property("naturalWidth", 0)

    expect(go(page, "/?user=<b>nobody").get_by_role("alert")).to_contain_text("There is no user '<b>nobody'")
    page.get_by_role("link", name="Start again").click()
    assert len(titles(page)) == 30
    expect(go(page, "/nowhere").get_by_role("alert")).to_contain_text("no page")


def test_a_lost_server_is_reported_and_the_page_recovers(visit, starter, problems):
    with serving(starter) as address:
        page = visit(f"{address}/?topic=heist")
        page.wait_for_selector("#wheel .petal", state="attached")
    page.locator(".label").first.click()
    expect(page.locator("#toast")).to_contain_text("not answering")
    with serving(starter, port=urlsplit(address).port):
        expect(page.locator(".label[aria-pressed=true]")).to_have_count(1)
        expect(page.locator("#toast")).to_contain_text("back")
    problems.clear()


@pytest.mark.parametrize(("width", "theme"), [(1440, "dark"), (390, "light")])
def test_accessibility(visit, faults, width, theme):
    page = visit("/?user=4&theme=heist&topic=heist&topic=dystopia&genre=Crime&tonight=0&length=4", width, theme)
    page.locator("#filters summary").click()
    assert faults(page) == []
    page.keyboard.press("Escape")
    page.locator("#for-row .face").first.click()
    expect(page.locator("#popup")).to_be_visible()
    assert faults(page) == []


def test_a_new_list_shows_every_card_in_sight_at_once_and_then_the_rest(visit):
    hidden_at_first = """() => new Promise((resolve) => {
      const cards = () => [...document.querySelectorAll(".row > .card")];
      const hidden = () => cards().filter((card) => getComputedStyle(card).contentVisibility === "hidden");
      const inSight = ({ left, top }) => left < innerWidth && top < innerHeight;
      const count = () => resolve(hidden().map((card) => inSight(card.getBoundingClientRect())));
      document.addEventListener("painted", () => requestAnimationFrame(count), { once: true });
      document.querySelector(".label").click();
    })"""
    page = visit("/?user=15")
    for width, height in ((390, 844), (720, 900), (1440, 900), (1530, 1400), (1720, 900)):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_timeout(100)  # a new width may ask for the page again
        in_sight = settled(page).evaluate(hidden_at_first)
        assert in_sight and not any(in_sight)
        expect(page.locator(".starting")).to_have_count(0)


def test_no_style_rule_makes_every_change_restyle_the_whole_page():
    sheets = Path(__file__).parents[2].glob("assets/css/*.css")
    assert not [path.name for path in sheets if re.search(r"(html|body|:root)\S*:has\(", path.read_text("utf-8"))]
