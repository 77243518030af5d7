"""The main paths in real Firefox, which Playwright cannot drive. docs/platforms.md has the command.

The file's name keeps it out of the suite. Screenshots go to build/firefox.
"""

import shutil
import struct
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from benchmarks.browser import serving
from dashboard.pages import PAGES
from dashboard.web.owner import Owner
from tests.browser.exploring import listed

PICTURES = Path(__file__).parents[2] / "build/firefox"
FILMS = ["Heat,1995,4.5", "Se7en,1995,4", "Alien,1979,5", "Fargo,1996,3", "Amélie,2001,5", "Casino,1995,4"]


class Tab:
    def __init__(self, driver, address, downloads):
        self.driver, self.address, self.downloads = driver, address, downloads

    def until(self, condition):
        wait = WebDriverWait(self.driver, 90, 0.2, [StaleElementReferenceException])
        try:
            return wait.until(lambda _: condition())
        except Exception:
            self.driver.save_screenshot(PICTURES / "failure.png")
            raise

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return self.until(lambda: next(filter(lambda element: element.is_displayed(), self.all(selector)), None))

    def settle(self):
        self.until(lambda: self.all("html[data-painted]:not([data-waiting])"))

    def texts(self, selector):
        self.settle()
        script = "return [...document.querySelectorAll(arguments[0])].map((element) => element.textContent)"
        return self.driver.execute_script(script, selector)

    def expect(self, selector, texts):
        self.until(lambda: self.texts(selector) == texts)

    def expect_words(self, selector, words):
        self.until(lambda: words in "".join(self.texts(selector)))

    def open(self, path, width=1440):
        if self.driver.current_url.startswith(self.address):
            self.settle()  # Firefox logs an error for a request that leaving cuts off, and resizing sends one
            self.driver.get("about:blank")
        size = {"width": width, "height": 900 if width > 720 else 844}
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=size)
        self.driver.get(self.address + path)
        self.settle()

    def go(self, path):
        self.driver.execute_script("tastewheel.go(arguments[0])", path)
        self.settle()

    def click(self, selector):
        self.settle()
        self.until(lambda: self.find(selector).click() or True)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def photograph(self, name):
        self.until(lambda: self.find(".page").value_of_css_property("opacity") == "1")
        self.driver.save_screenshot(PICTURES / f"{name}.png")
        assert not self.driver.execute_script("return document.documentElement.scrollWidth > innerWidth"), name


@pytest.fixture(scope="module")
def firefox(starter, tmp_path_factory):
    program, geckodriver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    assert program and geckodriver, "Put Firefox and geckodriver on the PATH."
    PICTURES.mkdir(parents=True, exist_ok=True)
    downloads, options = tmp_path_factory.mktemp("downloads"), webdriver.FirefoxOptions()
    options.binary_location = program
    options.enable_bidi = True
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("ui.primaryPointerCapabilities", 6)  # a mouse, which a headless Firefox lacks
    options.set_preference("ui.allPointerCapabilities", 6)
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        yield driver, downloads


@pytest.fixture(scope="module")
def served(starter, tmp_path_factory):
    """A server whose owner has an empty folder of profiles."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TASTEWHEEL_HOME", str(tmp_path_factory.mktemp("owner")))
        owner = Owner()
    with serving(starter, owner=owner) as address:
        yield address, owner


@pytest.fixture
def tab(firefox, served):
    """An error in a script, or on the console, fails the test."""
    (driver, downloads), problems = firefox, []
    errors = driver.script.add_javascript_error_handler(lambda entry: problems.append(entry.text))
    console = driver.script.add_console_message_handler(lambda e: e.level == "error" and problems.append(e.text))
    yield Tab(driver, served[0], downloads)
    driver.script.remove_javascript_error_handler(errors)
    driver.script.remove_console_message_handler(console)
    assert not problems


@pytest.mark.parametrize("width", [1440, 390])
def test_the_wheel_steering_search_and_pop_ups(tab, starter, width):
    tab.open("/?user=15", width)
    themes = [wedge.name for wedge in starter.profile(15).themes]
    tab.expect("#for-row h3", listed(starter, 15))
    tab.find("#wheel .petal")
    tab.photograph(f"explore-{width}")
    disc = tab.find(".disc")
    reach = disc.size["width"] / 2
    ActionChains(tab.driver).move_to_element_with_offset(disc, 0.1 * reach, -0.39 * reach).click().perform()
    tab.expect("#for-row h3", listed(starter, 15, themes=themes[:1]))
    tab.photograph(f"steered-{width}")
    tab.driver.back()
    tab.expect("#for-row h3", listed(starter, 15))

    tab.find("#page [role=combobox][placeholder^=Search]").send_keys("lady brid")
    tab.expect_words("[role=option]", "Lady Bird")
    tab.photograph(f"search-{width}")
    tab.press(Keys.ENTER)
    films = listed(starter, 15, like="Lady Bird (2017)")
    tab.expect("#for-row h3", films)
    tab.click("#for-row .face")
    tab.expect_words("#popup h2", films[0])
    tab.photograph(f"pop-up-{width}")
    tab.press(Keys.ESCAPE)
    tab.until(lambda: not any(popup.is_displayed() for popup in tab.all("#popup")))


def test_compare(tab, starter):
    tab.open("/compare?user=15")
    tab.expect("#left .name b", [film.title for film in starter.recommend(15, method="ib")])
    Select(tab.find("[name=left-method]")).select_by_value("mmr")
    tab.expect("#left .name b", [film.title for film in starter.recommend(15, method="mmr")])
    tab.find("#aspect-coverage .barlayer .point")
    tab.photograph("compare-1440")


def test_the_share_card_is_saved(tab):
    tab.open("/portrait?user=15")
    tab.photograph("portrait-1440")
    tab.click("[data-save-card]")
    card = tab.downloads / "tastewheel-portrait.png"
    tab.until(lambda: card.exists() and card.read_bytes().endswith(b"IEND\xaeB`\x82"))
    shutil.copy(card, PICTURES / "share-card.png")
    assert struct.unpack(">II", card.read_bytes()[16:24]) == (1080, 1350)
    assert card.stat().st_size > 100_000, "a blank card is far smaller"


def test_every_page_fits_a_phone(tab):
    tab.open("/?user=15", 390)
    for page in PAGES[1:]:
        tab.go(f"{page.path}?user=15")
        tab.find(f"#page-{page.name}")
        tab.photograph(f"{page.name}-390")


def test_an_import_is_kept_in_the_browser_and_then_on_disk(tab, served, tmp_path):
    owner, export = served[1], tmp_path / "mine.csv"
    export.write_text("\n".join(["Title,Year,Rating", *FILMS]), encoding="utf-8")
    tab.open("/my-films")
    tab.all("#upload")[0].send_keys(str(export))
    tab.find("#bring-add")
    tab.photograph("import-1440")
    tab.click("#bring-add")
    tab.find("#for-row")
    tab.open("/my-films")
    tab.expect("#tab-matched", ["Matched 6"])
    assert not owner.shelf.all()

    tab.open(f"/?token={owner.secret}")
    [kept] = tab.until(owner.shelf.all)
    tab.click("#for-row .face")
    tab.click("#popup [data-mark=saved]")
    tab.until(lambda: len(owner.shelf.read(kept.id).value["films"]) == 7)
    tab.open("/my-films")
    tab.expect("#tab-matched", ["Matched 6"])
    tab.photograph("my-films-1440")
