"""Tests in real Chromium, on the starter. A console error, or a request beyond loopback, fails the test."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import find_chromium, launch, serving, settled

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        if not find_chromium(playwright):
            pytest.skip("needs Chromium")
        yield launch(playwright)


@pytest.fixture(scope="session")
def address(starter):
    with serving(starter) as address:
        yield address


@pytest.fixture
def problems():
    """What has gone wrong in the browser. A test that provokes some clears the list."""
    found = []
    yield found
    assert not found


def is_fault(message):
    """An open page asks after the catalogue every few seconds, even when a test has stopped its server."""
    return message.type == "error" and not message.location["url"].endswith("/catalogue")


@pytest.fixture
def visit(browser, address, problems):
    """Opens a path, or a whole address, in a new browser profile or as another tab `beside` an open page."""
    contexts = []

    def open_page(path="/", width=1440, theme=None, beside=None):
        if not beside:
            size = {"width": width, "height": 900 if width > 720 else 844}
            contexts.append(browser.new_context(base_url=address, viewport=size, has_touch=width <= 720))
            if theme:
                contexts[-1].add_init_script(f"localStorage.setItem('tastewheel.theme', '{theme}')")
        page = (beside.context if beside else contexts[-1]).new_page()
        page.on("console", lambda message: is_fault(message) and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on(
            "request", lambda r: r.url.startswith(("http://127.0.0.1:", "blob:", "data:")) or problems.append(r.url)
        )
        page.set_default_timeout(20_000)
        page.goto(path)
        return settled(page)

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture(scope="session")
def faults():
    """A page's accessibility faults, and whether it is wider than the window."""

    def find(page):
        page.wait_for_function("getComputedStyle(document.querySelector('.page')).opacity === '1'")
        violations = Axe().run(page).response["violations"]
        found = [
            (fault["id"], node["html"][:150], node["failureSummary"]) for fault in violations for node in fault["nodes"]
        ]
        return found + ["too wide"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")

    return find
