"""Tags as vectors, whose dot products are their similarities (Faggioli, Polato and Aiolli 2019, section 2.2)."""

import numpy as np

from core.catalogue.catalogue import Labels

MEANING = 0.6
"""The weight of the embeddings' cosine in the semantic similarity. Co-occurrence has the rest."""


class TagVectors:
    """Describes tags by how often they share a film with each ``context`` tag, themselves included.

    Tag j is the vector of p(i | j) over the context tags i, or of p(j | i) when ``as_written``, scaled to length 1.
    With ``embeddings`` (unit rows, one for each tag), dot products are a weighted mean of the two cosines.
    """

    def __init__(
        self, tags: Labels, context: np.ndarray, as_written: bool = False, embeddings: np.ndarray | None = None
    ) -> None:
        self._films_of = tags.matrix.T.tocsr()
        self._context_of = tags.matrix[:, context]
        if as_written:
            self._context_of.data /= tags.counts[context][self._context_of.indices]
        self._embeddings = embeddings

    def of(self, tags: np.ndarray) -> np.ndarray:
        """One float32 row for each of these tags."""
        vectors = unit_rows((self._films_of[tags] @ self._context_of).toarray())
        if self._embeddings is None:
            return vectors
        vectors *= (1 - MEANING) ** 0.5
        return np.hstack([vectors, self._embeddings[tags] * MEANING**0.5])


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to length 1, in place. A row of zeros stays as it is."""
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-20)[:, None]
    return vectors
