"""Small seeded data, and slow literal readings of the papers' formulas to check kernels against."""

import numpy as np
from scipy.sparse import csr_array


def random_ratings(seed, users=40, films=60, density=0.25, stars=False):
    """Ratings with a skewed popularity. Unless they are whole stars, no two similarities tie."""
    random = np.random.default_rng(seed)
    values = random.integers(1, 6, (users, films)) if stars else random.uniform(0.5, 5, (users, films))
    seen = random.random((users, films)) < density * random.uniform(0 if stars else 0.6, 2, films)
    return csr_array((values * seen).astype(np.float32))


def random_aspects(seed, films=60, aspects=7, share=0.3):
    return csr_array((np.random.default_rng(seed).random((films, aspects)) < share).astype(np.float32))


def cosines(ratings):
    dense = ratings.toarray().astype(float)
    lengths = np.linalg.norm(dense, axis=0)
    similarity = np.zeros((len(lengths), len(lengths)))
    for i in np.flatnonzero(lengths):
        for j in np.flatnonzero(lengths):
            if i != j:
                similarity[i, j] = dense[:, i] @ dense[:, j] / (lengths[i] * lengths[j])
    return similarity.astype(np.float32).astype(float)


def neighbours(similarity, j, count, allowed=None):
    others = [i for i in range(len(similarity)) if similarity[j, i] > 0 and (allowed is None or allowed[i])]
    return sorted(others, key=lambda i: (-similarity[j, i], i))[:count]


def top(scores, seen, n):
    return sorted((i for i, score in enumerate(scores) if score > 0 and not seen[i]), key=lambda i: (-scores[i], i))[:n]
