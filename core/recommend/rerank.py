"""xQuAD and MMR on IB's candidates (Wasilewski and Hurley 2018, section 5.3).

Each step takes the candidate with the largest (1 - lambda) s + lambda div, both standardised over those that remain.
A film's score is that sum at the step that took it, so scores need not fall down the list.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from core.recommend.aspects import aspect_model
from core.recommend.batch import Batch, Ranking
from core.recommend.greedy import COVERAGE, LEAST_DISTANCE, QUALITY, Coverage, Slates, choose
from core.recommend.neighbourhoods import most_similar
from core.recommend.settings import MethodSettings

CANDIDATES = 50


def xquad(batch: Batch, settings: MethodSettings, n: int) -> Ranking:
    """div is the sum over aspects of p(a | u) p(rel | a, u), times the chance that no earlier film was relevant to a.

    The aspect model is built on IB's own scores, with s* taken over the candidates.
    """
    base, slates = _candidates(batch, settings, n)
    chance = batch.engine.calibration("ib")(base.scores.astype(np.float32))
    # To the aspect model the batch is one person, whose films are the slots and whose aspects are everybody's.
    intents, own = batch.intents.reshape(1, -1), slates.aspects
    pairs = (slates.entry_rows * own.shape[1] + own.indices).astype(np.int32)
    joined = csr_array((own.data, pairs, own.indptr.astype(np.int32)), shape=(own.shape[0], intents.size))
    relevance = aspect_model(intents, chance.reshape(1, -1), (base.items >= 0).reshape(1, -1), joined).relevance[0]
    return _rerank(base, slates, settings, n, COVERAGE, [Coverage(intents[0, pairs] * relevance, relevance)])


def mmr(batch: Batch, settings: MethodSettings, n: int) -> Ranking:
    """div is the distance to the nearest film already listed."""
    return _rerank(*_candidates(batch, settings, n), settings, n, LEAST_DISTANCE)


def _candidates(batch: Batch, settings: MethodSettings, n: int) -> tuple[Ranking, Slates]:
    base = most_similar(batch, settings).rank(batch, max(CANDIDATES, n))
    return base, Slates.of(base.items, batch.aspects)


def _rerank(
    base: Ranking, slates: Slates, settings: MethodSettings, n: int, diversity: int, coverages: Sequence[Coverage] = ()
) -> Ranking:
    assert settings.lambda_ is not None
    weights = np.zeros((n, COVERAGE + len(coverages)))
    weights[:, QUALITY], weights[:, diversity] = 1 - settings.lambda_, settings.lambda_
    choice = choose(slates, base.scores, weights, coverages, standardise=True)
    terms = {"relevance": choice.terms[QUALITY], "diversity": choice.terms[diversity]}
    return Ranking(choice.take(base.items, -1), choice.terms.sum(axis=0), base.evidence, terms)
