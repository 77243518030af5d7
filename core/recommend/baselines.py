"""The methods without neighbourhoods or diversity: EASE alone, and popularity."""

import numpy as np

from core.recommend.batch import Batch, Evidence, Ranking
from core.recommend.ranking import best_of
from core.recommend.settings import MethodSettings


def ease(batch: Batch, settings: MethodSettings, n: int) -> Ranking:
    """EASE's scores from the seeds."""
    model = batch.engine.ease

    def evidence(person: int, item: int) -> Evidence:
        span = batch.seed_span(person)
        seen = batch.seeds.indices[span]
        return Evidence(seen, batch.seeds.data[span], model.towards(seen, item))

    scores = batch.relevance("ease") if batch.seeds is batch.histories else model.scores(batch.seeds)
    return Ranking(*best_of(batch, scores, n), evidence)


def popular(batch: Batch, settings: MethodSettings, n: int) -> Ranking:
    """The number of users who saw each film."""
    scores = np.tile(batch.engine.popularity.astype(np.float32), (batch.histories.shape[0], 1))
    return Ranking(*best_of(batch, scores, n))
