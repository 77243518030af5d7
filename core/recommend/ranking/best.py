"""Keeping the films with the best scores."""

import numpy as np

from core.compute.kernels import inlined, kernel
from core.recommend.ranking.batch import Batch

LEADERS = 10
_LEAST_SCORE = 1e-300


def best_of(batch: Batch, scores: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The items and scores of each person's list, from scores for people x films."""
    items, best = _blank(len(scores), n)
    _best_of(scores, batch.candidates, items, best)
    return items, best


def best_sums(
    batch: Batch, rows: np.ndarray, neighbours: np.ndarray, weights: np.ndarray, k: int, n: int
) -> tuple[np.ndarray, np.ndarray]:
    """The same, where each seed adds its rating times a weight to the first ``k`` neighbours in its row."""
    items, best = _blank(batch.seeds.shape[0], n)
    seeds, seen = (batch.seeds.indptr, rows, batch.seeds.data), (batch.histories.indptr, batch.histories.indices)
    _best_sums(*seeds, *seen, neighbours, weights, min(k, neighbours.shape[1]), batch.engine.size, items, best)
    return items, best


def one_over_best(scores: np.ndarray) -> np.ndarray:
    """One over the mean of the best few positive scores of each row, or 0."""
    best = np.maximum(np.sort(scores, axis=1)[:, -LEADERS:], 0)
    totals = best.sum(axis=1, keepdims=True)
    return np.count_nonzero(best, axis=1, keepdims=True) / np.where(totals > 0, totals, 1)


def _blank(people: int, n: int) -> tuple[np.ndarray, np.ndarray]:
    return np.full((people, n), -1, np.int32), np.zeros((people, n), np.float64)


@inlined
def offer(items: np.ndarray, scores: np.ndarray, item: int, score: float) -> float:
    """Insert into a sorted list if it belongs there, ties to the lower item, and return the list's last score."""
    at = len(items)
    while at > 0 and (score > scores[at - 1] or (score == scores[at - 1] and item < items[at - 1])):
        if at < len(items):
            items[at], scores[at] = items[at - 1], scores[at - 1]
        at -= 1
    if at < len(items):
        items[at], scores[at] = item, score
    return scores[-1]


@kernel
def _best_of(scores: np.ndarray, listed: np.ndarray, out_items: np.ndarray, out_scores: np.ndarray) -> None:
    for person in range(len(scores)):
        items, best, last = out_items[person], out_scores[person], 0.0
        for item in range(scores.shape[1]):
            if scores[person, item] > last and listed[person, item]:
                last = offer(items, best, item, np.float64(scores[person, item]))


@kernel
def _best_sums(
    seed_start: np.ndarray,
    rows: np.ndarray,
    ratings: np.ndarray,
    seen_start: np.ndarray,
    seen: np.ndarray,
    neighbours: np.ndarray,
    weights: np.ndarray,
    k: int,
    size: int,
    out_items: np.ndarray,
    out_scores: np.ndarray,
) -> None:
    """Film i has cell i + 1 of ``sums``, so padding lands in cell 0. Unsigned indices spare numba a check."""
    sums = np.zeros(size + 1, np.float64)
    places = range(np.uint32(k))
    for person in range(len(out_items)):
        seeds = range(np.uint32(seed_start[person]), np.uint32(seed_start[person + 1]))
        for seed in seeds:
            row, rating = np.uint32(rows[seed]), np.float64(ratings[seed])
            for place in places:
                sums[np.uint32(neighbours[row, place] + 1)] += rating * weights[row, place]
        for entry in range(seen_start[person], seen_start[person + 1]):
            sums[seen[entry] + 1] = 0
        items, best, floor = out_items[person], out_scores[person], _LEAST_SCORE
        for seed in seeds:
            row = np.uint32(rows[seed])
            for place in places:
                cell = np.uint32(neighbours[row, place] + 1)
                score, sums[cell] = sums[cell], 0
                if score >= floor:
                    floor = max(offer(items, best, np.int64(cell) - 1, score), _LEAST_SCORE)
