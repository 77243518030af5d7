"""A catalogue's directors, countries and decades, and how one history divides among them or among moods."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from core.catalogue.catalogue import Catalogue, Labels
from core.catalogue.countries import country_name
from core.profile.record import Record
from core.recommend.fitted.content import directors

FEWEST_RATERS = 8
"""A film's usual rating is unknown with fewer ratings than this."""


class Facets:
    """Each is built once for a catalogue. A film that lacks the detail has no label."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue

    @cached_property
    def directors(self) -> Labels:
        return self._labels("director", directors)

    @cached_property
    def countries(self) -> Labels:
        return self._labels("country", lambda code: [country_name(code)])

    @cached_property
    def decades(self) -> Labels:
        return self._labels("year", lambda year: [f"{year // 10 * 10}s"])

    @cached_property
    def usual_ratings(self) -> np.ndarray:
        """Each film's mean rating in the data set, or NaN."""
        raters = self.catalogue.popularity
        return np.where(raters >= FEWEST_RATERS, self.catalogue.ratings.sum(axis=0) / np.maximum(raters, 1), np.nan)

    def _labels(self, column: str, names_of: Callable[[Any], list[str]]) -> Labels:
        values = self.catalogue.items[column].to_pylist()
        return Labels.from_lists(names_of(value) if value else [] for value in values).alphabetical()


@dataclass(frozen=True, eq=False)
class Part:
    """The part of a history that has one director, country, decade or mood."""

    name: str
    films: np.ndarray
    """Positions in the catalogue, the best liked first."""
    mean_rating: float | None
    liking: float
    """Its share of the person's liking, among the films that have such a detail."""
    usual: float
    """The same for the average user."""


class Division:
    """One history by one facet. Arrays are over all of the facet's labels."""

    def __init__(self, labels: Labels, record: Record) -> None:
        self._labels = labels
        self._record = record
        self._has = labels.matrix[record.history.items].tocsc()
        self.counts = np.diff(self._has.indptr)
        self.liking = _shares(record.liking, self._has)
        self.usual = _shares(record.themes.usual_liking, labels.matrix)

    def total(self, values: np.ndarray) -> np.ndarray:
        """For each label, the sum of these values of the seen films."""
        return values @ self._has

    def parts(self, labels: Iterable[int]) -> tuple[Part, ...]:
        return tuple(map(self._part, labels))

    def _part(self, label: int) -> Part:
        record = self._record
        rows = self._has.indices[slice(*self._has.indptr[label : label + 2])]
        items, stars = record.history.items[rows], record.stars[rows]
        order = np.lexsort((-record.themes.standing[items], -record.liking[rows], -np.nan_to_num(stars)))
        mean = None if np.isnan(stars).all() else float(np.nanmean(stars))
        return Part(self._labels.names[label], items[order], mean, float(self.liking[label]), float(self.usual[label]))


def _shares(weights: np.ndarray, has: csr_array) -> np.ndarray:
    return weights @ has / (weights[has.sum(axis=1) > 0].sum() or 1)
