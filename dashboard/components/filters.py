"""The filters that an address sets, as the values that templates/components/filters.html draws."""

from dataclasses import dataclass

from werkzeug.utils import cached_property

from core.recommend.filters import Filters, languages
from core.settings import Settings
from dashboard.web.templating import language_name
from dashboard.web.visit import Visit


class Years(Settings):
    """They may be in the wrong order, as they are for a moment when someone moves both of them."""

    from_year: int | None = None
    to_year: int | None = None

    @property
    def crossed(self) -> bool:
        return self.from_year is not None and self.to_year is not None and self.from_year > self.to_year


@dataclass
class ShownFilters:
    visit: Visit

    @cached_property
    def languages(self) -> dict[str, str]:
        """Names by code, commonest first."""
        return {code: language_name(code) for code in languages(self.visit.model.catalogue)}

    @cached_property
    def moods(self) -> dict[str, str]:
        return {mood: mood.capitalize() for mood in self.visit.model.catalogue.moods.names}

    @cached_property
    def values(self) -> Filters:
        """The address is given the catalogue's own spellings, so that its values are those of the boxes."""
        genres = self.visit.model.catalogue.genres.names
        self._respell("genre", genres)
        self._respell("without-genre", genres)
        self._respell("mood", list(self.moods))
        self._respell("language", list(self.languages))
        address = self.visit.address
        return (address.without("to-year") if self.years.crossed else address).settings(Filters)

    @cached_property
    def years(self) -> Years:
        return self.visit.address.settings(Years)

    @property
    def wishes(self) -> list[tuple[str, str]]:
        """The filters that a search can set, which are shown beside the selection: each one's name and value."""
        return [("mood", mood) for mood in self.values.mood] + [("genre", genre) for genre in self.values.genre]

    @property
    def count(self) -> int:
        return len(self.values.model_dump(exclude_defaults=True)) + self.years.crossed

    @property
    def conflict(self) -> str | None:
        """Why no film at all can pass."""
        if self.years.crossed:
            return f"The first year, {self.years.from_year}, comes after the last, {self.years.to_year}."
        both = [genre for genre in self.values.genre if genre in self.values.without_genre]
        return f"{both[0]} is both asked for and left out." if both else None

    def _respell(self, name: str, known: list[str]) -> None:
        address, spellings = self.visit.address, {each.casefold(): each for each in known}
        values = (spellings.get(value.strip().casefold(), value) for value in address.all(name))
        address.correct(name, list(dict.fromkeys(values)))
