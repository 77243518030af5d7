"""Why a side ranks a film where it does, and what a seen film's neighbourhoods hold."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from core.recommend.batch import Batch, Evidence
from core.recommend.methods import METHODS, label, rank, with_defaults
from core.recommend.recommendation import Recommendation, explain
from core.recommend.settings import MethodSettings
from core.recommend.steering import Steered
from dashboard.components.comparison import LONGEST, Comparison, Side

DEPTH = 500
"""How far down its ranking an unlisted film is looked for. A re-ranker stops at ``LONGEST``, within its candidates."""


def decimals(values: Iterable[float], digits: int = 4) -> int:
    """How many a column needs to show so many digits of its largest value."""
    largest = max(map(abs, values), default=0) or 1
    return min(9, max(0, digits - 1 - math.floor(math.log10(largest))))


class Step(NamedTuple):
    """An amount as it is printed, and its bar's start and length as shares of the width."""

    text: str
    start: float
    length: float


def steps(amounts: list[float], total: float) -> list[Step]:
    """The amounts, each bar starting where the one before it ends, and then their total.

    Those with the largest remainders are rounded up and the others down, so that the printed figures add up too.
    """
    places = decimals([*amounts, total])
    units, remainders = np.divmod(np.array(amounts) * 10**places, 1)
    whole = round(total * 10**places)
    units[np.argsort(-remainders, kind="stable")[: max(0, whole - int(units.sum()))]] += 1
    ends = np.cumsum([0, *amounts])
    ends = (ends - ends.min()) / (np.ptp(ends) or 1)
    spans = [*pairwise(ends), (ends[0], ends[-1])]
    return [
        Step(f"{count / 10**places:z.{places}f}", min(span), abs(span[1] - span[0]))
        for count, span in zip([*units, whole], spans, strict=True)
    ]


@dataclass(frozen=True)
class Why:
    side: Side
    rank: int | None
    """In the list or, for an unlisted film, in the ranking of its tier."""
    listed: bool
    found: Recommendation | None
    """None when the method gives it no rank."""
    searched: int = 0
    """How many ranks were searched in vain, when the ranking goes on beyond them."""

    def terms(self) -> list[Step]:
        assert self.found
        return steps(list(self.found.terms.values()), self.found.score)

    def contributions(self, most: int) -> tuple[Evidence, int, list[Step]]:
        """The seen films that add most, how many others add anything, and the steps, with one for the others."""
        assert self.found and self.found.evidence
        evidence, amounts = self.found.evidence, self.found.evidence.amounts.astype(np.float64)
        adding = np.flatnonzero(amounts)
        first, rest = np.split(adding, [most + (len(adding) == most + 1)])
        shown = Evidence._make(None if column is None else column[first] for column in evidence)
        total = float(amounts.sum()) if self.found.terms else self.found.score
        return shown, len(rest), steps(amounts[first].tolist() + [amounts[rest].sum()] * bool(len(rest)), total)


def why(steered: Steered, side: Side, item: int) -> Why:
    if place := side.ranks.get(item):
        return Why(side, place, True, side.films[place - 1])
    if side.refusal:
        return Why(side, None, False, None)
    method = METHODS[side.settings.method]
    depth = LONGEST if method.ranking and method.uses_aspects else DEPTH
    ranking = rank(_tier(steered, item), side.settings, depth)
    for place in np.flatnonzero(ranking.items[0] == item).tolist():
        return Why(side, place + 1, False, explain(steered, set(), item, (ranking, place)))
    return Why(side, None, False, None, depth if ranking.items[0, -1] >= 0 else 0)


def _tier(steered: Steered, item: int | None) -> Batch:
    """The batch whose candidates a film competes with: see ``make_list``."""
    matches = steered.matches
    if item is None or matches.shape[1] < 2:
        return steered.batch
    rivals = steered.candidates() & (matches.sum(axis=1) == matches[item].sum())
    return steered.batch.among(rivals if matches[item].sum() > 1 else rivals & matches[:, matches[item].argmax()])


class Neighbour(NamedTuple):
    item: int
    similarity: float
    covariance: float | None
    weight: float
    seen: bool
    aspects: list[tuple[str, bool]]
    """Their names, and whether the seed has them too. Those that it has come first."""


class Neighbourhood(NamedTuple):
    side: str
    label: str
    borrowed: bool
    """The side's own method has no neighbourhoods."""
    neighbours: list[Neighbour]
    qualities: dict[str, float]


def neighbourhoods(comparison: Comparison, seed: int, film: int | None) -> list[Neighbourhood]:
    """A seen film's neighbours under each side's method, among the candidates that ``film`` competes with.

    A side without neighbourhoods shows IB's or, when those are already shown, IA-IB's.
    """
    batch = _tier(comparison.steered, film)
    row = np.ones(1, np.float32), np.array([seed], np.int32), np.array([0, 1], np.int32)
    batch = replace(batch, seeds=csr_array(row, shape=batch.seeds.shape))
    has_ib, found = any(side.settings.method == "ib" for side in comparison.sides), []
    for side in comparison.sides:
        settings = side.settings
        if not METHODS[settings.method].neighbourhoods:
            settings = with_defaults(MethodSettings(method="ia-ib-wb" if has_ib else "ib", k=settings.k))
            has_ib = True
        contents = _contents(comparison, batch, settings)
        found.append(Neighbourhood(side.name, label(settings), settings is not side.settings, *contents))
    return found


def _contents(comparison: Comparison, batch: Batch, settings: MethodSettings) -> tuple[list[Neighbour], dict]:
    from core.evaluate.neighbourhoods import QUALITIES, qualities

    choose = METHODS[settings.method].neighbourhoods
    assert choose
    around, seed = choose(batch, settings), batch.seeds.indices
    items = around.items[around.rows, : around.k]
    cells = around.rows[0], np.flatnonzero(items[0] >= 0)
    labels, covariance = comparison.visit.model.aspects(comparison.shared.aspects), around.covariance(cells)
    own, intents, neighbours = set(labels.of(seed[0]).tolist()), batch.intents[0], []
    for at, item in enumerate(around.items[cells].tolist()):
        aspects = sorted(labels.of(item).tolist(), key=lambda aspect: (aspect not in own, -intents[aspect]))[:4]
        neighbours.append(
            Neighbour(
                item,
                float(around.similarity[cells][at]),
                None if covariance is None else float(covariance[at]),
                float(around.weights[cells][at]),
                not batch.unseen[0, item],
                [(comparison.aspect_name(aspect), aspect in own) for aspect in aspects],
            )
        )
    return neighbours, dict(zip(QUALITIES, qualities(seed, items, batch.aspects).tolist(), strict=True))
