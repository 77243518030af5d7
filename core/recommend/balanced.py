"""Balanced: the films most likely to be liked, arranged so that the list is expected to do well on every measure."""

import numpy as np

from core.recommend import baselines
from core.recommend.batch import Batch, Ranking
from core.recommend.greedy import COVERAGE, MEAN_DISTANCE, QUALITY, Coverage, Slates, choose
from core.recommend.settings import MethodSettings

CANDIDATES = 100


def balanced(batch: Batch, settings: MethodSettings, n: int) -> Ranking:
    assert settings.lambda_ is not None
    base = baselines.ease(batch, settings, max(CANDIDATES, n))
    slates = Slates.of(base.items, batch.aspects)
    chance = slates.by_entry(0.5 * base.scores / np.maximum(base.scores[:, :1], 1e-9))
    wanted = Coverage(batch.intents[slates.entry_rows, slates.aspects.indices] * chance, chance)
    weights = np.zeros((n, COVERAGE + 1))
    weights[:, [QUALITY, MEAN_DISTANCE, COVERAGE]] = 1 - settings.lambda_, settings.lambda_ / 2, settings.lambda_ / 2
    choice = choose(slates, base.scores, weights, [wanted], standardise=True)
    terms = {"relevance": choice.terms[QUALITY], "interests": choice.terms[COVERAGE]}
    terms["variety"] = choice.terms[MEAN_DISTANCE]
    return Ranking(choice.take(base.items, -1), choice.terms.sum(axis=0), base.evidence, terms)
