"""What a catalogue says of its films apart from ratings, as numbers. It is the same for every fold of an experiment."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from core.catalogue.catalogue import Catalogue, Labels
from core.topics.algebra import by_rarity

KINDS = {
    "tags": 0.8,
    "director": 0.8,
    "cast": 0.6,
    "genres": 0.6,
    "words": 0.6,
    "moods": 0.6,
    "origin": 0.4,
    "era": 0.5,
}
"""The length of each kind of feature in a film's vector. The era comes last."""
ERAS = 20

_WORD = re.compile(r"\w\w+")
_BILLED = 5
_FEWEST_FILMS = 2
"""What only one film has links no two."""
_TELLING = 0.75
_USUAL_REGARD = 6.3
_DOUBT_VOTES = 100


class Content(NamedTuple):
    features: csr_array
    """Films x features, by tf-idf. The less that is known of a film, the shorter its row, which is at most 1."""
    genres: csr_array
    """Films x genres, with ones."""
    years: np.ndarray
    renown: np.ndarray
    """Orders the films of one year by how widely they are known, or is NaN."""
    regard: np.ndarray
    """How well a film is thought of, about 0 for an ordinary one and 1 for a very good one, or NaN."""
    hints: np.ndarray
    """Films x 2: the logarithms of the number of tags and of the runtime. Both grow with a film's audience."""
    feedback: Literal["ratings", "counts", "binary"]

    @classmethod
    def blank(cls, ratings: csr_array) -> Self:
        """For films of which only the ratings are known."""
        size = ratings.shape[1]
        unknown = np.full(size, np.nan)
        features, genres = (csr_array((size, width), dtype=np.float32) for width in (ERAS, 0))
        feedback: Literal["ratings", "binary"] = "binary" if ratings.data.min() == ratings.data.max() else "ratings"
        return cls(features, genres, unknown, unknown, unknown, np.zeros((size, 2)), feedback)

    @property
    def described(self) -> np.ndarray:
        """A mask of the films of which more than the year is known."""
        return np.diff(self.features[:, :-ERAS].indptr) > 0


def describe(catalogue: Catalogue) -> Content:
    def column(name: str) -> list:
        return catalogue.items[name].to_pylist()

    kinds = {
        "tags": catalogue.tags,
        "director": Labels.from_lists(map(directors, column("director"))),
        "cast": Labels.from_lists(names[:_BILLED] for names in column("cast")),
        "genres": catalogue.genres,
        "words": Labels.from_lists(_words(zip(catalogue.titles, column("synopsis"), strict=True))),
        "moods": catalogue.moods,
        "origin": Labels.from_lists(map(_origin, column("country"), column("language"))),
    }
    blocks = {
        name: _unit(by_rarity(labels.matrix, _FEWEST_FILMS), 0 if name == "director" else _TELLING)
        for name, labels in kinds.items()
    }
    blocks["era"] = _unit(eras(catalogue.years), 0)
    length = np.sqrt(sum(KINDS[name] ** 2 for name, block in blocks.items() if block.nnz)) or 1
    features = hstack([block * (KINDS[name] / length) for name, block in blocks.items()], "csr", np.float32)

    votes, regard = (np.array(column(name), float) for name in ("votes", "regard"))
    trust = np.nan_to_num(votes / (votes + _DOUBT_VOTES), nan=1)
    minutes = np.nan_to_num(catalogue.runtimes, nan=95).clip(60, 170)
    return Content(
        csr_array(features),
        catalogue.genres.matrix,
        catalogue.years,
        np.log1p(votes),
        (regard - _USUAL_REGARD) * trust,
        np.column_stack([np.log1p(np.diff(catalogue.tags.matrix.indptr)), np.log(minutes)]),
        catalogue.about.feedback,
    )


def directors(credit: str | None) -> list[str]:
    """The names in a film's credit for direction."""
    return [name.strip() for name in credit.split(",")] if credit else []


def eras(years: np.ndarray, count: int = ERAS) -> csr_array:
    """Each film's shares in overlapping periods, which are short lately and long in the far past."""
    known = years[~np.isnan(years)]
    last = np.quantile(known, 0.995) if len(known) else 0  # not the maximum, which one mistyped year would move
    return bands(np.log(np.maximum(last - years, 0) + 6), 1.7, 4.8, count)


def bands(values: np.ndarray, lowest: float, highest: float, count: int) -> csr_array:
    """Each value's shares in the four nearest of ``count`` evenly spaced bands, by a bell curve. NaN has none."""
    known = ~np.isnan(values)
    places = ((values[known] - lowest) / (highest - lowest)).clip(0, 1) * (count - 1)
    nearest = (places.astype(np.int32) - 1).clip(0, count - 4)[:, None] + np.arange(4, dtype=np.int32)
    shares = np.exp(-np.square(nearest - places[:, None])).astype(np.float32)
    shares /= shares.sum(axis=1, keepdims=True)
    starts = np.concatenate([[0], 4 * known.cumsum()]).astype(np.int32)
    return csr_array((shares.ravel(), nearest.ravel(), starts), shape=(len(values), count))


def _words(texts: Iterable[tuple[str, str | None]]) -> Iterable[list[str]]:
    """A title counts only beside a synopsis: alone, one chance word would be all that is known of a film."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    for title, synopsis in texts:
        words = _WORD.findall(f"{title} {synopsis}".casefold()) if synopsis else []
        yield [word for word in words if word not in ENGLISH_STOP_WORDS]


def _origin(country: str | None, language: str | None) -> list[str]:
    return [f"{kind} {code}" for kind, code in (("country", country), ("language", language)) if code]


def _unit(matrix: csr_array, telling: float) -> csr_array:
    """Rows of length 1. Those below the ``telling`` quantile of length, such as Drama alone, stay shorter."""
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    least = np.quantile(lengths[lengths > 0], telling) if lengths.any() else 1
    return diags_array(1 / np.maximum(lengths, least)) @ matrix
