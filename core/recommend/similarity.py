"""Cosine similarity of films' raw rating vectors, and each film's nearest neighbours.

A film is no neighbour of itself, nor of a film with which it has no rater in common. Ties go to the lower id.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from core.compiled import THREADS, kernel, spread
from core.progress import Progress, silent
from core.store import Store, Values

TABLE_WIDTH = 256
"""Neighbours stored for each film: the default b x k, and room for a few hidden films."""
NARROW_WIDTH = 16
STORED_CELLS = 220_000_000
"""Bounds the stored rows of dot products, at four bytes a cell."""

_BINS_SHIFT = 16
_BINS = 1 << (30 - _BINS_SHIFT)


class Pool(NamedTuple):
    """A row of neighbours for each of some films, most similar first; -1 with similarity 0 pads a short row."""

    items: np.ndarray
    similarity: np.ndarray


class Similarity:
    """Similarities over one rating matrix. The rows that take longest to compute are stored, and the rest computed."""

    def __init__(self, ratings: csr_array, store: Store, progress: Progress = silent) -> None:
        self._ratings, self._store, self._progress = ratings, store, progress
        self._tables: dict[int, Pool] = {}
        self.size = ratings.shape[1]

    def table(self, width: int) -> Pool:
        """At least ``width`` neighbours of every film."""
        width = NARROW_WIDTH if width <= NARROW_WIDTH else max(width, TABLE_WIDTH)
        if width not in self._tables:
            self._tables[width] = Pool(**self._store.part(f"neighbours{width}", lambda: self._fit(width)._asdict()))
        return self._tables[width]

    def nearest(self, items: np.ndarray, width: int, allowed: np.ndarray | None) -> Pool:
        """The ``width`` neighbours of each of ``items`` among the films that the mask allows."""
        allowed = np.ones(self.size, np.bool_) if allowed is None else allowed
        candidates = np.flatnonzero(allowed).astype(np.int32)
        pool = _blank(len(items), max(1, min(width, len(candidates))))
        unsettled = np.flatnonzero(~_filter_table(*self.table(TABLE_WIDTH), items, allowed, *pool))
        if len(unsettled):
            _nearest(self._vectors, self._stored, items, unsettled, candidates, *pool)
        return pool

    def rows(self, items: np.ndarray, allowed: np.ndarray | None) -> Pool:
        """Every similarity of each of ``items``, unsorted: all rows share the one row of ``Pool.items``."""
        scale = self._vectors[-1]
        similarity = self._dots(items, self._stored)
        _to_cosines(similarity, items, scale, scale if allowed is None else scale * allowed)
        return Pool(np.arange(self.size, dtype=np.int32)[None], similarity)

    def dots(self, items: np.ndarray) -> np.ndarray:
        """The dot products of each of ``items`` with every film: rows of the Gram matrix."""
        return self._dots(items, self._nothing_stored())

    def _dots(self, items: np.ndarray, stored: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        dots, vectors = np.empty((len(items), self.size), np.float32), self._vectors
        spread(lambda rows: _copy_dots(vectors, stored, items, rows, dots), _deal(len(items), THREADS))
        return dots

    def _fit(self, width: int) -> Pool:
        pool, vectors, stored = _blank(self.size, width), self._vectors, self._nothing_stored()
        items, jobs = np.arange(self.size, dtype=np.int32), _deal(self.size, 32)

        def work(job: int) -> None:
            self._progress("Finding similar films", job / len(jobs))
            _nearest(vectors, stored, items, jobs[job], items, *pool)

        spread(work, range(len(jobs)))
        return pool

    def _nothing_stored(self) -> tuple[np.ndarray, np.ndarray]:
        return np.full(self.size, -1, np.int32), np.empty((0, self.size), np.float32)

    @cached_property
    def _vectors(self) -> tuple[np.ndarray, ...]:
        """The ratings by user, the ratings by film, and one over the length of each film's vector."""

        def transpose() -> Values:
            by_item = self._ratings.T.tocsr()
            squares = np.bincount(self._ratings.indices, np.square(self._ratings.data), self.size)
            return {"by_item": by_item, "scale": np.divide(1, np.sqrt(squares), np.zeros(self.size), where=squares > 0)}

        part = self._store.part("raters", transpose)
        return *_unsigned(self._ratings), *_unsigned(part["by_item"]), part["scale"]

    @cached_property
    def _stored(self) -> tuple[np.ndarray, np.ndarray]:
        """For each film its row among the stored dot products, or -1; and those rows."""

        def build() -> Values:
            self._progress("Comparing the best-known films", None)
            ratings = self._ratings
            lengths = np.diff(ratings.indptr)
            steps = np.bincount(ratings.indices, np.repeat(lengths, lengths), self.size)
            costly = np.argsort(-steps, kind="stable")[: STORED_CELLS // self.size].astype(np.int32)
            costly = costly[steps[costly] > 4 * self.size]
            row_of = self._nothing_stored()[0]
            row_of[costly] = np.arange(len(costly))
            return {"row_of": row_of, "dots": self.dots(costly)}

        part = self._store.part("dots", build)
        return part["row_of"], part["dots"]


def _unsigned(matrix: csr_array) -> tuple[np.ndarray, ...]:
    """Unsigned indices spare numba its check for negative ones."""
    indptr, indices = (array.astype(np.int32, copy=False).view(np.uint32) for array in (matrix.indptr, matrix.indices))
    return indptr, indices, matrix.data


def _blank(rows: int, width: int) -> Pool:
    return Pool(np.full((rows, width), -1, np.int32), np.zeros((rows, width), np.float32))


def _deal(count: int, hands: int) -> list[np.ndarray]:
    return [np.arange(hand, count, hands) for hand in range(hands)]


@kernel
def _dots_of(vectors: tuple, stored: tuple, item: int, scratch: np.ndarray) -> np.ndarray:
    user_start, user_items, user_ratings, item_start, item_users, item_ratings, _ = vectors
    if stored[0][item] >= 0:
        return stored[1][stored[0][item]]
    scratch[:] = 0
    for rater in range(item_start[item], item_start[item + 1]):
        user, rating = item_users[rater], item_ratings[rater]
        for other in range(user_start[user], user_start[user + 1]):
            scratch[user_items[other]] += rating * user_ratings[other]
    return scratch


@kernel
def _copy_dots(vectors: tuple, stored: tuple, items: np.ndarray, rows: np.ndarray, out: np.ndarray) -> None:
    for row in rows:
        target = out[row]
        dots = _dots_of(vectors, stored, items[row], target)
        for other in range(len(dots)):
            target[other] = dots[other]


@kernel
def _to_cosines(dots: np.ndarray, items: np.ndarray, scale: np.ndarray, allowed_scale: np.ndarray) -> None:
    for row in range(len(items)):
        own = scale[items[row]]
        for other in range(dots.shape[1]):
            dots[row, other] = dots[row, other] * allowed_scale[other] * own
        dots[row, items[row]] = 0


@kernel
def _filter_table(
    table_items: np.ndarray,
    table_similarity: np.ndarray,
    items: np.ndarray,
    allowed: np.ndarray,
    out_items: np.ndarray,
    out_similarity: np.ndarray,
) -> np.ndarray:
    """Copy the allowed neighbours, and say for which rows that is the whole answer."""
    settled = np.zeros(len(items), np.bool_)
    for row in range(len(items)):
        count = 0
        for place in range(table_items.shape[1]):
            other = table_items[items[row], place]
            if other >= 0 and allowed[other]:
                out_items[row, count] = other
                out_similarity[row, count] = table_similarity[items[row], place]
                count += 1
            if other < 0 or count == out_items.shape[1]:
                settled[row] = True
                break
    return settled


@kernel
def _nearest(
    vectors: tuple,
    stored: tuple,
    items: np.ndarray,
    rows: np.ndarray,
    candidates: np.ndarray,
    out_items: np.ndarray,
    out_similarity: np.ndarray,
) -> None:
    """Select by a counting sort on the leading bits of the similarities, then insert within each bin."""
    scale, width = vectors[-1], out_items.shape[1]
    scratch = np.empty(len(scale), np.float32)
    cosines = np.empty(len(candidates), np.float32)
    bits = cosines.view(np.uint32)
    starts, filled = np.zeros(_BINS, np.int32), np.zeros(_BINS, np.int32)
    for row in rows:
        item = items[row]
        dots = _dots_of(vectors, stored, item, scratch)
        for place in range(len(candidates)):
            other = candidates[place]
            cosines[place] = dots[other] * scale[other] * scale[item] * (other != item)
            filled[bits[place] >> _BINS_SHIFT] += 1
        lowest, taken = _BINS, 0
        while taken < width and lowest > 1:
            lowest -= 1
            starts[lowest] = taken
            taken += filled[lowest]
            filled[lowest] = starts[lowest]
        for place in range(len(candidates)):
            bin_ = bits[place] >> _BINS_SHIFT
            if bin_ >= lowest:
                at = filled[bin_]
                filled[bin_] = min(at + 1, width)
                while at > starts[bin_] and out_similarity[row, at - 1] < cosines[place]:
                    if at < width:
                        out_items[row, at], out_similarity[row, at] = (
                            out_items[row, at - 1],
                            out_similarity[row, at - 1],
                        )
                    at -= 1
                if at < width:
                    out_items[row, at], out_similarity[row, at] = candidates[place], cosines[place]
        filled[:] = 0
