"""Explore: the wheel, and the films that a selection of its themes leads to."""

from collections import Counter
from contextlib import suppress
from typing import Any

import xxhash
from dash import html
from pydantic import Field

from core.errors import TasteWheelError
from core.figures.wheel import wedge_angles
from core.history.downloads import letterboxd_csv
from core.history.personal import MISSES
from core.model import Model
from core.profile.wedges import Wedge
from core.recommend.methods.registry import EXPLORE
from core.recommend.tonight import pick_one
from core.settings import Settings
from dashboard.components.cards import Card, film_cards, recommended_cards
from dashboard.components.listing import RANKINGS, Listing
from dashboard.components.petals import petals
from dashboard.components.popups import Popup, PopupRequest, make_popup
from dashboard.components.search import search_everything
from dashboard.components.shelves import more_shelves
from dashboard.components.topics import Theme, Topic, panels, search_topics
from dashboard.web.page import Page, View, csv_download, region
from dashboard.web.person import practice_history
from dashboard.web.templating import blocks, ui
from dashboard.web.visit import Visit

WEDGES = 12
_FIRST_SEEN, _MORE_SEEN = 20, 150


class ExploreSettings(Settings):
    wedges: int = Field(default=0, ge=0, description="how many heavier themes the wheel has been turned past")
    seen: int = Field(default=0, ge=0, description="how many seen films the row has been paged past")
    tonight: int | None = Field(default=None, ge=0, description="how many picks for tonight have been passed over")


class _Shown(Settings):
    items: tuple[int, ...] = Field(max_length=1000)
    serial: int


def view(visit: Visit) -> View:
    settings = visit.address.settings(ExploreSettings)
    first, wedges = _turn(visit)
    chosen = {*visit.selected_themes, *(Topic(visit, topic).theme for topic in visit.selection)}
    lit = [wedge.id for wedge in wedges if wedge.id in chosen]

    listing = Listing(visit)
    seen = listing.steered.seen()
    start = settings.seen if settings.seen < len(seen) else 0
    stop = start + (_MORE_SEEN if start else _FIRST_SEEN)
    recommended = recommended_cards(visit, "for", listing.films)
    regions = blocks(
        "explore.html",
        visit=visit,
        about=visit.about,
        settings=settings,
        misses=_misses(visit),
        themes=[Theme(visit, wedge) for wedge in wedges],
        petals=petals(wedges),
        lit=lit,
        first=first,
        edition=_edition(wedges),
        panels=panels(visit),
        listing=listing,
        rankings=RANKINGS,
        recommended=recommended,
        tonight=_tonight(listing, recommended, settings.tonight),
        watched=film_cards(visit, "seen", seen[start:stop]),
        seen={"count": len(seen), "start": start, "stop": stop, "earlier": max(0, start - _MORE_SEEN)},
    )
    return View(regions)


def _turn(visit: Visit) -> tuple[int, tuple[Wedge, ...]]:
    """The place of the first wedge on show, and those wedges. The last turn is as full as the others."""
    wedges = visit.wheel.themes
    first = min(visit.address.settings(ExploreSettings).wedges, max(0, len(wedges) - WEDGES))
    return first, wedges[first : first + WEDGES]


def _edition(wedges: tuple[Wedge, ...]) -> str:
    """Changes when their hints would."""
    return xxhash.xxh3_64_hexdigest(b"".join((each.name + each.why).encode() + each.seen.tobytes() for each in wedges))


def wedge_hints(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    _, wedges = _turn(visit)
    return {"html": ui.topics.hints([Theme(visit, wedge) for wedge in wedges], wedge_angles(len(wedges)))}


def wheel_picture(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    _, wedges = _turn(visit)
    return {"html": ui.portrait.wheel_picture(visit.person.name, petals(wedges))}


def _misses(visit: Visit) -> Counter[str]:
    """How many of the person's own seen films the catalogue lacks or is not sure of, by their group on My films."""
    groups = visit.personal.groups().values() if visit.personal else ()
    return Counter(group for group in groups if group in MISSES and group != "not a film")


def _tonight(listing: Listing, cards: list[Card], draw: int | None) -> Popup | None:
    if draw is None or (found := pick_one(listing.films, draw)) is None:
        return None
    return make_popup(listing.visit, PopupRequest(**cards[listing.films.index(found)].request))


def more_rows(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    """The rows below the first, which are asked for after the page is painted, so that no click waits for them."""
    shown = [item for item in _Shown(**values).items if 0 <= item < visit.model.catalogue.size]
    return {"html": ui.cards.shelves(list(more_shelves(Listing(visit), shown)), visit)}


def download_list(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    listing = Listing(visit)
    if not listing.films:
        raise TasteWheelError(f"There is nothing to export. {listing.why_empty}")
    films = (visit.model.matcher.film(found.item) for found in listing.films)
    return csv_download("tastewheel-list.csv", letterboxd_csv(films))


def prepare(model: Model) -> None:
    model.search("")
    history = practice_history(model.catalogue, 50)
    with suppress(TasteWheelError):  # the page will say it
        model.profile(history, coverage=0.5)
        for topics in ([], [model.topics.handle(0)]):
            model.recommend(history, topics, method=EXPLORE)


PAGE = Page(
    "/",
    "Explore",
    [
        html.Div(
            [
                region("explore-person"),
                region("explore-tuning"),
                html.Div(
                    [
                        region("wheel", "disc"),
                        region("explore-labels"),
                        region("explore-hints"),
                        region("explore-turn"),
                    ],
                    className="rose",
                ),
                region("explore-topics"),
                region("explore-recommended"),
            ],
            className="taste",
        ),
        region("explore-more"),
        region("explore-seen"),
    ],
    view,
    actions={
        "download_list": download_list,
        "more-rows": more_rows,
        "wedge-hints": wedge_hints,
        "wheel-picture": wheel_picture,
    },
    searches={"topics": search_topics, "everything": search_everything},
    prepare=prepare,
)
