"""A catalogue in memory. Everything after it names a film by its position here, which follows the order of its id."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from core.catalogue.ids import film_ids
from core.errors import TasteWheelError

Feedback = Literal["ratings", "counts", "binary"]

DETAILS = pa.schema(
    {
        "title": pa.string(),  # as people say it: "The Matrix"
        "other_titles": pa.list_(pa.string()),  # bracketed titles and TMDb's
        "original_title": pa.string(),  # where it differs; it is among the other titles too
        "year": pa.int32(),
        "genres": pa.list_(pa.string()),
        "synopsis": pa.string(),
        "director": pa.string(),
        "cast": pa.list_(pa.string()),
        "runtime": pa.int32(),  # minutes
        "moods": pa.list_(pa.string()),  # moods and styles, the strongest first
        "country": pa.string(),  # ISO 3166 code
        "language": pa.string(),  # ISO 639-1 code
        "votes": pa.int32(),  # how widely seen it is: TMDb's count, or the starter's grade on a like scale
        "regard": pa.float32(),  # how well regarded it is, from 0 to 10
        "poster": pa.string(),  # TMDb's poster_path
        "imdb_id": pa.int64(),  # without "tt"
        "tmdb_id": pa.int64(),
    }
)
"""The columns of ``Catalogue.items`` after ``id``. Lists may be empty; any other value but the title may be null."""


@dataclass(frozen=True)
class Labels:
    """Which films have which labels: tags, genres or topics."""

    names: list[str]
    matrix: csr_array
    """Films x labels, with float32 ones and sorted int32 indices."""

    @classmethod
    def from_lists(cls, films: Iterable[Iterable[str]]) -> Self:
        """From each film's names, which are numbered in the order in which they are met."""
        positions: dict[str, int] = {}
        columns, starts = [], [0]
        for names in films:
            columns += [positions.setdefault(name, len(positions)) for name in dict.fromkeys(names)]
            starts.append(len(columns))
        entries = np.ones(len(columns), np.float32), np.array(columns, np.int32), np.array(starts, np.int32)
        return cls(list(positions), csr_array(entries, shape=(len(starts) - 1, len(positions))).sorted_indices())

    def alphabetical(self) -> "Labels":
        """The same labels in that order, without a blank one."""
        order = sorted((place for place, name in enumerate(self.names) if name), key=self.names.__getitem__)
        return Labels([self.names[place] for place in order], self.matrix[:, order].sorted_indices())

    @cached_property
    def counts(self) -> np.ndarray:
        """The number of films with each label."""
        return np.bincount(self.matrix.indices, minlength=len(self.names))

    def of(self, item: int) -> np.ndarray:
        """The labels of one film."""
        return self.matrix.indices[self.matrix.indptr[item] : self.matrix.indptr[item + 1]]


@dataclass(frozen=True)
class History:
    """What one person has seen."""

    items: np.ndarray
    """Positions in the catalogue: int32, ascending, without repeats."""
    ratings: np.ndarray
    """Float32 in (0, 5], or NaN for a film seen but not rated."""
    public: bool = False
    """It is one of the data set's users, so what is derived from it may be cached on disk."""
    times: np.ndarray | None = None
    """When each film was seen, as float64 seconds since 1970, with NaN for an unknown date. None without any dates."""
    row: int | None = None
    """For one of the data set's users, their row of the ratings."""


