"""Fictitious play (Brown 1951), in an alternating and optimistic form.

The players take turns, and each answers the other's average play so far. In plain fictitious play both overshoot and
circle the equilibrium for millions of turns. Here the topic player expects the film just picked to be picked again, so
it counts that one play ``OPTIMISM`` times more. This damps the circling, and its part in the average fades like 1 / t.
The stopping rule does not rest on any of this: min(Mq) <= value <= max(pM) holds for every q and p.
"""

import numpy as np
from scipy.sparse import csr_array

from core.compute.kernels import kernel, subroutine

OPTIMISM = 10.0
MOST_WORK = 600_000_000
"""Play ends after about this many additions, a second or two, even if the gap is still open."""
TURN_WORK = 100
"""What a turn's heap work costs, in additions."""


def play_fictitiously(payoff: csr_array, gap: float, most_work: int = MOST_WORK) -> tuple[np.ndarray, np.ndarray]:
    """How often each topic and each film was played when the bounds came within ``gap``. No row may be empty.

    A turn touches one row and one column. Of topics that pay the same, the one in the lowest column is played.
    """
    films, topics = payoff.shape
    by_film, by_topic = (
        (side.indptr.astype(np.int64), side.indices.astype(np.uint32), side.data.astype(np.float64))
        for side in (payoff, payoff.tocsc())
    )
    plays, totals = ((np.zeros(topics), np.zeros(films)) for _ in range(2))
    _take_turns(by_film, by_topic, plays, totals, np.arange(films), np.zeros(films), float(gap), most_work)
    return plays


@kernel
def _take_turns(
    by_film: tuple[np.ndarray, ...],
    by_topic: tuple[np.ndarray, ...],
    plays: tuple[np.ndarray, ...],
    totals: tuple[np.ndarray, ...],
    heap: np.ndarray,
    keys: np.ndarray,
    gap: float,
    work_left: int,
) -> None:
    """Fill in ``plays``. After t turns, ``pay`` is t pM and ``coverage`` is t Mq.

    Both only grow. So the best paying topic is a running maximum, and the heap of films can keep an old coverage as a
    film's key until that film comes to the top.
    """
    film_starts, topics, film_shares = by_film
    topic_starts, films, topic_shares = by_topic
    topic_plays, film_plays = plays
    pay, coverage = totals
    leader = 0
    while work_left > 0:
        while keys[0] < coverage[heap[0]]:
            _sink(heap, keys, coverage[heap[0]])
        if keys[0] > 0 and keys[0] >= (1 - gap + 1e-9) * pay[leader]:
            return

        film = heap[0]
        film_plays[film] += 1
        answer, best = leader, pay[leader]
        for entry in range(film_starts[film], film_starts[film + 1]):
            topic = topics[entry]
            pay[topic] += film_shares[entry]
            if pay[topic] > pay[leader] or (pay[topic] == pay[leader] and topic < leader):
                leader = topic
            expected = pay[topic] + OPTIMISM * film_shares[entry]
            if expected > best or (expected == best and topic < answer):
                answer, best = topic, expected

        topic_plays[answer] += 1
        start, stop = topic_starts[answer], topic_starts[answer + 1]
        for entry in range(start, stop):
            coverage[films[entry]] += topic_shares[entry]
        work_left -= TURN_WORK + stop - start


@subroutine
def _sink(heap: np.ndarray, keys: np.ndarray, key: float) -> None:
    """Give the top of a binary heap a larger key. Equal keys are ordered by film."""
    film, at = heap[0], 0
    while 2 * at + 1 < len(heap):
        child = 2 * at + 1
        other = child + 1
        if other < len(heap) and (
            keys[other] < keys[child] or (keys[other] == keys[child] and heap[other] < heap[child])
        ):
            child = other
        if keys[child] > key or (keys[child] == key and heap[child] > film):
            break
        heap[at], keys[at], at = heap[child], keys[child], child
    heap[at], keys[at] = film, key
