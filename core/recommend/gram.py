"""Dot products of films' rating vectors.

``LANES`` films are compared with all others at once. A user who rated several of them is then read only once, and each
of their ratings is one vector operation. That pays most when the films are similar in popularity.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from scipy.sparse import csr_array

from core.compiled import kernel, spread

LANES = 16
KEPT_CELLS = 120_000_000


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

    def dots(self, items: np.ndarray, first: int = 0, out: np.ndarray | None = None) -> np.ndarray:
        """Films x ``LANES``: the dot products of the films from ``first`` on with each of at most ``LANES`` items."""
        out = _aligned_zeros(1, len(self.item_start) - 1)[0] if out is None else out
        _add_dots(*self, items.astype(np.uint32), first, out)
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
    kept = _aligned_zeros(min(len(blocks), KEPT_CELLS // (size * LANES)), size)

    def keep(block: int) -> None:
        report(block / len(kept) / 2)
        vectors.dots(blocks[block], block * LANES, kept[block])

    def complete(block: int) -> None:
        report(0.5 + block / len(blocks) / 2)
        places, earlier = blocks[block], min(block, len(kept))
        dots = kept[block].copy() if block < len(kept) else vectors.dots(places, earlier * LANES)
        mirrored = kept[:earlier, places[0] : places[-1] + 1].transpose(0, 2, 1)
        dots[: earlier * LANES].reshape(earlier, LANES, LANES)[..., : len(places)] = mirrored
        use(order[places], dots.take(place_of, axis=0))

    spread(keep, range(len(kept)))
    spread(complete, range(len(blocks)))


def _aligned_zeros(blocks: int, films: int) -> np.ndarray:
    """Blocks x films x ``LANES``, placed so that no vector straddles two cache lines."""
    memory = np.zeros((blocks * films + 1) * LANES, np.float32)
    start = -memory.ctypes.data // 4 % LANES
    return memory[start : start + blocks * films * LANES].reshape(blocks, films, LANES)


@intrinsic
def _add_scaled(typing: Any, target: Any, row: Any, factor: Any, source: Any, source_row: Any) -> Any:
    """``target[row] += factor * source[source_row]`` as one vector: numba leaves so short a loop unvectorised."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), LANES)

        def address(at: int) -> Any:
            data = context.make_array(signature.args[at])(context, builder, values[at]).data
            index = context.cast(builder, values[at + 1], signature.args[at + 1], types.intp)
            return builder.gep(builder.bitcast(data, vector.as_pointer()), [index])

        first = builder.insert_element(vector(ir.Undefined), values[2], ir.IntType(32)(0))
        factors = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)([0] * LANES))
        scaled = builder.fmul(factors, builder.load(address(3), align=4))
        builder.store(builder.fadd(builder.load(address(0), align=4), scaled), address(0), align=4)

    return types.void(target, row, types.float32, source, source_row), generate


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
    dots: np.ndarray,
) -> None:
    most = 0
    for item in items:
        most += np.int64(item_start[item + 1] - item_start[item])
    slots, used = np.zeros(len(user_start) - 1, np.uint32), 0
    lanes = np.zeros((min(most, len(slots)) + 1, LANES), np.float32)  # each rater's ratings of the items
    for lane in range(len(items)):
        for entry in range(item_start[items[lane]], item_start[items[lane] + 1]):
            if not slots[item_users[entry]]:
                used += 1
                slots[item_users[entry]] = used
            lanes[slots[item_users[entry]], lane] = item_ratings[entry]
    for user in range(len(slots)):
        slot = slots[user]
        if slot:
            start, entry = np.uint64(user_start[user]), np.uint64(user_start[user + 1])
            while entry > start and user_items[entry - np.uint64(1)] >= first:
                entry -= np.uint64(1)
                _add_scaled(dots, user_items[entry], user_ratings[entry], lanes, slot)
