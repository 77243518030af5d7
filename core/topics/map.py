"""A flat map of a catalogue's topics."""

import numpy as np
from scipy.sparse import csr_array

from core.topics.topics import Topics


def topic_map(topics: Topics) -> np.ndarray:
    """A point within [-1, 1] x [-1, 1] for each topic, with like topics together: seeded t-SNE on their neighbours."""
    size, known = topics.neighbours.shape
    if size < 6:
        angles = 2 * np.pi * np.arange(size) / size
        return np.column_stack([np.sin(angles), np.cos(angles)]).astype(np.float32)
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    # t-SNE reads 3 x perplexity + 2 entries of each row, the nearest first, and one of them is the topic itself.
    columns = np.column_stack([np.arange(size), topics.neighbours]).astype(np.int32)
    distances = np.column_stack([np.zeros(size), np.sqrt((1 - topics.closeness).clip(0))])
    starts = np.arange(size + 1, dtype=np.int32) * (known + 1)
    graph = csr_array((distances.ravel(), columns.ravel(), starts), shape=(size, size))
    layout = TSNE(perplexity=(known - 1) // 3, metric="precomputed", init="random", max_iter=500, random_state=0)
    with threadpool_limits(1):  # its threads wait on each other at every step, which stalls a busy machine
        points = layout.fit_transform(graph)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return points / np.abs(points).max()
