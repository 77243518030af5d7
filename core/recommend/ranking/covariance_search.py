"""Finding each seed's k neighbours with the largest weight of ``covariance.py``, without working most weights out.

w(i, j) = (p(rel_i | u) p(rel_j | u) - together(i, j)) sim(i, j), where together(i, j) is a sum over the aspects that
both films have. So for films that share no aspect the first term is the weight, and for the others it is an upper
bound. The best of the former set a floor, and the sum is worked out only for films whose bound reaches it.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from core.compute.kernels import inlined, kernel, subroutine
from core.recommend.fitted.similarity import Pool
from core.recommend.ranking.aspects import AspectModel
from core.recommend.ranking.best import offer

_BITS = 64
"""A film's signature has bit a % 64 set for each of its aspects a, so films that share no bit share no aspect."""
_ROUNDING_MARGIN = 0.999
"""Takes a little less off a bound than could be, so that float32 rounding never puts it below the true weight."""
_NONE = np.float32(-np.inf)


class Seeds(NamedTuple):
    """A value for each seed that is to choose. Indices are unsigned, which spares numba its check for negative ones."""

    person: np.ndarray
    film: np.ndarray
    pool_row: np.ndarray
    out_row: np.ndarray


class Aspects(NamedTuple):
    """The films x aspects matrix: film i has the entries from ``start[i]`` to ``start[i + 1]``."""

    start: np.ndarray
    aspect_of: np.ndarray
    film_of: np.ndarray


class Chosen(NamedTuple):
    """Seeds x k."""

    items: np.ndarray
    similarity: np.ndarray
    weights: np.ndarray


def choose_by_weight(
    seeds: csr_array,
    block: np.ndarray,
    rows: np.ndarray,
    pool: Pool,
    width: int,
    aspects: csr_array,
    model: AspectModel,
    out: Chosen,
) -> None:
    """For each entry of ``seeds`` in ``block``, choose among the first ``width`` films of its row of the pool.

    Ties keep the pool's order. ``out`` has a row for each entry.
    """
    choosing = Seeds(_row_of_entries(seeds)[block], seeds.indices[block].view(np.uint32), rows.view(np.uint32), block)
    entries = Aspects(aspects.indptr.view(np.uint32), aspects.indices.view(np.uint32), _row_of_entries(aspects))
    _choose(choosing, pool, min(width, pool.items.shape[1]), entries, model, out)


def _row_of_entries(matrix: csr_array) -> np.ndarray:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.uint32), np.diff(matrix.indptr))


