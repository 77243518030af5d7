"""Agglomerative clustering of vectors, cut to an exact number of groups."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def cluster(vectors: np.ndarray, groups: int, linkage: str) -> np.ndarray:
    """The group of each unit row, by cosine distance. Time is O(n^2 d) and memory O(n^2).

    The tree is cut by counting merges. Many of them tie at distance 1, so no height gives the wanted number.
    """
    size = len(vectors)
    if groups == size:
        return np.arange(size, dtype=np.int32)
    children = hierarchy.linkage(_distances(vectors), linkage)[: size - groups, :2].astype(np.int32).ravel()
    parents = size + np.arange(len(children)) // 2
    forest = coo_array((np.ones(len(children)), (children, parents)), shape=(2 * size - groups,) * 2)
    return connected_components(forest, directed=False)[1][:size]


def _distances(vectors: np.ndarray) -> np.ndarray:
    """The upper triangle of the cosine distances, row after row."""
    similarities = vectors @ vectors.T
    distances = np.concatenate([row[at + 1 :] for at, row in enumerate(similarities)], dtype=np.float64)
    return np.subtract(1, distances, out=distances).clip(0, out=distances)
