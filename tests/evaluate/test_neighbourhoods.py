from itertools import permutations

import numpy as np
import pytest

from core import TasteWheelError
from core.evaluate.neighbourhoods import analyse_neighbourhoods, qualities
from tests.planted import random_aspects
from tests.recommend.literal import distance


@pytest.mark.parametrize("seed", range(3))
def test_follows_the_definitions(seed):
    aspects, films = random_aspects(seed), np.arange(10, 30)
    around = np.array([np.random.default_rng(film).permutation(60)[:6] for film in films])
    around[0], around[1, 1:], around[2, 4:] = -1, -1, -1
    has, expected = aspects.toarray(), []
    for film, row in zip(films[1:], around[1:], strict=True):
        row = row[row >= 0]
        apart = [distance(has[i], has[j]) for i, j in permutations(row, 2)] or [0]
        expected.append([np.mean(has[row] @ has[film] == 0), has[row].any(axis=0).sum(), np.mean(apart)])
    assert qualities(films, around, aspects) == pytest.approx(np.mean(expected, axis=0))


def test_intent_aware_neighbours_share_fewer_genres(starter):
    ib, divib, aware = analyse_neighbourhoods(starter, methods="ib,divib,ease,ia-ib-wb", sample=3)
    assert ib["novelty"] < divib["novelty"] < aware["novelty"]
    with pytest.raises(TasteWheelError, match="has neighbourhoods"):
        analyse_neighbourhoods(starter, methods="ease")
