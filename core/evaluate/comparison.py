"""Methods' lists for one person, from the same seeds and candidates, with their figures and their reasons."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from core.errors import TasteWheelError
from core.evaluate.metrics import Judge
from core.evaluate.variants import source_of
from core.recommend.budget import Budget, TooCostlyError
from core.recommend.fitted.calibration import RELEVANT
from core.recommend.listing import arrange, make_list
from core.recommend.methods import ease
from core.recommend.methods.method import Method
from core.recommend.methods.precomputed import Precomputed
from core.recommend.recommendation import Recommendation, explain
from core.recommend.steering import Steered
from core.recommend.tiers import rivals

LONGEST = 50
DEPTH = 500
"""How far down its ranking an unlisted film is looked for. A re-ranker stops at ``LONGEST``, within its candidates."""
SIDE_SECONDS = 0.6
SEARCH_SECONDS = 0.3
"""The budgets of a side's list, and of looking further down it. One page holds two of each."""


@dataclass(frozen=True)
class Side:
    name: str
    method: Method
    films: list[Recommendation]
    refusal: str | None = None
    """Why it has no list."""
    fills: bool = True

    @property
    def label(self) -> str:
        return self.method.full_label

    @property
    def ranks(self) -> dict[int, int]:
        """The rank of each listed film, from 1."""
        return {found.item: rank for rank, found in enumerate(self.films, 1)}


class Metric(NamedTuple):
    name: str
    left: float
    right: float
    ease: float


@dataclass(frozen=True)
class Why:
    """Where a side ranks one film."""

    side: Side
    rank: int | None
    """In the list or, for an unlisted film, in a longer one that is made in the same way."""
    listed: bool
    found: Recommendation | None
    """None when the method gives it no rank."""
    searched: int = 0
    """How many ranks were searched in vain, when the ranking goes on beyond them."""
    among_rivals: int | None = None
    """Its place in the method's own ranking of the films that it competes with, before they take turns with others."""


class Comparison:
    """``methods`` names the two sides. ``test`` is one row of held-out ratings, against which lists are judged."""

    def __init__(self, steered: Steered, methods: dict[str, Method], n: int, test: csr_array | None = None) -> None:
        self.steered = steered
        self.n = n
        self.test = None if test is None else _among(test, steered.candidates())
        """The held-out ratings of the films that can be listed."""
        self.sides = [self._side(name, method, steered) for name, method in methods.items()]
        self._binary = steered.catalogue.about.feedback == "binary"

    def _side(self, name: str, method: Method, steered: Steered) -> Side:
        """As in an evaluation, a list that is judged against held-out ratings is not filled. Nor is one from a file."""
        fills = self.test is None and not isinstance(source_of(method), Precomputed)
        try:
            return Side(name, method, make_list(steered, method, self.n, fills, Budget(SIDE_SECONDS)), fills=fills)
        except TasteWheelError as error:
            return Side(name, method, [], str(error))

    def other(self, side: Side) -> Side:
        return self.sides[side is self.sides[0]]

    def held_out_ratings(self) -> dict[int, float]:
        return {} if self.test is None else dict(zip(self.test.indices.tolist(), self.test.data.tolist(), strict=True))

    def relevant(self) -> set[int]:
        """The films that count as hits."""
        return {item for item, rating in self.held_out_ratings().items() if self._binary or rating >= RELEVANT}

    def metrics(self) -> list[Metric]:
        """Each figure of the two lists, and of EASE alone, which like IA-IB's relevance reads the whole history."""
        judge = Judge.of(self.steered.batch, self.n, self.test, self._binary)
        intents = self.steered.batch.intents[0]
        columns = [
            judge.one(list(side.ranks)) | {"intents_met": float(intents @ (self.aspect_counts(side) > 0))}
            for side in (*self.sides, self._side(ease.METHOD.name, ease.METHOD, self.steered.unseeded()))
        ]
        return [Metric(name, *(column[name] for column in columns)) for name in columns[0]]

    def aspect_counts(self, side: Side) -> np.ndarray:
        """How many of a list's films have each aspect."""
        aspects = self.steered.batch.aspects
        return np.bincount(aspects[list(side.ranks)].indices, minlength=aspects.shape[1])

    def why(self, side: Side, item: int) -> Why:
        if place := side.ranks.get(item):
            return Why(side, place, True, side.films[place - 1])
        if side.refusal:
            return Why(side, None, False, None)
        try:
            return self._further_down(side, item, Budget(SEARCH_SECONDS))
        except TooCostlyError:
            return Why(side, None, False, None, self.n)

    def _further_down(self, side: Side, item: int, budget: Budget) -> Why:
        deepest = LONGEST if side.method.reranks else DEPTH
        ranking = budget.rank(side.method, self.steered.batch.among(rivals(self.steered, item)), deepest)
        # The longest list that Compare can show comes first, so that the rank can be checked there.
        placed = self._in_longer_list(side, item, LONGEST, budget)
        if item not in ranking.items[0]:
            return placed or Why(side, None, False, None, deepest if ranking.items[0, -1] >= 0 else 0)
        place = ranking.items[0].tolist().index(item)
        if not placed and deepest > LONGEST:
            placed = self._in_longer_list(side, item, deepest, budget)
        beyond = Why(side, None, False, explain(self.steered, set(), item, (ranking, place)), deepest)
        return replace(placed or beyond, among_rivals=place + 1)

    def _in_longer_list(self, side: Side, item: int, n: int, budget: Budget) -> Why | None:
        for rank, (listed, source) in enumerate(arrange(self.steered, side.method, n, side.fills, budget), 1):
            if listed == item:
                return Why(side, rank, False, explain(self.steered, set(), item, source))
        return None


def _among(row: csr_array, mask: np.ndarray) -> csr_array:
    kept = row.copy()
    kept.data *= mask[kept.indices]
    kept.eliminate_zeros()
    return kept
