import base64
import csv
import json
import random

import pytest
from playwright.sync_api import expect

from benchmarks.browser import settled
from dashboard.web import held_diaries

TYPED = """Title,Year,Rating
Pulp Fictoin,1994,5
Heat,1995,4.5
Se7en,1995,4
Alien,1979,
Fargo,1996,3
Amélie,2001,5
Dune,2091,
Barbie,2093,
Tár,2092,
<img src=x onerror=alert(1)>,1990,
=1+1,1990,
"""


def upload(page, text=TYPED, name="mine.csv"):
    page.set_input_files("#upload", {"name": name, "mimeType": "text/plain", "buffer": text.encode()})
    if not name.endswith(".json"):
        page.click("#bring-add")


def bring(page, *file):
    """An import that ends on the wheel, and then the way back to My films."""
    upload(page, *file)
    expect(page.locator("#for-row")).to_be_visible()
    settled(page).locator("#header").get_by_role("link", name="My films").click()
    expect(page.locator("#films-tabs .tabs")).to_be_visible()
    return settled(page)


def with_films(visit, **options):
    page = bring(visit("/my-films", **options))
    expect(page.locator("#tab-matched")).to_have_text("Matched 5")
    return settled(page)


def explore(page):
    page.get_by_role("link", name="See your wheel").first.click()
    expect(page.locator("#for-row")).to_be_visible()
    return settled(page)


def download(page, control, menu=None):
    if menu:
        page.click(f"{menu} summary")
    with page.expect_download() as started:
        page.get_by_role("button", name=control).click()
    return started.value.path().read_bytes()


def listed(page, row="for"):
    return settled(page).locator(f"#{row}-row h3").all_text_contents()


def mark(page, control, row="for"):
    """Acts on the row's first film, and gives its title."""
    title = listed(page, row)[0]
    page.locator(f"#{row}-row .face").first.click()
    page.locator("#popup").get_by_role("button", name=control).click()
    expect(page.locator("#toast")).to_contain_text(title)
    settled(page).keyboard.press("Escape")
    return title


def test_from_upload_through_a_correction_and_a_reload_to_an_export(visit):
    page = with_films(visit)
    expect(page.locator("#toast")).to_contain_text("5 matched, 1 to confirm, 3 newer than the catalogue, 2 not found")
    expect(page.get_by_role("link", name="the current catalogue")).to_be_visible()
    page.click("#tab-to-confirm")
    page.get_by_role("button", name="Pulp Fiction").click()
    expect(page.locator("#tab-matched")).to_have_text("Matched 6")
    page.click("#tab-matched")
    page.get_by_label("Change the match of Alien (1979)").click()
    page.locator("#fix input").fill("alines")
    page.locator("#fix").get_by_role("option", name="Aliens 1986").click()
    expect(page.locator("#entries")).to_contain_text("Brought as Alien (1979)")
    page.fill("#find", "se7")
    expect(page.locator("#entries h3")).to_have_text(["Seven 1995"])
    assert "se7" not in page.url

    page.goto("/my-films?show=not+found")
    expect(page.locator("#entries h3").first).to_have_text("<img src=x onerror=alert(1)> 1990")
    assert b"\n'=1+1,1990" in download(page, "Download 5 misses")
    bring(page)
    expect(page.locator("#toast")).to_contain_text("11 merged with what was there")
    page.reload()
    seen = set(listed(explore(settled(page)), "seen"))
    assert len(seen) == 6
    assert "Aliens" in seen
    rows = list(csv.DictReader(download(page, "CSV for Letterboxd", "#export").decode().splitlines()))
    assert [row["Title"] for row in rows] == listed(page)
    page.wait_for_selector("#wheel .petal", state="attached")
    image = base64.b64encode(download(page, "as an image", "#export")).decode()
    corner = """async (data) => {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(data), (c) => c.charCodeAt())]));
      const canvas = new OffscreenCanvas(1, 1).getContext("2d");
      canvas.drawImage(bitmap, 0, 0);
      return [...canvas.getImageData(0, 0, 1, 1).data];
    }"""
    assert page.evaluate(corner, image) == [0x10, 0x12, 0x16, 255]


def test_five_quick_picks_make_one_diary_and_a_wheel(visit):
    page = visit("/my-films")
    page.evaluate("[...document.querySelectorAll('[data-pick]')].slice(0, 4).forEach((pick) => pick.click())")
    expect(page.locator(".tally")).to_contain_text("1 more")
    page.get_by_label("Search by title").fill("amelei")
    page.keyboard.press("Enter")
    assert "Amelie" in listed(explore(page), "seen")
    assert page.locator(".people .button").all_text_contents() == ["My films"]


