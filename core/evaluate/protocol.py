"""An experiment's data, and how its settings divide that for testing and for tuning."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.catalogue.catalogue import Catalogue
from core.catalogue.source import Source
from core.errors import TasteWheelError
from core.evaluate.folds import Parts, after_a_cut, at_random, hold_out, latest_of_each, only
from core.evaluate.settings import ExperimentSettings
from core.evaluate.split_files import read_split
from core.model import Model
from core.recommend.settings import AspectName


@dataclass(frozen=True)
class Protocol:
    catalogue: Catalogue
    """With genres as aspects, it lacks the ratings of films without one, as in the paper."""
    settings: ExperimentSettings
    """Its aspects are settled."""
    given: np.ndarray | None = None
    """A mask of the ratings that came from the user's own test file."""
    notes: tuple[str, ...] = ()
    """What reading the user's own files dropped or converted."""

    @classmethod
    def of(cls, model: Model, settings: ExperimentSettings) -> Self:
        catalogue, given = model.catalogue, None
        notes: tuple[str, ...] = ()
        usual = "genres" if catalogue.genres.names and not settings.uses_the_wheel else "topics"
        settings = settings.replace(aspects=settings.aspects or usual)
        if settings.train and settings.test:
            source = model.origin if isinstance(model.origin, Source) else Source()
            catalogue, given, notes = read_split(catalogue, settings.train, settings.test, source)
        if settings.aspects == "genres":
            keep = (np.diff(model.aspects("genres").matrix.indptr) > 0)[catalogue.ratings.indices]
            catalogue, given = only(catalogue, keep), None if given is None else given[keep]
        if settings.split != "random" and catalogue.times is None:
            data = catalogue.about.name if given is None else "These files"
            raise TasteWheelError(f"{data}: the ratings have no times, so they cannot be split by time. Use random.")
        return cls(catalogue, settings, given, notes)

    @property
    def aspects(self) -> AspectName:
        assert self.settings.aspects
        return self.settings.aspects

    @property
    def listable(self) -> np.ndarray:
        """A mask of the films that take part."""
        return (np.diff(self.catalogue.genres.matrix.indptr) > 0) | (self.aspects != "genres")

    def held(self, fold: int) -> np.ndarray:
        """A mask of the test ratings."""
        return self._hold(self.catalogue, fold, self.settings.seed) if self.given is None else self.given

    def parts(self, fold: int) -> Parts:
        return _tested(hold_out(self.catalogue, self.held(fold)), "test")

    def inner(self, training: Catalogue) -> Parts:
        """A training catalogue split again in the same way, for tuning."""
        return _tested(hold_out(training, self._hold(training, 0, self.settings.seed + 1)), "tune")

    def _hold(self, catalogue: Catalogue, fold: int, seed: int) -> np.ndarray:
        settings, times = self.settings, catalogue.times
        if settings.split == "random" or times is None:
            return at_random(catalogue.ratings, fold, settings.folds, seed)
        if settings.split == "time":
            return after_a_cut(times, settings.test_share)
        return latest_of_each(times, settings.test_share, settings.latest, seed)


def _tested(parts: Parts, verb: str) -> Parts:
    if not len(parts.fold.users()):
        raise TasteWheelError(f"This split leaves nobody to {verb} on: no user has ratings in both of its parts.")
    return parts
