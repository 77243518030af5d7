import pytest
from playwright.sync_api import expect

from benchmarks.browser import serving, settled
from tests.catalogue.fetch.services import TOKEN, standing_in

SLOW = 300_000


@pytest.mark.parametrize(("width", "theme"), [(1440, "dark"), (390, "light")])
def test_the_header_leads_to_an_accessible_page(visit, faults, width, theme):
    page = visit("/", width, theme)
    page.get_by_role("link", name="Get real TMDb data").click()
    expect(page.get_by_role("heading", name="The starter catalogue")).to_be_visible()
    assert not faults(settled(page))


def test_fetch_cancel_resume_and_go_back(visit, faults, starter, tmp_path, monkeypatch):
    monkeypatch.setenv("TMDB_TOKEN", TOKEN)
    with standing_in(tmp_path) as services, serving(starter) as address:
        services.faults[1050] = ["stall"]
        page = visit(f"{address}/data?user=600")
        page.get_by_role("button", name="Fetch: ml-latest-small").press("Enter")
        expect(page.locator(".job progress")).to_have_attribute("value", str(119 / 120), timeout=SLOW)
        expect(page.locator("#use-ml-latest-small")).to_be_focused()
        assert not faults(page)

        phone = visit(f"{address}/", 390, "light")
        expect(phone.locator("#for-row h3").first).to_be_visible()
        phone.get_by_role("link", name="Get real TMDb data").tap()
        phone.get_by_role("button", name="Cancel").tap()
        expect(page.locator(".job")).to_contain_text("Cancelled")

        page.get_by_role("button", name="Resume: ml-latest-small").press("Enter")
        expect(page.locator(".job")).to_contain_text("Finished", timeout=SLOW)
        expect(page.locator("h1")).to_have_text("ml-latest-small")
        assert len(services.asked()) == 121 and TOKEN not in page.content()
        phone.reload()
        assert not faults(settled(phone))
        page.get_by_role("link", name="Explore it").press("Enter")
        expect(page.locator("h1")).to_contain_text("Sample user")
        expect(page.locator("#seen-row h3").first).to_contain_text("Story")

        page.goto(f"{address}/?user=600")  # a bookmark from the starter
        page.get_by_role("link", name="Start again").click()
        expect(page.locator("h1")).to_contain_text("Sample user")

        phone.get_by_role("button", name="Close this message").tap()
        phone.get_by_role("button", name="Use: the starter").tap()
        expect(phone.locator("h1")).to_have_text("The starter catalogue", timeout=SLOW)