@dataclass(frozen=True)
class About:
    """What a catalogue is and where it came from, in words that pages can show."""

    name: str
    noun: str = "film"
    nouns: str = "films"
    verb: str = "seen"
    feedback: Feedback = "ratings"
    tag_source: Literal["tmdb", "starter", "genome", "movielens", "table", "none"] = "none"
    sources: tuple[str, ...] = ()
    """One line of credit for each source."""
    report: tuple[str, ...] = ()
    """One sentence for each thing that loading dropped or converted, with its count and reason."""


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Films with their details and tags, and users with their ratings."""

    about: About
    items: pa.Table
    """``id`` and the columns of ``DETAILS``. With added films the column is text, so read ids from ``ids``."""
    users: pa.Table
    """``id`` (int64 or string, ascending)."""
    ratings: csr_array
    """Users x films, float32 in (0, 5], with sorted int32 indices. Counts are quintiles; binary feedback is 1."""
    tags: Labels
    """Every tag, trimmed and case-folded, in alphabetical order."""
    genres: Labels
    times: csr_array | None = None
    """When each rating was given, laid out like ``ratings``: uint32 seconds since 1970, or 0. None without any."""
    counts: csr_array | None = None
    """The counts behind quintiles, laid out like ``ratings``."""
    taggings: pa.Table | None = None
    """Where users gave the tags, a row for each time: the ``user``'s id as text, and the ``item`` and ``tag``."""

    @property
    def size(self) -> int:
        return self.items.num_rows

    @cached_property
    def ids(self) -> list[Any]:
        """The data set's own id of each film, ascending, and then ``tmdb:ID`` for each film added from TMDb."""
        return film_ids(self.items["id"].to_pylist())

    @cached_property
    def titles(self) -> list[str]:
        return self.items["title"].to_pylist()

    @cached_property
    def years(self) -> np.ndarray:
        """Each film's year, or NaN."""
        return self.items["year"].cast(pa.float64()).to_numpy()

    @cached_property
    def runtimes(self) -> np.ndarray:
        """Each film's minutes, or NaN."""
        return self.items["runtime"].cast(pa.float64()).to_numpy()

    @cached_property
    def moods(self) -> Labels:
        """Moods and styles, in alphabetical order."""
        return Labels.from_lists(self.items["moods"].to_pylist()).alphabetical()

    @cached_property
    def popularity(self) -> np.ndarray:
        """How many users saw each film."""
        return np.bincount(self.ratings.indices, minlength=self.size)

    @cached_property
    def last_year(self) -> int | None:
        return pc.max(self.items["year"]).as_py()

    @cached_property
    def user_ids(self) -> pa.Array:
        """Users' ids as text, as addresses and flags hold them."""
        return self.users["id"].cast(pa.string()).combine_chunks()

    def dated_title(self, item: int) -> str:
        """A film's title, with its year where that is known."""
        return self.titles[item] + ("" if np.isnan(self.years[item]) else f" ({self.years[item]:.0f})")

    def details(self, items: Sequence[int]) -> list[dict[str, Any]]:
        """These films' rows of ``items``."""
        rows = self.items.take(np.array(items, np.int32)).to_pylist()
        return [row | {"id": self.ids[item]} for item, row in zip(items, rows, strict=True)]

    def user_row(self, user: int | str) -> int:
        """The row of ``ratings`` for the data set's user with this id."""
        row = self.user_ids.index(str(user).strip().encode(errors="replace").decode()).as_py()
        if row < 0:
            known = f"Its ids run from {self.user_ids[0]} to {self.user_ids[-1]}."
            raise TasteWheelError(f"There is no user {str(user)!r:.40} in {self.about.name}. {known}")
        return row

    def history(self, user: int | str) -> History:
        """The films of the data set's user with this id."""
        row = self.user_row(user)
        span = slice(*self.ratings.indptr[row : row + 2])
        items = self.ratings.indices[span].copy()
        return History(items, self.ratings.data[span].copy(), public=True, times=self._times_of(row, items), row=row)

    def _times_of(self, row: int, items: np.ndarray) -> np.ndarray | None:
        if self.times is None:
            return None
        seconds = self.times[row : row + 1].toarray()[0, items]
        return np.where(seconds > 0, seconds, np.nan) if seconds.any() else None

    def to_stored(self) -> dict[str, Any]:
        """The values that ``core.storage.store`` saves."""
        stored = {"about": asdict(self.about), "items": self.items, "users": self.users, "ratings": self.ratings}
        for name, labels in (("tags", self.tags), ("genres", self.genres)):
            stored |= {name: labels.matrix, f"{name}_names": labels.names}
        for name, matrix in (("times", self.times), ("counts", self.counts)):
            if matrix is not None:
                stored[name] = matrix.data
        if self.taggings is not None:
            stored["taggings"] = self.taggings
        return stored

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        about: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in stored["about"].items()}
        tags, genres = (Labels(stored[f"{name}_names"], stored[name]) for name in ("tags", "genres"))
        ratings = stored["ratings"]
        optional: dict[str, Any] = {
            name: laid_out_like(ratings, stored[name]) for name in ("times", "counts") if name in stored
        }
        optional["taggings"] = stored.get("taggings")
        return cls(About(**about), stored["items"], stored["users"], ratings, tags, genres, **optional)


def laid_out_like(matrix: csr_array, values: np.ndarray) -> csr_array:
    """Other values in the same cells. The two matrices share their indices."""
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)
