"""The app in Chromium, served by the ``tastewheel`` command."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from benchmarks.browser import everyday_browser, launch
from benchmarks.import_history import make_export, time_import
from benchmarks.measure import Case, run, server
from benchmarks.report import Row, race, show, under

_EXPORT_ROWS = 5_000
_VIEWPORT: ViewportSize = {"width": 1440, "height": 900}
_FILMS, _WHEEL = "document.querySelector('#for-row .card')", "document.querySelector('.barlayer path')"
_MOST_MEMORY = {"ml-latest-small": 1.5e9, "20m": 3e9}


def start(case: Case) -> Iterator[Row]:
    """From the start of the process until an open browser shows the films and the wheel."""
    with everyday_browser(viewport=_VIEWPORT) as context:
        port = 0

        def steps(**environment: str) -> list[float]:
            """Each start after the first takes the same port, so the browser has its scripts, as a user's would."""
            nonlocal port
            with context.new_page() as page, server(*case.flags, port=port, **environment) as (address, process):
                times, port = [time.perf_counter()], int(address.rpartition(":")[2])
                page.goto(address, wait_until="commit")
                for part in (_FILMS, _WHEEL):
                    page.wait_for_function(part)
                    times.append(time.perf_counter())
                return [moment - process.started for moment in times]

        if case.name == "starter" and not case.quick:
            with TemporaryDirectory() as folder:
                first = steps(TASTEWHEEL_HOME=f"{folder}/home", NUMBA_CACHE_DIR=f"{folder}/kernels")
            yield under("First start: no model, no compiled kernel", first[-1], 30)
        runs = [steps() for _ in range(1 if case.quick else 6)]
    listening, films, wheel = min(runs, key=lambda times: times[-1])
    imports = case.best(lambda: run(sys.executable, "-c", "import dash, pandas, numba"))[0]
    row = race("Start with a saved model", wheel, {"importing dash, pandas and numba": imports}, 1 / 2)
    yield row._replace(
        beside=f"{row.beside}; listening at {show(listening)}, films at {show(films)}; slowest {show(np.max(runs))}"
    )


def clicks(case: Case) -> Iterator[Row]:
    ids = case.model.catalogue.user_ids
    users = ids.take(np.random.default_rng(0).choice(len(ids), 1 if case.quick else 24, replace=False)).to_pylist()
    case.forget("profiles")
    with _chromium() as browser, TemporaryDirectory() as folder:
        replies = Path(folder, "replies.json")
        with server(*case.flags) as (address, process), _opened(browser, address) as page:
            real = page.evaluate("users => benchmark.explore(users)", users)
            replies.write_text(page.evaluate("JSON.stringify(benchmark.replies)"), encoding="utf-8")
            tour = page.evaluate("rounds => benchmark.tour(rounds)", 1 if case.quick else 3)
        with (
            server(str(replies), *case.flags, module="benchmarks.canned") as (address, _),
            _opened(browser, address) as page,
        ):
            canned = page.evaluate("users => benchmark.explore(users)", users)
    judged = case.name != "32m"
    median, slow = np.percentile(real["clicks"], (50, 95))
    row = race("Click to painted carousels, median", median, {"canned": float(np.median(canned["clicks"]))}, 1 / 1.5)
    yield row if judged else row._replace(goal="", most=None)
    if case.name == "ml-latest-small":
        yield under("Click to painted carousels, median against the clock", median, 0.1)
    yield under("Click to painted carousels, 95th percentile", slow, 0.2 if judged else None)
    median, slow = np.percentile(real["users"], (50, 95))
    beside = f"median {show(median)}; canned median {show(np.median(canned['users']))}"
    yield under("A new user to a drawn wheel, 95th percentile", slow, 0.4, beside=beside)
    medians = {name: float(np.median(times)) for name, times in tour.items()}
    beside = "; ".join(f"{name} {show(seconds)}" for name, seconds in medians.items())
    yield Row("Opening a page, the slowest median", max(medians.values()), beside)
    yield under("Server's peak memory", max(process.memory), _MOST_MEMORY.get(case.name), "bytes")


def importing(case: Case) -> Iterator[Row]:
    exports = [make_export(case.model.catalogue, _EXPORT_ROWS, seed) for seed in range(1 if case.quick else 3)]
    with _chromium() as browser, server(*case.flags) as (address, _):
        listed, wheel, click = np.max([time_import(browser, address, export) for export in exports], axis=0)
    beside = f"to the report {show(listed)}; the next click {show(click)}"
    yield under(f"A {_EXPORT_ROWS:,}-row export to a wheel", wheel, 3, beside=beside)


@contextmanager
def _chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser


@contextmanager
def _opened(browser: Browser, address: str) -> Iterator[Page]:
    with browser.new_context(viewport=_VIEWPORT) as context:
        page = context.new_page()
        page.add_init_script(path=Path(__file__).with_name("clicks.js"))
        page.goto(address)
        page.wait_for_function(f"{_FILMS} && {_WHEEL}")
        yield page
