"""The app in Chromium, served by the ``tastewheel`` command."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from benchmarks import current
from benchmarks.browser import everyday_browser, launch, settled
from benchmarks.import_history import make_export, time_import
from benchmarks.measure import Case, run, server
from benchmarks.people import SEEN, TYPED, write_diary
from benchmarks.report import Row, listed, race, show, under
from dashboard.app import prepare
from dashboard.web.owner import Owner

_EXPORT_ROWS = 5_000
_VIEWPORT: ViewportSize = {"width": 1440, "height": 900}
_SHOWN = "document.querySelector('#for-row .card') && document.querySelector('#wheel .petal')"
_MOST_MEMORY = {"ml-latest-small": 1.5e9, "20m": 3e9, "current": current.MOST_SERVER_BYTES}
_INSTANT = 0.15


def start(case: Case) -> Iterator[Row]:
    """From the start of the process until an open browser shows the films and the wheel."""
    with everyday_browser(viewport=_VIEWPORT) as context:
        port = 0

        def steps(**environment: str) -> list[float]:
            """Each start after the first takes the same port, so the browser has its scripts, as a user's would."""
            nonlocal port
            with context.new_page() as page, server(*case.flags, port=port, **environment) as (address, process):
                listening, port = time.perf_counter(), int(address.rpartition(":")[2])
                page.goto(address, wait_until="commit")
                page.wait_for_function(_SHOWN)
                return [listening - process.started, time.perf_counter() - process.started]

        if case.name == "starter" and not case.quick:
            with TemporaryDirectory() as folder:
                first = steps(TASTEWHEEL_HOME=f"{folder}/home", NUMBA_CACHE_DIR=f"{folder}/kernels")
            yield under("The very first start, with nothing built or compiled", first[-1], 30).leading()
        runs = [steps() for _ in range(1 if case.quick else 4)]
    listening, wheel = min(runs, key=lambda times: times[-1])
    imports = case.best(lambda: run(sys.executable, "-c", "import dash, pandas, numba"))[0]
    row = race("A later start", wheel, {"importing dash, pandas and numba": imports}, 1 / 3).leading()
    yield row._replace(beside=f"{row.beside}; listening at {show(listening)}")


def clicks(case: Case) -> Iterator[Row]:
    """The server's owner, whose long history is kept on disk, uses every page."""
    model, rounds = prepare(case.model), 1 if case.quick else 6
    partner = f"user:{model.catalogue.user_ids[0]}"
    case.forget("profiles")
    with (
        _chromium() as browser,
        TemporaryDirectory() as folder,
        server(*case.flags) as (address, process),
        _opened(browser, address) as page,
    ):
        page.goto(f"{address}/my-films?token={Owner().secret}")
        settled(page).set_input_files("#upload", write_diary(model, folder))
        page.wait_for_function(f"location.pathname === '/' && {_SHOWN}")
        steering = settled(page).evaluate("rounds => benchmark.steer(rounds)", rounds)
        keys = page.evaluate("texts => benchmark.type(texts)", TYPED[:rounds])
        ratings = page.evaluate("rounds => benchmark.rate(rounds)", rounds)
        tour = page.evaluate("given => benchmark.tour(...given)", (1 if case.quick else 3, partner))
    clicked = [seconds for times in steering.values() for seconds in times]
    yield _instant(f"A click on Explore with {SEEN:,} films seen", clicked, listed(_medians(steering))).leading()
    yield _instant("A keystroke in search", keys, f"median {show(np.median(keys))}").leading()
    yield _instant("Rating a film", ratings, f"median {show(np.median(ratings))}")
    yield Row("Opening the slowest page", max(_medians(tour).values()), listed(_medians(tour)))
    yield under("The server's peak memory", max(process.memory), _MOST_MEMORY.get(case.name), "bytes")


def _instant(work: str, times: list[float], beside: str) -> Row:
    return under(f"{work}, 95th percentile", float(np.percentile(times, 95)), _INSTANT, beside=beside)


def _medians(times: dict[str, list[float]]) -> dict[str, float]:
    return {name: float(np.median(own)) for name, own in times.items()}


def samples(case: Case) -> Iterator[Row]:
    """The data set's own users, against a server that replays the same replies without computing them."""
    ids = prepare(case.model).catalogue.user_ids
    users = ids.take(np.random.default_rng(0).choice(len(ids), 1 if case.quick else 24, replace=False)).to_pylist()
    case.forget("solved-games")
    with _chromium() as browser, TemporaryDirectory() as folder:
        replies = Path(folder, "replies.json")
        with server(*case.flags) as (address, _), _opened(browser, address) as page:
            real = page.evaluate("users => benchmark.explore(users)", users)
            replies.write_text(page.evaluate("JSON.stringify(benchmark.replies)"), encoding="utf-8")
        with (
            server(str(replies), *case.flags, module="benchmarks.canned") as (address, _),
            _opened(browser, address) as page,
        ):
            canned = page.evaluate("users => benchmark.explore(users)", users)
    replayed = {"replayed": float(np.median(canned["clicks"]))}
    median, slow = np.percentile(real["clicks"], (50, 95))
    yield under(
        "A sample user's click, median", median, 0.1, beside=f"95th percentile {show(slow)}; {listed(replayed)}"
    ).leading()
    median, slow = np.percentile(real["users"], (50, 95))
    yield under("Opening another sample user, 95th percentile", slow, 0.4, beside=f"median {show(median)}")


def importing(case: Case) -> Iterator[Row]:
    exports = [make_export(case.model.catalogue, _EXPORT_ROWS, seed) for seed in range(1 if case.quick else 2)]
    with _chromium() as browser, server(*case.flags) as (address, _):
        preview, wheel, click = np.max([time_import(browser, address, export) for export in exports], axis=0)
    beside = f"to the preview {show(preview)}; the next click {show(click)}"
    yield under(f"A {_EXPORT_ROWS:,}-row export to a wheel", wheel, 3, beside=beside).leading()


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
        page.wait_for_function(_SHOWN)
        yield page
