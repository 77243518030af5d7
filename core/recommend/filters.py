"""Limits on which films may be recommended. They apply before ranking, so lists stay full."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import Field, model_validator

from core.errors import TasteWheelError
from core.settings import Settings

if TYPE_CHECKING:
    from core.catalogue.catalogue import Catalogue


class Filters(Settings):
    """A film whose year, runtime or language is unknown does not pass a limit on it."""

    genre: tuple[str, ...] = Field(default=(), max_length=50, description="only films with one of these genres")
    without_genre: tuple[str, ...] = Field(default=(), max_length=50, description="no films with any of these genres")
    mood: tuple[str, ...] = Field(
        default=(), max_length=12, description="only films with all these moods, such as cosy"
    )
    language: tuple[str, ...] = Field(
        default=(), max_length=50, description="only films in one of these languages, by their codes, such as fr"
    )
    from_year: int | None = Field(default=None, ge=0, le=9999, description="only films from this year on")
    to_year: int | None = Field(default=None, ge=0, le=9999, description="only films up to this year")
    max_runtime: int | None = Field(default=None, ge=1, le=9999, description="only films of at most so many minutes")
    lesser_known: bool = Field(default=False, description="leave out the most seen films, which hold half the ratings")

    @model_validator(mode="after")
    def _years_in_order(self) -> Self:
        if self.from_year is not None and self.to_year is not None and self.from_year > self.to_year:
            raise ValueError(f"The first year, {self.from_year}, comes after the last, {self.to_year}")
        return self

    def allowed(self, catalogue: "Catalogue", audience: Callable[[], np.ndarray] | None = None) -> np.ndarray:
        """A mask of the films that pass. ``audience`` gives their viewers, if not the numbers of their ratings."""
        allowed = np.ones(catalogue.size, np.bool_)
        if self.genre:
            allowed &= _with_genre(catalogue, self.genre)
        if self.without_genre:
            allowed &= ~_with_genre(catalogue, self.without_genre)
        for mood in self.mood:
            allowed &= _in_mood(catalogue, mood)
        if self.language:
            allowed &= _in_language(catalogue, self.language)
        if self.from_year is not None:
            allowed &= catalogue.years >= self.from_year
        if self.to_year is not None:
            allowed &= catalogue.years <= self.to_year
        if self.max_runtime is not None:
            if np.isnan(catalogue.runtimes).all():
                raise TasteWheelError(f"{catalogue.about.name} has no runtimes to filter by. They come with TMDb data.")
            allowed &= catalogue.runtimes <= self.max_runtime
        if self.lesser_known:
            viewers = audience() if audience else catalogue.popularity
            counts = np.sort(viewers)[::-1]
            allowed &= viewers < counts[np.searchsorted(counts.cumsum(), counts.sum() / 2)]
        return allowed


def languages(catalogue: "Catalogue") -> list[str]:
    """The codes of the catalogue's languages, commonest first."""
    counts = catalogue.items["language"].drop_null().value_counts().to_pylist()
    return [each["values"] for each in sorted(counts, key=lambda each: -each["counts"])]


def _in_language(catalogue: "Catalogue", codes: tuple[str, ...]) -> np.ndarray:
    import pyarrow as pa
    import pyarrow.compute as pc

    known, wanted = languages(catalogue), [code.strip().casefold() for code in codes]
    for code in wanted:
        if code not in known:
            has = f"Its commonest codes are: {', '.join(known[:20])}" if known else "It names no languages"
            raise TasteWheelError(f"Nothing in {catalogue.about.name} has the language {code[:40]!r}. {has}.")
    return pc.is_in(catalogue.items["language"], pa.array(wanted)).to_numpy()


def _in_mood(catalogue: "Catalogue", name: str) -> np.ndarray:
    moods = catalogue.moods
    wanted = name.strip().casefold()
    if wanted not in moods.names:
        known = ", ".join(moods.names) or "none"
        raise TasteWheelError(f"There is no mood {name[:40]!r}. This catalogue has: {known}.")
    return moods.matrix[:, [moods.names.index(wanted)]].sum(axis=1) > 0


def _with_genre(catalogue: "Catalogue", names: tuple[str, ...]) -> np.ndarray:
    return catalogue.genres.matrix[:, [_find_genre(catalogue, name) for name in names]].sum(axis=1) > 0


def _find_genre(catalogue: "Catalogue", name: str) -> int:
    names = catalogue.genres.names
    for genre, known in enumerate(names):
        if known.casefold() == name.strip().casefold():
            return genre
    raise TasteWheelError(f"There is no genre {name[:40]!r}. This catalogue has: {', '.join(names) or 'none'}.")
