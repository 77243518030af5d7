"""What is known of each film apart from its tags, as rows to learn themes from."""

import re
from functools import cache

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from core.catalogue.catalogue import Catalogue, Labels
from core.topics.algebra import by_rarity
from core.topics.lexicon import mentions
from core.topics.spelling import spelling_key

WORDS = 1.0
PEOPLE = 0.5
GENRES = 0.6
MOODS = 0.5
CUES = 1.0
"""The weight of each part of a row."""
BILLED = 5
STEM = 7
"""Words are cut to this many letters, which joins "murderer" to "murdered" in any language."""
FEWEST_FILMS = 3

_WORD = re.compile(r"[^\W\d_]+")


def film_features(catalogue: Catalogue, named: bool) -> csr_array:
    """Tf-idf of the words of the title and synopsis, of the director and first-billed cast, of genres and of moods.

    For ``named`` themes, a last part says how many of each one's cues are among those words.
    """
    synopses, directors, casts = (catalogue.items[name].to_pylist() for name in ("synopsis", "director", "cast"))
    stem = cache(spelling_key)
    texts = [
        list(map(stem, _WORD.findall(f"{title} {synopsis or ''}".casefold())))
        for title, synopsis in zip(catalogue.titles, synopses, strict=True)
    ]
    people = (filter(None, [director, *cast[:BILLED]]) for director, cast in zip(directors, casts, strict=True))
    parts = [
        WORDS * tf_idf(Labels.from_lists([word[:STEM] for word in words] for words in texts).matrix),
        PEOPLE * tf_idf(Labels.from_lists(people).matrix),
        GENRES * tf_idf(catalogue.genres.matrix),
        MOODS * tf_idf(catalogue.moods.matrix),
    ]
    if named:
        parts.append(CUES * csr_array(1 - np.exp(-mentions(texts))))
    return csr_array(hstack(parts), dtype=np.float32)


def tf_idf(matrix: csr_array) -> csr_array:
    """Rows of length 1 or 0, over the columns that several films share."""
    weighted = by_rarity(matrix, FEWEST_FILMS)
    if not weighted.shape[1]:
        return csr_array((matrix.shape[0], 1), dtype=np.float32)
    lengths = np.sqrt(np.maximum((weighted * weighted).sum(axis=1), 1e-20))
    return csr_array(diags_array(1 / lengths) @ weighted, dtype=np.float32)
