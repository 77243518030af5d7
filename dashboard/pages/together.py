"""Together: two wheels in one, and films for both people."""

from dataclasses import replace
from typing import Any, NamedTuple

from werkzeug.utils import cached_property

from core.errors import TasteWheelError
from core.portrait.overlap import Overlap, Seen
from core.recommend.recommendation import Recommendation
from core.recommend.together import picks_for_two, shared_candidates
from core.settings import Settings
from dashboard import guests
from dashboard.components.cards import Card, cover_cards, film_cards, recommended_cards
from dashboard.components.listing import RANKINGS, Listing
from dashboard.components.petals import Petal, petals
from dashboard.components.users import find_users
from dashboard.web.page import Page, View, region
from dashboard.web.templating import blocks, ui
from dashboard.web.visit import Visit

_USER = "user:"
_WEDGES = 12
_FILMS_A_ROW = 6


class TogetherSettings(Settings):
    rewatch: bool = False


class Pick(NamedTuple):
    """One film, as each of the two sees it."""

    one: Card
    other: Card


class JointListing(Listing):
    """Explore's list, with its selection and filters, for two. A watchlist or dropped list is the first person's."""

    first_length = 12

    def __init__(self, visit: Visit, partner: Visit) -> None:
        super().__init__(visit)
        self.partner = Listing(partner)
        self.rewatch = visit.address.settings(TogetherSettings).rewatch

    def _list(self) -> list[Recommendation]:
        return picks_for_two(self.steered, self.partner.steered, self.method, self.settings.length, self.rewatch)

    @cached_property
    def candidates(self) -> int:
        return int(shared_candidates(self.steered, self.partner.steered, self.rewatch).sum())

    @property
    def why_empty(self) -> str:
        if self.refused or not self.steered.candidates().any():
            return super().why_empty
        advice = "Loosen the filters or the selection." if self.rewatch else "Allow rewatches, or loosen the filters."
        return f"No {self.visit.about.noun} is left that suits you both. {advice}"


def view(visit: Visit) -> View:
    values: dict[str, Any] = {"visit": visit, "about": visit.about, "partner": None}
    own = visit.portrait
    if partner := _partner(visit):
        overlap, listing = Overlap(own, partner.portrait), JointListing(visit, partner)
        ours = recommended_cards(visit, "pick", listing.films)
        theirs = recommended_cards(partner, "pick", [film.partner for film in listing.films if film.partner])
        values |= {
            "partner": partner,
            "overlap": overlap,
            "colours": _colours(overlap),
            "overlay": _overlay(overlap),
            "shared": [(pair, cover_cards(visit, overlap.films_of(pair)[:3])) for pair in overlap.shared],
            "listing": listing,
            "rankings": RANKINGS,
            "picks": list(map(Pick, ours, theirs)),
            "agreed": _with_cards(visit, "agreed", overlap.agreed),
            "disputed": _with_cards(visit, "disputed", overlap.disputed),
        }
    else:
        values["wheel"] = petals(own.wheel.themes[:_WEDGES])
    return View(blocks("together.html", **values))


def _partner(visit: Visit) -> Visit | None:
    """The second person's own visit, with the same selection. One who cannot be shown is dropped, with a notice."""
    if (named := visit.address.get("with")) is None:
        return None
    held = visit.held("with")
    user = named.removeprefix(_USER) if named.startswith(_USER) else None
    query = visit.address.link("", user=user, among=None, list=None, **{"hide-saved": None})
    partner = Visit(visit.site, visit.model, visit.browser.model_copy(update={"diary": held, "query": query}))
    try:
        if not (held or user):
            raise TasteWheelError("The second person of this link is not here. A dropped file stays in its own tab.")
        if named in (visit.browser.diary and visit.browser.diary.id, f"{_USER}{visit.person.user}"):
            raise TasteWheelError(f"{visit.person.name} is already the first person. Choose someone else.")
        if not visit.model.themes.labels.matrix[partner.person.history.items].nnz:
            raise TasteWheelError(f"“{partner.person.name}” has no {visit.about.nouns} with a theme in this catalogue.")
    except TasteWheelError as error:
        visit.notices.append(str(error))
        visit.address.correct("with", [])
        return None
    return partner


def _colours(overlap: Overlap) -> dict[int, str]:
    """In the sentence, a theme has the colour of the person, or of both, whose it is."""
    one, other = (person.wheel.theme_weights for person in (overlap.one, overlap.other))
    colours = {theme: "var(--one)" if leads else "var(--other)" for theme, leads in enumerate(one >= other)}
    return colours | {pair.one.id: "var(--both)" for pair in overlap.shared}


def _overlay(overlap: Overlap) -> list[tuple[Petal, ...]]:
    """For each theme, on one scale: the first person's petal, the second's, and the part that they have in common."""
    pairs = overlap.around(_WEDGES)
    heaviest = max(wedge.weight for pair in pairs for wedge in pair)
    common = [replace(one, weight=min(one.weight, other.weight)) for one, other in pairs]
    return list(zip(*(petals(wedges, heaviest) for wedges in (*zip(*pairs, strict=True), common)), strict=True))


def _with_cards(visit: Visit, row: str, films: list[Seen]) -> list[tuple[Seen, Card]]:
    shown = films[:_FILMS_A_ROW]
    return list(zip(shown, film_cards(visit, row, (film.item for film in shown)), strict=True))


def search_partners(visit: Visit, text: str) -> str:
    return ui.people.options(find_users(visit.model.catalogue, text), visit.about, partner=True)


PAGE = Page(
    "/together",
    "Together",
    [region("together")],
    view,
    actions={"hold": guests.hold},
    searches={"partners": search_partners},
)
