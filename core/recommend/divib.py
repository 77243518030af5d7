"""DivIB (Wasilewski and Hurley 2018, section 5.3): IB on neighbourhoods that are diverse, but the same for everyone."""

import numpy as np

from core.recommend.batch import Batch
from core.recommend.greedy import COVERAGE, MEAN_DISTANCE, QUALITY, Slates, choose
from core.recommend.neighbourhoods import Neighbourhoods, pools
from core.recommend.settings import MethodSettings


def diversified(batch: Batch, settings: MethodSettings) -> Neighbourhoods:
    """Choose k of the b x k most similar films one by one, and weigh each by the q that it was chosen for.

    q = (1 - lambda) similarity + lambda (mean distance to the neighbours already chosen).
    """
    assert settings.b is not None and settings.lambda_ is not None
    width, shape = settings.b * settings.k, (batch.seeds.nnz, settings.k)
    mix = np.zeros((settings.k, COVERAGE))
    mix[:, QUALITY], mix[:, MEAN_DISTANCE] = 1 - settings.lambda_, settings.lambda_
    items, similarity, weights = np.full(shape, -1, np.int32), np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    for block, rows, pool in pools(batch, width):
        distinct, rows = np.unique(rows, return_inverse=True)
        others, alike = pool.items[distinct, :width], pool.similarity[distinct, :width]
        choice = choose(Slates.of(others, batch.aspects), alike, mix)
        items[block], similarity[block] = choice.take(others, -1)[rows], choice.take(alike, 0)[rows]
        weights[block] = choice.terms.sum(axis=0)[rows]
    return Neighbourhoods(np.arange(shape[0], dtype=np.int32), settings.k, items, similarity, weights)
