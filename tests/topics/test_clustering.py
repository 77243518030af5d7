from itertools import combinations

import numpy as np
import pytest

from core.topics.clustering import cluster
from core.topics.similarity import unit_rows


def merge_literally(vectors, wanted, link):
    groups = [frozenset([row]) for row in range(len(vectors))]
    distances = 1 - vectors @ vectors.T
    while len(groups) > wanted:
        a, b = min(combinations(groups, 2), key=lambda pair: link([distances[i, j] for i in pair[0] for j in pair[1]]))
        groups = [group for group in groups if group not in (a, b)] + [a | b]
    return set(groups)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("linkage", "link"), [("complete", max), ("average", np.mean), ("single", min)])
def test_equals_merging_the_nearest_groups(seed, linkage, link):
    vectors = unit_rows(np.random.default_rng(seed).normal(size=(18, 4)))
    found = cluster(vectors, 5, linkage)
    assert {frozenset(np.flatnonzero(found == group)) for group in range(5)} == merge_literally(vectors, 5, link)


@pytest.mark.parametrize("wanted", [1, 4, 9, 10])
def test_the_count_is_exact_when_every_merge_ties(wanted):
    assert set(cluster(np.eye(10), wanted, "complete")) == set(range(wanted))
