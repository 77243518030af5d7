"""The costliest requests that the stated limits allow. Each must be answered, or refused, within two seconds."""

import secrets
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode

import core
from benchmarks.measure import ROOT, TASTEWHEEL, Case, run, server
from benchmarks.people import SAVED, SEEN, anew, largest_themes, largest_topics, write_diary
from benchmarks.report import Row, listed, race, show, under
from benchmarks.traffic import Client
from core.errors import TasteWheelError
from core.history.document import MOST_FILMS
from core.history.exports import MOST_UPLOAD_BYTES
from core.model import Model
from core.recommend.methods.registry import DEFAULT, EXPLORE, METHODS
from core.recommend.steering import MOST_SELECTED
from core.tables.files import MAX_UNPACKED
from dashboard.app import prepare
from dashboard.components.listing import LONGEST_LIST

_PATIENCE = 2
_WIDEST = {"k": 200, "b": 100}
_BOOSTS, _BOOSTER_HAS_SEEN = 400, 2_500


def limits(case: Case) -> Iterator[Row]:
    prepare(case.model)
    with TemporaryDirectory() as name:
        folder = Path(name)
        longest = min(MOST_FILMS, case.model.catalogue.size) - 2 * SAVED
        diaries = {"the longest history": write_diary(case.model, folder, SAVED if case.quick else longest)}
        if not case.quick:
            diaries[f"{SEEN:,} films"] = write_diary(case.model, folder, boosts=3)
        yield _boosts(case, folder)
        yield _in_python(case, diaries)
        yield _on_pages(case, diaries).leading()
        yield _as_a_command(case, diaries["the longest history"])
        if case.name == "starter":
            yield _oversized(case, folder)


def _boosts(case: Case, folder: Path) -> Row:
    model = case.model
    people = (model.read_history(write_diary(model, folder, _BOOSTER_HAS_SEEN, boosts)) for boosts in (0, _BOOSTS))
    plain, boosted = (case.warm(lambda each: model.recommend(anew(each), browsing=True), person) for person in people)
    work = f"A list with {_BOOSTS} boosted topics and {_BOOSTER_HAS_SEEN:,} films seen"
    return race(work, boosted, {"without boosts": plain}, 1 / 10)


def _requests(model: Model, person: Any, methods: list[str]) -> dict[str, Callable[[], Any]]:
    """Each method at its widest settings, for the longest list, in the most tiers, and for two."""
    shapes: dict[str, dict[str, Any]] = {
        "the longest list": {},
        f"{MOST_SELECTED} themes": {"themes": largest_themes(model, MOST_SELECTED), "browsing": True},
        f"{MOST_SELECTED} topics": {"topics": largest_topics(model, MOST_SELECTED), "browsing": True},
        "for two": {"with_": model.catalogue.user_ids[0].as_py(), "rewatch": True},
    }
    found: dict[str, Callable[[], Any]] = {"the tightest game": partial(model.profile, person, coverage=1, gap=0.001)}
    for method in methods:
        widest: dict[str, Any] = {name: value for name, value in _WIDEST.items() if name in METHODS[method].parameters}
        for shape, wish in shapes.items():
            found[f"{method}, {shape}"] = partial(model.recommend, person, method=method, n=500, **widest, **wish)
    return found


def _in_python(case: Case, diaries: dict[str, Path]) -> Row:
    times, refused = {}, 0
    for who, path in diaries.items():
        person = case.model.read_history(path)
        for name, request in _requests(case.model, person, ["divib"] if case.quick else list(METHODS)).items():
            times[f"{name}, {who}"], was_refused = _attempt(request)
            refused += was_refused
    return _slowest("in Python", times, f"; {refused} refused")


def _on_pages(case: Case, diaries: dict[str, Path]) -> Row:
    model, times = case.model, {}
    selection = {"theme": largest_themes(model, MOST_SELECTED), "length": LONGEST_LIST}
    sides = {f"{side}-{name}": value for side in ("left", "right") for name, value in _WIDEST.items()}
    pages: dict[str, tuple[str, dict[str, Any]]] = {
        "opening it": ("/", {}),
        "Explore": ("/", selection | {"method": EXPLORE, "coverage": 0.5}),
        "Explore by the paper": ("/", selection | {"method": DEFAULT}),
        "Together": ("/together", selection | {"with": f"user:{model.catalogue.user_ids[0]}"}),
        "Compare": ("/compare", sides | {"left-method": "divib", "right-method": "ia-ib-w", "n": 50}),
        "Portrait": ("/portrait", {}),
        "My films": ("/my-films", {}),
    }
    with server(*case.flags) as (address, _):
        client = Client(address)
        for who, path in diaries.items():
            name = secrets.token_hex(16)
            diary = {"id": name, "revision": name, "name": who, "document": path.read_text(encoding="utf-8")}
            for page, (route, query) in pages.items():
                ask = partial(client.own_page, f"{route}?{urlencode(query, doseq=True)}", diary)
                times[f"{page}, {who}"], reply = case.best(ask, 1)
                if reply["page"] in ("trouble", "fitting"):
                    raise AssertionError(f"{page} could not be shown for {who}.")
    return _slowest("for a page", times)


def _as_a_command(case: Case, diary: Path) -> Row:
    """A command first has to start, to open the model and to read the history."""
    command = [*TASTEWHEEL, "recommend", f"--history={diary}", *case.flags]
    widest = [*command, "--method=divib", *(f"--{name}={value}" for name, value in _WIDEST.items())]
    plain = case.best(partial(run, *command, "--method=popular"), 1)[0]
    seconds, done = case.best(partial(subprocess.run, widest, cwd=ROOT, capture_output=True, text=True), 1)
    if done.returncode and "too long" not in done.stderr:
        raise RuntimeError(done.stderr[-2000:])
    beside = f"{'refused' if done.returncode else 'answered'}; the cheapest list {show(plain)}"
    return Row("DivIB at its widest, as a command", seconds, beside, f"within {_PATIENCE} s of that", plain + _PATIENCE)


def _oversized(case: Case, folder: Path) -> Row:
    """Only the first rows of the ratings are written. The rest of that file is a hole, which takes no room."""
    ratings, history = folder / "ratings.csv", folder / "watched.csv"
    with ratings.open("wb") as file:
        file.write(b"user,item,rating\n" + b"1,2,3\n" * 100_000)
        file.truncate(MAX_UNPACKED // 2)
    history.write_bytes(b"Title,Year\n" + b"Up,2009\n" * (MOST_UPLOAD_BYTES // 9))
    attempts = {
        "ratings": _attempt(partial(core.load, ratings)),
        "a history": _attempt(partial(case.model.read_history, history)),
    }
    if not all(refused for _, refused in attempts.values()):
        raise AssertionError("An oversized table was read.")
    times = {name: seconds for name, (seconds, _) in attempts.items()}
    return under("Refusing a table with too many rows", max(times.values()), _PATIENCE, beside=listed(times))


def _attempt(request: Callable[[], Any]) -> tuple[float, bool]:
    """Its time, and whether it was refused."""
    start, refused = time.perf_counter(), True
    with suppress(TasteWheelError):
        request()
        refused = False
    return time.perf_counter() - start, refused


def _slowest(where: str, times: dict[str, float], remark: str = "") -> Row:
    slowest = max(times, key=times.__getitem__)
    work = f"The slowest of {len(times)} extreme requests {where}"
    return under(work, times[slowest], _PATIENCE, beside=slowest + remark)
