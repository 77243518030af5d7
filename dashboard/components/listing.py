"""The list that a visit to Explore asks for."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, TypeVar

from pydantic import Field
from werkzeug.utils import cached_property

from core.errors import TasteWheelError
from core.recommend.budget import TooCostlyError
from core.recommend.listing import make_list
from core.recommend.methods import balanced
from core.recommend.methods.ia_ib_taste import Obscurity
from core.recommend.methods.method import Method
from core.recommend.methods.registry import DEFAULT, EXPLORE, find_method
from core.recommend.recommendation import Recommendation
from core.recommend.settings import SAVED, ListSettings
from core.recommend.steering import MOST_SELECTED
from core.recommend.wishes import find_film, saved_films
from core.settings import Settings
from dashboard.components.filters import ShownFilters
from dashboard.guests import dropped_list
from dashboard.web.visit import Visit

Found = TypeVar("Found")

LIST_LENGTH, LONGEST_LIST = 30, 480
RANKINGS = {EXPLORE: "By your wheel", balanced.METHOD.name: "Varied and safe", DEFAULT: "As in the research paper"}


class ListingSettings(Settings):
    method: Literal[tuple(RANKINGS)] = EXPLORE  # type: ignore[valid-type]
    obscurity: Obscurity = 0.5
    intents: Literal["counts", "profile"] = Field(default="counts", description="for the other methods than Explore's")
    among: Literal["saved", "list"] | None = Field(default=None, description="the watchlist, or the dropped list")
    hide_saved: bool = False
    length: int = Field(default=LIST_LENGTH, ge=1, le=LONGEST_LIST)


class Listing:
    """A film or a person in the address that the catalogue lacks is dropped from it, with a notice."""

    first_length = LIST_LENGTH
    refused = False

    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.dropped = dropped_list(visit)
        self.settings = visit.address.settings(ListingSettings, length=self.first_length)
        self.filters = ShownFilters(visit)
        self.saved = saved_films(visit.personal)
        model = visit.model
        self.like = self._read("like", MOST_SELECTED, lambda film: find_film(model.matcher, film))
        """Positions in the catalogue, by their values in the address."""
        self.person = next(iter(self._read("person", 1, model.credits.of)), None)
        steering = visit.steering(
            filters=self.filters.values, browsing=True, like=tuple(set(self.like.values())), person=self.person
        )
        if self.filters.conflict:
            steering = replace(steering, among=())
        elif self.settings.among:
            steering = replace(
                steering, among=self.dropped.films if self.dropped and self.ranks_dropped else self.saved
            )
        if self.settings.hide_saved and self.settings.among != SAVED:
            steering = replace(steering, hidden=steering.hidden + self.saved)
        lists = ListSettings(intents=self.settings.intents)
        self.steered = model.steer(visit.person.history, steering, lists, visit.profile_settings)

    @property
    def method(self) -> Method:
        if self.settings.method == EXPLORE:
            return find_method(EXPLORE, obscurity=self.settings.obscurity)
        return find_method(self.settings.method)

    @cached_property
    def films(self) -> list[Recommendation]:
        try:
            return self._list()
        except TooCostlyError:
            self.refused = True
            return []

    def _list(self) -> list[Recommendation]:
        return make_list(self.steered, self.method, self.settings.length)

    @cached_property
    def candidates(self) -> int:
        return int(self.steered.candidates().sum())

    @property
    def ranks_dropped(self) -> bool:
        return self.settings.among == "list"

    @property
    def seen_of_dropped(self) -> int:
        return len(set(self.dropped.films).intersection(self.steered.history.items.tolist())) if self.dropped else 0

    @property
    def narrowed(self) -> bool:
        """Whether a theme, a topic, a film or a person is selected."""
        return bool(self.visit.selected or self.like or self.person)

    @property
    def longer(self) -> int | None:
        """The next length to offer."""
        length = self.settings.length
        return min(4 * length, LONGEST_LIST) if length < min(self.candidates, LONGEST_LIST) else None

    @property
    def scope(self) -> str:
        """Changes when this is another list altogether, and not when a film of it is rated or it is made longer."""
        wishes: list[Any] = [self.visit.person.name, *self.visit.selected, *self.like, self.person]
        wishes += self.visit.address.all("list")
        return f"{wishes} {self.filters.values} {self.settings.replace(length=1)}"

    @property
    def why_empty(self) -> str:
        about = self.visit.about
        if self.refused:
            return f"This ranking would take too long here. Choose “{RANKINGS[EXPLORE]}”, or select and filter less."
        if self.filters.conflict:
            return self.filters.conflict
        if self.settings.among == SAVED and not self.saved:
            return f"Nothing is on your watchlist yet. Open any {about.noun} and save it, or bring your own list."
        where = "on your watchlist" if self.settings.among == SAVED else f"that you have not {about.verb}"
        where = f"of this list {where}" if self.ranks_dropped else where
        if self.filters.count:
            return f"No {about.noun} {where} passes these filters. Loosen them, or reset them."
        if self.narrowed:
            return f"No {about.noun} {where} fits this selection. Take something out of it."
        return f"No {about.noun} {where} is left to recommend."

    def _read(self, name: str, most: int, find: Callable[[str], Found]) -> dict[str, Found]:
        found = {}
        for text in self.visit.address.all(name)[-most:]:
            try:
                found[text] = find(text)
            except TasteWheelError as error:
                self.visit.notices.append(str(error))
        self.visit.address.correct(name, list(found))
        return found
