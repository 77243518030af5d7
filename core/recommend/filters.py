"""Limits on which films may be recommended. They apply before ranking, so lists stay full."""

from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import Field, model_validator

from core.errors import TasteWheelError
from core.settings import Settings

if TYPE_CHECKING:
    from core.catalogue.catalogue import Catalogue


class Filters(Settings):
    """A film whose year or runtime is unknown does not pass a limit on it."""

    genre: tuple[str, ...] = Field(default=(), max_length=50, description="only films with one of these genres")
    from_year: int | None = Field(default=None, ge=0, le=9999, description="only films from this year on")
    to_year: int | None = Field(default=None, ge=0, le=9999, description="only films up to this year")
    max_runtime: int | None = Field(default=None, ge=1, le=9999, description="only films of at most so many minutes")
    lesser_known: bool = Field(default=False, description="leave out the most seen films, which hold half the ratings")

    @model_validator(mode="after")
    def _years_in_order(self) -> Self:
        if self.from_year is not None and self.to_year is not None and self.from_year > self.to_year:
            raise ValueError(f"The first year, {self.from_year}, comes after the last, {self.to_year}")
        return self

    def allowed(self, catalogue: "Catalogue") -> np.ndarray:
        """A mask of the films that pass."""
        allowed = np.ones(catalogue.size, np.bool_)
        if self.genre:
            allowed &= catalogue.genres.matrix[:, [_find_genre(catalogue, name) for name in self.genre]].sum(axis=1) > 0
        if self.from_year is not None:
            allowed &= catalogue.years >= self.from_year
        if self.to_year is not None:
            allowed &= catalogue.years <= self.to_year
        if self.max_runtime is not None:
            if np.isnan(catalogue.runtimes).all():
                raise TasteWheelError(f"{catalogue.about.name} has no runtimes to filter by. They come with TMDb data.")
            allowed &= catalogue.runtimes <= self.max_runtime
        if self.lesser_known:
            counts = np.sort(catalogue.popularity)[::-1]
            allowed &= catalogue.popularity < counts[np.searchsorted(counts.cumsum(), counts.sum() / 2)]
        return allowed


def _find_genre(catalogue: "Catalogue", name: str) -> int:
    names = catalogue.genres.names
    for genre, known in enumerate(names):
        if known.casefold() == name.strip().casefold():
            return genre
    raise TasteWheelError(f"There is no genre {name[:40]!r}. This catalogue has: {', '.join(names) or 'none'}.")
