"""The protocols by which lists are judged. Each has a validation form that never reads what its test form holds out."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from core.catalogue.catalogue import History
from core.evaluate.reasons import leaves_without
from core.model import Model, load
from core.profile.settings import ProfileSettings
from core.recommend.fitted.calibration import RELEVANT
from core.recommend.listing import make_list
from core.recommend.methods.method import Method
from core.recommend.recommendation import Recommendation
from core.recommend.settings import ListSettings
from core.recommend.steering import Steered, Steering

LENGTH = 10
DISLIKED = 2.5
BEST_KNOWN = 0.05

_DISCOUNTS = 1 / np.log2(np.arange(LENGTH) + 2)


@dataclass(frozen=True)
class Trial:
    model: Model
    """Its themes and its engine know only the training ratings."""
    histories: csr_array
    held_out: csr_array
    listable: np.ndarray
    """A mask of films."""
    sample: int | None = None

    @classmethod
    def random_fifth(cls, model: Model, validation: int = 0) -> Self:
        """A random fifth of the ratings is held out. Validation split 1, 2, ... holds out a fifth of the rest."""
        train, test = split(model.catalogue.ratings, 0)
        if validation:
            train, test = split(train, validation)
        return cls(_trained(model, train), train, test, np.ones(model.catalogue.size, np.bool_))

    @classmethod
    def later_films(cls, model: Model, after: int, until: int = 9999) -> Self:
        """Every rating of the films after a year is removed, and those films are ranked from content alone."""
        ratings, years = model.catalogue.ratings, model.catalogue.years
        train, later = _of_films(ratings, ~(years > after)), (years > after) & (years <= until)
        return cls(_trained(model, train), train, _of_films(ratings, later), later)

    @classmethod
    def new_and_old(cls, model: Model, after: int, until: int = 9999, validation: bool = False) -> Self:
        """Strangers with recent histories get one list of rated and unrated films.

        They are every second user of whose films a quarter came after the year. The engine has no rating of theirs, and
        no rating of those films.
        """
        years = model.catalogue.years
        known = split(model.catalogue.ratings, 0)[0] if validation else model.catalogue.ratings
        known = _of_films(known, ~(years > until))
        recent = np.flatnonzero(known.sign() @ (years > after) > np.diff(known.indptr) / 4)[::2]
        others = np.setdiff1d(np.arange(known.shape[0]), recent)
        train = _of_films(known[others], ~(years > after))
        return cls(_trained(model, train), *split(known[recent], int(validation)), ~(years > until))

    @cached_property
    def people(self) -> list[tuple[Steered, np.ndarray]]:
        """Those with a history and a liked held-out film, each with their held-out rating of every film, or 0."""
        rows = np.flatnonzero(((self.held_out >= RELEVANT).sum(axis=1) > 0) & (np.diff(self.histories.indptr) > 0))
        rows = np.sort(np.random.default_rng(0).permutation(rows)[: self.sample])
        histories = (self.histories[[row]] for row in rows)
        steered = (self.steer(History(own.indices, own.data)) for own in histories)
        return [(each, self.held_out[[row]].toarray()[0]) for each, row in zip(steered, rows, strict=True)]

    def steer(self, history: History, hidden: tuple[int, ...] = ()) -> Steered:
        steering = Steering(browsing=True, hidden=hidden + self._unlistable)
        return self.model.steer(history, steering, ListSettings(), ProfileSettings())

    @cached_property
    def _unlistable(self) -> tuple[int, ...]:
        return tuple(np.flatnonzero(~self.listable).tolist())

    def lists(self, method: Method, people: list[Steered] | None = None) -> list[list[Recommendation]]:
        return [make_list(steered, method, LENGTH) for steered in people or [each for each, _ in self.people]]

    def figures(self, found: list[list[Recommendation]]) -> dict[str, float]:
        """Binary nDCG@10; the shares of listed films outside the best known and unrated; disliked films for a hit."""
        lists = [[film.item for film in films] for films in found]
        given = np.concatenate([ratings[items] for (_, ratings), items in zip(self.people, lists, strict=True)])
        viewers = self.model.catalogue.popularity
        famous = np.sort(viewers)[-round(BEST_KNOWN * len(viewers))]
        listed = viewers[np.concatenate(lists).astype(int)]
        hits, disliked = int(np.sum(given >= RELEVANT)), int(np.sum((given > 0) & (given <= DISLIKED)))
        gains = [ndcg(items, ratings) for (_, ratings), items in zip(self.people, lists, strict=True)]
        return {
            "ndcg": float(np.mean(gains)),
            "outside": float(np.mean(listed < famous)),
            "disliked": disliked / max(1, hits),
            "unrated": float(np.mean(listed == 0)),
            "median viewers": float(np.median(listed)),
        }

    def reason_figures(self, method: Method, lists: list[list[Recommendation]]) -> dict[str, float]:
        """How often the top film leaves the list without its reasons, and the share of reasons that are its kin."""

        def relist(history: History, hidden: tuple[int, ...]) -> list[Recommendation]:
            return make_list(self.steer(history, hidden), method, LENGTH)

        tops = ((steered.history, films[0]) for (steered, _), films in zip(self.people, lists, strict=True) if films)
        verdicts = (leaves_without(top.item, top.reasons, history, relist) for history, top in tops)
        left = [verdict for verdict in verdicts if verdict is not None]
        kin = [bool(shared.themes or shared.directors) for films in lists for film in films for shared in film.shared]
        return {"leaves": float(np.mean(left)) if left else np.nan, "kin": float(np.mean(kin)) if kin else np.nan}


def ndcg(items: list[int], ratings: np.ndarray) -> float:
    """Binary gain."""
    ideal = _DISCOUNTS[: np.count_nonzero(ratings >= RELEVANT)].sum()
    return float(_DISCOUNTS[: len(items)] @ (ratings[items] >= RELEVANT) / ideal)


def open_sets(shared: Path) -> tuple[Model, Model, Model]:
    """ml-latest-small with TMDb's content, the same with votes too, and ML-1M with the content."""
    content, dump = shared / "data/tmdb/movies.jsonl.gz", shared / "data/tmdb-dump/TMDB_all_movies.csv.gz"
    small, ml1m = shared / "data/ml-latest-small", shared / "data/ml-1m"
    return load(small, content), load(small, dump), load(ml1m, content)


def _trained(model: Model, ratings: csr_array) -> Model:
    return Model(replace(model.catalogue, ratings=ratings, times=None, counts=None), model.settings)


def split(ratings: csr_array, seed: int) -> tuple[csr_array, csr_array]:
    """The training ratings, and a random fifth that is held out."""
    held_out = np.random.default_rng(seed).random(ratings.nnz) < 0.2
    return _kept(ratings, ~held_out), _kept(ratings, held_out)


def _of_films(ratings: csr_array, films: np.ndarray) -> csr_array:
    return _kept(ratings, films[ratings.indices])


def _kept(ratings: csr_array, entries: np.ndarray) -> csr_array:
    kept = csr_array((ratings.data * entries, ratings.indices, ratings.indptr), ratings.shape, copy=True)
    kept.eliminate_zeros()
    return kept