def test_editing_a_sample_user_makes_a_copy_and_each_change_can_be_undone(visit):
    page = visit("/?user=15")
    before, seen = listed(page), listed(page, "seen")
    assert mark(page, "Not wanted") not in listed(page)
    expect(page.locator("h1")).to_have_text("Copy of user 15")
    assert mark(page, "5 stars") not in listed(page)
    mark(page, "Save for later")
    expect(page.locator("#for-row .card").first).to_contain_text("saved")
    assert mark(page, "Remove", "seen") not in listed(page, "seen")

    labels = page.locator("#explore-labels .label")
    heavy, light = labels.first.text_content(), labels.last.text_content()
    labels.last.click()
    page.get_by_role("button", name="Boost", exact=True).click()
    expect(labels.first).to_have_text(light)
    expect(page.locator("#for-row .card").first.locator(".flag")).to_be_visible()
    labels.get_by_text(heavy, exact=True).click()
    page.get_by_role("button", name="Mute", exact=True).click()
    expect(labels.get_by_text(heavy, exact=True)).to_have_count(0)
    page.locator(".steered .muted").click()
    expect(labels.get_by_text(heavy, exact=True)).to_have_count(1)

    for _ in range(7):
        page.keyboard.press("Control+z")
    expect(page.locator("h1")).to_have_text("Sample user 15")
    assert (listed(page), listed(page, "seen")) == (before, seen)
    assert page.evaluate("tastewheel.storage.heads.size") == 0


def test_two_tabs_keep_each_others_edits_and_a_stranger_sees_none(visit):
    page = with_films(visit)
    other = visit("/my-films?show=add", beside=page)
    page.click("#tab-add")
    page.wait_for_selector("[data-pick]")
    pick = (
        "(at) => [...document.querySelectorAll('[data-pick][aria-pressed=false]')].slice(...at).map((b) => b.click())"
    )
    page.evaluate(pick, [0, 3])
    other.evaluate(pick, [-3])
    for tab in (page, other):
        expect(tab.locator("#tab-matched")).to_have_text("Matched 11")
    explore(page).locator("#explore-labels .label").first.click()
    stranger = visit(settled(page).url)
    expect(stranger.locator("#notices")).to_contain_text("carries only the selection")
    expect(stranger.locator("h1")).to_contain_text("Sample user")
    expect(stranger.locator(".topic")).to_have_count(1)


def test_a_click_sends_no_films_until_the_server_has_forgotten_them(visit, monkeypatch):
    page, sent = explore(with_films(visit)), []
    page.on("request", lambda request: sent.append("Barbie" in (request.post_data or "")))
    page.locator("#explore-labels .label").first.click()
    mark(page, "Not wanted")
    assert not any(sent)
    find = held_diaries.Diaries.find
    monkeypatch.setattr(held_diaries.Diaries, "find", lambda _, *asked: find(held_diaries.Diaries(), *asked))
    assert mark(page, "Seen") in listed(page, "seen")
    assert any(sent)


def test_download_restore_damage_and_full_storage(visit):
    page = with_films(visit)
    page.click("#diary-menu summary")
    page.get_by_label("The profile's name").fill("Ours <b>")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Ours <b>")
    text = download(page, "Download this profile").decode()
    assert json.loads(text)["version"] == 2
    upload(page, text[:-20], "ours.json")
    expect(page.locator("#toast")).to_contain_text("ours.json is damaged")
    bring(page, text, "profile.json")
    expect(page.locator("h1")).to_have_text("Ours <b> 2")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#diary-menu summary")
    page.get_by_role("button", name="Delete this profile").click()
    expect(page.locator("h1")).to_have_text("Ours <b>")

    full = visit("/my-films")
    quota = {"origin": full.evaluate("location.origin"), "quotaSize": 2**20}
    full.context.new_cdp_session(full).send("Storage.overrideQuotaForOrigin", quota)
    bring(full)
    expect(full.locator("#tab-matched")).to_have_text("Matched 5")
    upload(full, "Title,Year\n" + "".join(f"{random.Random(row).randbytes(140).hex()},2090\n" for row in range(4000)))
    expect(full.locator("#toast")).to_contain_text("storage is full")
    full.reload()
    expect(full.locator("#tab-too-new")).to_contain_text("catalogue 3")


@pytest.mark.parametrize(("width", "theme"), [(1440, "light"), (390, "dark")])
def test_every_part_is_accessible(visit, faults, width, theme):
    page = with_films(visit, width=width, theme=theme)
    for tab in ("to-confirm", "add", "matched"):
        page.click(f"#tab-{tab}")
        assert not faults(settled(page))
    stars = page.locator("#entries .rate").first
    for rating in ("4", "3.5"):
        stars.get_by_label("4 stars").press("Enter")
        expect(stars).to_have_attribute("aria-label", f"Rated {rating}")
    page.locator("[data-fix]").first.press("Enter")
    expect(page.locator("#fix [role=option]").first).to_be_visible()
    assert not faults(page)