@kernel
def _choose(seeds: Seeds, pool: Pool, width: int, aspects: Aspects, model: AspectModel, out: Chosen) -> None:
    start, aspect_of, _ = aspects
    intents, relevance, expected = model
    pool_items, pool_similarity = pool
    k = out.items.shape[1]
    signatures = _signatures(aspects, expected.shape[1])
    bits_are_aspects = intents.shape[1] <= _BITS

    weakest = np.empty(expected.shape[1], np.float32)  # each film's lowest p(rel | a, u), for the current person
    pull = np.zeros(intents.shape[1], np.float32)  # p(a | u) p(rel_j | a, u), for the current seed j
    pool_expected = np.empty(width, np.float32)
    pool_weakest = np.empty(width, np.float32)
    pool_signatures = np.empty(width, np.uint64)
    group_tops = np.empty(32 * (1 + k // 24), np.float32)
    bounds = np.empty(width, np.float32)
    exact = np.full(width + len(group_tops), _NONE, np.float32)  # the bounds that are the weight itself
    hopefuls = np.empty(width, np.uint32)
    best_places = np.empty(k, np.int32)
    best_weights = np.empty(k, np.float64)

    for at in range(len(seeds.film)):
        person = seeds.person[at]
        seed = seeds.film[at]
        row = seeds.pool_row[at]
        item_row = np.uint32(min(row, len(pool_items) - 1))  # an unsorted pool has one row of items for all seeds
        is_new_person = at == 0 or person != seeds.person[at - 1]
        if is_new_person:
            _find_weakest(aspects, relevance[person], weakest)

        # Lay the films' values out in the pool's order, so that the loop over the bounds is vectorised.
        if is_new_person or len(pool_items) > 1:
            for place in range(width):
                other = np.uint32(max(pool_items[item_row, place], 0))
                pool_expected[place] = expected[person, other]
                pool_weakest[place] = weakest[other]
                pool_signatures[place] = signatures[other]

        least_pull = np.float32(1)
        for entry in range(start[seed], start[seed + 1]):
            pull[aspect_of[entry]] = intents[person, aspect_of[entry]] * relevance[person, entry]
            least_pull = min(least_pull, pull[aspect_of[entry]])
        least_pull *= np.float32(_ROUNDING_MARGIN * bits_are_aspects)

        # Bound every weight. One shared aspect adds at least least_pull x weakest to together(i, j).
        own = expected[person, seed]
        signature = signatures[seed]
        for place in range(width):
            similarity = pool_similarity[row, place]
            shares = (pool_signatures[place] & signature) != 0
            bound = (own * pool_expected[place] - least_pull * pool_weakest[place] * shares) * similarity
            bound = bound if similarity > 0 else _NONE
            bounds[place] = bound
            exact[place] = _NONE if shares else bound

        # Keep the films whose bound reaches the floor.
        floor = _reached_by(k, exact, width, group_tops)
        count = np.uint32(0)
        for place in range(width):
            hopefuls[count] = place
            count = np.uint32(count + (bounds[place] >= floor))

        # Weigh those. The floor rises to the k-th best weight so far.
        for rank in range(k):
            best_places[rank] = -1
            best_weights[rank] = _NONE
        for hopeful in range(count):
            place = hopefuls[hopeful]
            weight = bounds[place]
            if exact[place] == _NONE and weight >= floor:
                other = np.uint32(pool_items[item_row, place])
                together = np.float32(0)
                for entry in range(start[other], start[other + np.uint32(1)]):
                    together += pull[aspect_of[entry]] * relevance[person, entry]
                weight = (own * expected[person, other] - together) * pool_similarity[row, place]
            if weight >= floor:
                floor = max(floor, np.float32(offer(best_places, best_weights, place, weight)))

        out_row = seeds.out_row[at]
        for rank in range(k):
            if best_places[rank] >= 0:
                out.items[out_row, rank] = pool_items[item_row, best_places[rank]]
                out.similarity[out_row, rank] = pool_similarity[row, best_places[rank]]
                out.weights[out_row, rank] = best_weights[rank]
        for entry in range(start[seed], start[seed + 1]):
            pull[aspect_of[entry]] = 0


@subroutine
def _signatures(aspects: Aspects, films: int) -> np.ndarray:
    signatures = np.zeros(films, np.uint64)
    for entry in range(len(aspects.film_of)):
        signatures[aspects.film_of[entry]] |= np.uint64(1) << np.uint64(aspects.aspect_of[entry] % _BITS)
    return signatures


@subroutine
def _find_weakest(aspects: Aspects, relevance: np.ndarray, weakest: np.ndarray) -> None:
    film_of = aspects.film_of
    weakest[:] = 1
    for entry in range(len(film_of)):
        weakest[film_of[entry]] = min(weakest[film_of[entry]], relevance[entry])


@inlined
def _reached_by(k: int, values: np.ndarray, count: int, tops: np.ndarray) -> np.float32:
    """A value that at least k of the first ``count`` reach: the k-th largest of the maxima of some groups of them."""
    for group in range(len(tops)):
        tops[group] = -np.inf
    for first in range(0, count, len(tops)):
        for group in range(len(tops)):
            value = values[np.uint32(first + group)]
            tops[group] = value if value > tops[group] else tops[group]
    floor = np.float32(-1e30)
    for group in range(len(tops)):
        reaching = np.int32(0)
        for other in range(len(tops)):
            reaching = np.int32(reaching + (tops[other] >= tops[group]))
        floor = tops[group] if (reaching >= k) & (tops[group] > floor) else floor
    return floor
