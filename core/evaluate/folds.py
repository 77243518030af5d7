"""Seeded splits of the ratings into training and test folds."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from core.errors import TasteWheelError


class Fold(NamedTuple):
    """Two users x films matrices that share no rating."""

    train: csr_array
    test: csr_array

    def users(self, sample: int | None = None, seed: int = 0) -> np.ndarray:
        """The rows of the users with any test rating, or of a seeded sample of them."""
        order = np.random.default_rng([seed, 1]).permutation(self.test.shape[0])
        return np.sort(order[np.diff(self.test.indptr)[order] > 0][:sample])


def split(ratings: csr_array, fold: int = 0, folds: int = 5, seed: int = 0) -> Fold:
    """Deal the ratings at random into ``folds`` equal parts, and hold out the one numbered ``fold`` (from 0)."""
    if ratings.nnz < folds:
        raise TasteWheelError(f"Cannot split {ratings.nnz} ratings into {folds} folds.")
    parts = np.resize(np.arange(folds, dtype=np.int8), ratings.nnz)
    np.random.default_rng(seed).shuffle(parts)
    return Fold(_only(ratings, parts != fold), _only(ratings, parts == fold))


def with_aspects(ratings: csr_array, aspects: csr_array) -> csr_array:
    """The ratings of the films that have an aspect. The paper removes films without a genre."""
    return _only(ratings, (np.diff(aspects.indptr) > 0)[ratings.indices])


def _only(ratings: csr_array, keep: np.ndarray) -> csr_array:
    kept = np.flatnonzero(keep)
    pointers = np.searchsorted(kept, ratings.indptr).astype(np.int32)
    return csr_array((ratings.data[kept], ratings.indices[kept], pointers), shape=ratings.shape)
