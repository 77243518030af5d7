"""What two people's tastes have in common, and where they part."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from core.portrait.phrases import Words, named, say, series
from core.portrait.portrait import Portrait
from core.profile.record import LOVED, LOW
from core.profile.wedges import Wedge

NOTABLE = 0.02
"""A theme is shared if it has this much of both wheels, and is one person's own if it has this much of theirs alone."""
ONE_SIDED = 3
"""There, it weighs this many times as much as on the other's."""
MOST_THEMES = 3


class Pair(NamedTuple):
    """One theme, as each of the two has met it."""

    one: Wedge
    other: Wedge


class Seen(NamedTuple):
    """A film that both have seen. A rating is NaN where there is none."""

    item: int
    one: float
    other: float


@dataclass
class Overlap:
    one: Portrait
    other: Portrait

    @cached_property
    def share(self) -> float:
        """The part of the wheels that coincides, from 0 to 1."""
        return float(self._weights.min(axis=0).sum())

    @cached_property
    def shared(self) -> tuple[Pair, ...]:
        """By the lesser of the two weights."""
        lesser = self._weights.min(axis=0)
        return self._heaviest(lesser * (lesser >= NOTABLE), MOST_THEMES)

    @cached_property
    def own(self) -> tuple[tuple[Pair, ...], ...]:
        """For each of the two, the themes that are theirs alone."""
        leads = (self._weights >= NOTABLE) & (self._weights >= ONE_SIDED * self._weights[::-1])
        leads[:, [pair.one.id for pair in self.shared]] = False
        return tuple(self._heaviest(weights, MOST_THEMES) for weights in self._weights * leads)

    def around(self, count: int) -> list[Pair]:
        """The themes of an overlay, from the most the first person's to the most the second's."""
        weights = self._weights.max(axis=0)
        weights[[pair.one.id for pair in self.shared]] += 1
        pairs = self._heaviest(weights, count)
        return sorted(pairs, key=lambda pair: pair.other.weight / (pair.one.weight + pair.other.weight))

    def films_of(self, pair: Pair) -> list[int]:
        """A shared theme's films that both like, and then each one's best in turn."""
        ours, theirs = pair.one.films.tolist(), pair.other.films.tolist()
        both = set(ours).intersection(theirs)
        in_turn = chain.from_iterable(zip(ours, theirs, strict=False))
        return list(dict.fromkeys([*(film for film in ours if film in both), *in_turn, *ours, *theirs]))

    @cached_property
    def seen(self) -> list[Seen]:
        items, *rows = np.intersect1d(self.one.history.items, self.other.history.items, return_indices=True)
        stars = self.one.record.stars[rows[0]], self.other.record.stars[rows[1]]
        return list(map(Seen, items.tolist(), stars[0].tolist(), stars[1].tolist()))

    @cached_property
    def agreed(self) -> list[Seen]:
        """The films that neither rates under four stars. The best rated come first, and then the least known."""
        viewers = self.one.model.audience
        films = [film for film in self.seen if not (film.one < LOVED or film.other < LOVED)]
        return sorted(films, key=lambda film: (-np.nansum(film[1:]), viewers[film.item]))

    @cached_property
    def disputed(self) -> list[Seen]:
        """The films that one loves and the other dislikes, the widest gap first."""
        films = [film for film in self.seen if np.max(film[1:]) >= LOVED and np.min(film[1:]) < LOW]
        return sorted(films, key=lambda film: -abs(film.one - film.other))

    @cached_property
    def words(self) -> Words:
        """One sentence, said to both."""
        about = self.one.model.catalogue.about
        shared = [named(pair.one, about) for pair in self.shared]
        apart = [named(pairs[0].one, about) for pairs in self.own if pairs]
        if not shared:
            ends = apart if len(apart) == 2 else [named(each.wheel.themes[0], about) for each in (self.one, self.other)]
            return say("It is a long way from ", ends[0], " to ", ends[1], ", but there is room to meet in between.")
        if not apart:
            return say("You could share one ticket: you both live for ", series(shared), ".")
        return say("You meet over ", series(shared), ", and part ways over ", series(apart), ".")

    @cached_property
    def _weights(self) -> np.ndarray:
        """People x themes."""
        return np.array([self.one.wheel.theme_weights, self.other.wheel.theme_weights])

    def _heaviest(self, weights: np.ndarray, most: int) -> tuple[Pair, ...]:
        themes = np.argsort(-weights, kind="stable")[: min(most, np.count_nonzero(weights))].tolist()
        return tuple(Pair(self.one.wheel.theme(theme), self.other.wheel.theme(theme)) for theme in themes)
