"""The linear algebra that themes and topics are made with. Everything is seeded, so a build can be repeated."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

RIDGE_STEPS = 16
POWER_STEPS = 4

Block: TypeAlias = csr_array | np.ndarray


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to length 1, in place. A row of zeros stays as it is."""
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-20)[:, None]
    return vectors


def members(groups: np.ndarray, size: int) -> csr_array:
    """Things x groups, with a one where the thing belongs."""
    rows = np.arange(len(groups) + 1, dtype=np.int32)
    return csr_array((np.ones(len(groups), np.float32), groups.astype(np.int32), rows), shape=(len(groups), size))


def by_rarity(matrix: csr_array, fewest: int) -> csr_array:
    """The columns that at least ``fewest`` rows have, each times its inverse document frequency."""
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    shared = np.flatnonzero(counts >= fewest)
    weighted = matrix[:, shared]
    weighted.data = weighted.data * np.log((matrix.shape[0] + 1) / counts[shared])[weighted.indices]
    return weighted


def leading_directions(matrix: csr_array, count: int) -> np.ndarray:
    """Each row's coordinates along the first ``count`` singular vectors, by randomised subspace iteration."""
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], count + 10), np.float32)
    for _ in range(POWER_STEPS):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis))[0]
    projected = matrix @ basis
    return projected @ np.linalg.eigh(projected.T @ projected)[1][:, ::-1][:, :count]


def ridge(blocks: Sequence[Block], rows: np.ndarray, targets: np.ndarray, penalty: float) -> np.ndarray:
    """Fit ``targets[rows]`` from those rows of the blocks, side by side, and predict every row.

    All columns of the targets are solved at once, by conjugate gradients, in time linear in the stored entries.
    """
    known = [block[rows] for block in blocks]
    cuts = np.cumsum([block.shape[1] for block in blocks])[:-1]

    def forward(parts: Sequence[Block], weights: np.ndarray) -> np.ndarray:
        return np.sum([part @ piece for part, piece in zip(parts, np.split(weights, cuts), strict=True)], axis=0)

    def backward(values: np.ndarray) -> np.ndarray:
        return np.vstack([part.T @ values for part in known])

    residual = backward(targets[rows])
    weights, direction, error = np.zeros_like(residual), residual.copy(), _dots(residual, residual)
    for _ in range(RIDGE_STEPS):
        change = backward(forward(known, direction)) + penalty * direction
        step = error / _dots(direction, change)
        weights += step * direction
        residual -= step * change
        before, error = error, _dots(residual, residual)
        direction = residual + error / before * direction
    return forward(blocks, weights)


def _dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.maximum(np.einsum("ij,ij->j", first, second), 1e-20)
