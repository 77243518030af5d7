"""My films: bringing a history, checking how it was matched, and keeping the diary."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from pydantic import Field

from core.errors import TasteWheelError
from core.history.document import Entry
from core.history.downloads import letterboxd_csv, misses_csv
from core.history.exports import MOST_ROWS, MOST_UNPACKED_BYTES, MOST_UPLOAD_BYTES
from core.history.personal import MISSES, Group, Personal, many_too_new
from core.history.well_known import well_known
from core.settings import Settings
from dashboard import bringing, edits, looking_up
from dashboard.components.cards import Card
from dashboard.web.page import Page, View, csv_download, region
from dashboard.web.templating import blocks, ui
from dashboard.web.visit import Visit

_ROWS, _GRID = 40, 36


class MyFilmsSettings(Settings):
    show: Group | Literal["add", "topics"] | None = None
    from_: int = Field(default=0, ge=0, description="how many rows the list has been paged past")
    grid: int = Field(default=1, ge=1, le=10, description="how many screens of well-known films are shown")


class Row(NamedTuple):
    key: str
    entry: Entry
    film: Card | None
    suggestions: list[Card]


def view(visit: Visit) -> View:
    settings, catalogue = visit.address.settings(MyFilmsSettings), visit.model.catalogue
    personal, damage = None, None
    try:
        personal = visit.personal
    except TasteWheelError as error:  # it can still be downloaded or deleted
        damage = str(error)
    groups = personal.groups() if personal else {}
    counts: Counter[str] = Counter(groups.values())
    counts["topics"] = len(personal.topics) if personal else 0
    seen = set(personal.history.items.tolist()) if personal else set()
    shown = settings.show or ("matched" if len(seen) >= edits.ENOUGH else "add")
    shown = shown if counts[shown] or (personal and settings.show) else "add"

    keys = _search(personal, [key for key, group in groups.items() if group == shown], visit.browser.find)
    start = min(settings.from_, max(len(keys) - 1, 0) // _ROWS * _ROWS)
    regions = blocks(
        "my_films.html",
        visit=visit,
        about=visit.about,
        personal=personal,
        damage=damage,
        shown=shown,
        counts=counts,
        seen=seen,
        enough=edits.ENOUGH,
        misses=sum(counts[group] for group in MISSES),
        many_too_new=many_too_new(groups.values()),
        rows=_rows(visit, personal, keys[start : start + _ROWS]) if personal else [],
        paging={"start": start, "size": _ROWS, "total": len(keys)},
        grid=_cards(visit, well_known(catalogue, visit.model.audience, 10 * _GRID)[: settings.grid * _GRID])
        if shown == "add"
        else [],
        more=settings.grid + 1 if settings.grid < 10 and settings.grid * _GRID < catalogue.size else None,
        limits={"upload": MOST_UPLOAD_BYTES, "unpacked": MOST_UNPACKED_BYTES, "rows": MOST_ROWS},
    )
    lookup = looking_up.section(visit, personal)
    return View(regions | lookup.regions, refresh=lookup.refresh)


def _search(personal: Personal | None, keys: list[str], text: str) -> list[str]:
    """The rows whose title, as brought or as matched, holds the text, in the order of their titles."""
    films, text = personal.document.films if personal else {}, text.strip().casefold()
    titles = {key: f"{films[key].title}\t{getattr(films[key].match, 'title', '')}".casefold() for key in keys}
    return sorted((key for key in keys if text in titles[key]), key=lambda key: titles[key].removeprefix("the "))


def _rows(visit: Visit, personal: Personal, keys: list[str]) -> list[Row]:
    rows = []
    for key in keys:
        found = personal.found[key]
        cards = _cards(visit, found.candidates)
        film, suggestions = (None, cards) if found.item is None else (cards[0], [])
        rows.append(Row(key, personal.document.films[key], film, suggestions))
    return rows


def _cards(visit: Visit, items: Iterable[int]) -> list[Card]:
    """Covers alone, which owe nothing to whoever the header shows."""
    items = list(items)
    films = visit.model.catalogue.details(items)
    return [Card(f"film-{item}", item, film) for item, film in zip(items, films, strict=True)]


def search_films(visit: Visit, text: str) -> str:
    if not text:
        return ""
    seen = set(visit.personal.history.items.tolist()) if visit.personal else set()
    return ui.edits.options(_cards(visit, visit.model.film_search.find(text)), seen, visit)


def download_misses(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    return csv_download("tastewheel-misses.csv", misses_csv(edits.own(visit)))


def download_saved(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    personal = edits.own(visit)
    saved = [(personal.found[key].item, e) for key, e in personal.document.films.items() if e.state == "saved"]
    films = (entry if item is None else visit.model.matcher.film(item) for item, entry in saved)
    return csv_download("tastewheel-saved.csv", letterboxd_csv(films))


PAGE = Page(
    "/my-films",
    "My films",
    [region("films-lead"), region("films-lookup"), region("films-tabs"), region("films-body"), region("films-dialog")],
    view,
    actions=edits.ACTIONS
    | looking_up.ACTIONS
    | {"preview": bringing.preview, "download_misses": download_misses, "download_saved": download_saved},
    searches={"films": search_films, "matches": search_films},
)
