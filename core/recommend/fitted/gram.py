"""Dot products of films' rating vectors.

``LANES`` films are compared with all others at once. A user who rated several of them is then read only once, and each
of their ratings is one vector operation. That pays most when the films are similar in popularity.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from core.compute.kernels import kernel
from core.compute.threads import THREADS, spread
from core.recommend.fitted.intrinsics import LANES, add_scaled, prefetch

KEPT_CELLS = 120_000_000
_AHEAD = 4


class Vectors(NamedTuple):
    """The ratings by user and by film, with unsigned indices, which spare numba its check for negative ones."""

    user_start: np.ndarray
    user_items: np.ndarray
    user_ratings: np.ndarray
    item_start: np.ndarray
    item_users: np.ndarray
    item_ratings: np.ndarray

    @classmethod
    def of(cls, by_user: csr_array, by_item: csr_array) -> "Vectors":
        def arrays(matrix: csr_array) -> list[np.ndarray]:
            indices = (array.astype(np.int32, copy=False).view(np.uint32) for array in (matrix.indptr, matrix.indices))
            return [*indices, matrix.data]

        return cls(*arrays(by_user), *arrays(by_item))

    def dots(
        self, items: np.ndarray, first: int = 0, cursors: np.ndarray | None = None, out: np.ndarray | None = None
    ) -> np.ndarray:
        """Films x ``LANES``: the dot products of the films from ``first`` on with each of at most ``LANES`` items.

        ``cursors`` starts as a copy of ``user_start``, and saves the search for ``first`` while that only rises.
        """
        out = _aligned_zeros(len(self.item_start) - 1) if out is None else out
        raters = min(int((self.item_start[items + 1] - self.item_start[items]).sum()), len(self.user_start))
        cursors = self.user_start.copy() if cursors is None else cursors
        _add_dots(*self, items.astype(np.uint32), first, cursors, _aligned_zeros(raters + 1), out)
        return out


def for_all_dots(
    by_item: csr_array, use: Callable[[np.ndarray, np.ndarray], None], report: Callable[[float], None]
) -> None:
    """Call ``use(items, dots)`` for all films, ``LANES`` at a time, on all cores.

    The matrix is symmetric, so the most rated films' products are kept, within ``KEPT_CELLS``, and not computed twice.
    """
    order = np.argsort(-np.diff(by_item.indptr), kind="stable")
    size, place_of = len(order), np.argsort(order)
    ordered = by_item[order]
    vectors = Vectors.of(ordered.T.tocsr(), ordered)
    blocks = [np.arange(start, min(start + LANES, size)) for start in range(0, size, LANES)]
    # A block has no products with the films before its own, so those rows of it overlap the earlier blocks.
    ends = np.cumsum([size - places[0] for places in blocks])
    starts = ends[ends * LANES <= KEPT_CELLS] - size
    kept = _aligned_zeros(starts.max(initial=0) + size)

    def keep(block: int, cursors: np.ndarray) -> None:
        report(block / len(starts) / 2)
        vectors.dots(blocks[block], block * LANES, cursors, kept[starts[block] :])

    def complete(block: int, cursors: np.ndarray) -> None:
        report(0.5 + block / len(blocks) / 2)
        places, earlier = blocks[block], min(block, len(starts))
        if block < len(starts):
            dots = kept[starts[block] :][:size].copy()
        else:
            dots = vectors.dots(places, earlier * LANES, cursors)
        mirrored = kept.take(starts[:earlier, None] + places, axis=0).transpose(0, 2, 1)
        dots[: earlier * LANES].reshape(earlier, LANES, LANES)[..., : len(places)] = mirrored
        use(order[places], dots.take(place_of, axis=0))

    def take_turns(work: Callable[[int, np.ndarray], None], waiting: Iterator[int]) -> None:
        cursors = vectors.user_start.copy()
        for block in waiting:
            work(block, cursors)

    for work, count in ((keep, len(starts)), (complete, len(blocks))):
        spread(partial(take_turns, work), [iter(range(count))] * THREADS)


def _aligned_zeros(films: int) -> np.ndarray:
    """Films x ``LANES``, placed so that no vector straddles two cache lines."""
    memory = np.zeros((films + 1) * LANES, np.float32)
    start = -memory.ctypes.data // 4 % LANES
    return memory[start : start + films * LANES].reshape(films, LANES)


@kernel
def _add_dots(
    user_start: np.ndarray,
    user_items: np.ndarray,
    user_ratings: np.ndarray,
    item_start: np.ndarray,
    item_users: np.ndarray,
    item_ratings: np.ndarray,
    items: np.ndarray,
    first: int,
    cursors: np.ndarray,
    lanes: np.ndarray,
    dots: np.ndarray,
) -> None:
    """``lanes`` receives each rater's ratings of the items."""
    slots, used = np.zeros(len(user_start) - 1, np.uint32), np.uint32(0)
    for lane in range(len(items)):
        for entry in range(item_start[items[lane]], item_start[items[lane] + 1]):
            user = item_users[entry]
            used = np.uint32(used + (slots[user] == 0))
            slots[user] = slots[user] if slots[user] else used
            lanes[slots[user], lane] = item_ratings[entry]
    raters, count = np.zeros(used + _AHEAD + 1, np.uint32), np.uint32(0)
    for user in range(len(slots)):
        raters[count] = user
        count = np.uint32(count + (slots[user] != 0))
    for place in range(used):
        user, coming = raters[place], raters[place + _AHEAD]
        prefetch(lanes, slots[coming] * LANES)
        for line in range(0, 48, 16):
            prefetch(user_items, cursors[coming] + line)
            prefetch(user_ratings, cursors[coming] + line)
        start, stop, slot = cursors[user], user_start[user + 1], slots[user]
        while start < stop and user_items[start] < first:
            start = np.uint32(start + 1)
        cursors[user] = start
        for entry in range(start, stop):
            add_scaled(dots, user_items[entry], user_ratings[entry], lanes, slot)
