"""One job of an experiment: fit on a training fold, then list and measure. It may run on another machine."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from threading import Lock
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse

from core.errors import TasteWheelError
from core.evaluate.folds import split
from core.evaluate.metrics import METRICS, Judge
from core.evaluate.settings import ExperimentSettings
from core.progress import Progress, silent
from core.recommend.batch import Batch
from core.recommend.crowd import in_batches
from core.recommend.engine import Engine
from core.recommend.methods import rank
from core.recommend.settings import MethodSettings
from core.store import code_of

Recommender = Callable[[csr_array], Callable[[csr_array], np.ndarray]]
"""Someone's own method. It takes the training ratings (users x films) and returns a function from histories
(people x films) to scores of the same shape. The unseen films with the highest scores are listed; -inf is never."""

Variant = MethodSettings | str
"""A built-in method, or the name of a ``Recommender``."""


class Outcome(NamedTuple):
    """One variant on one fold."""

    users: np.ndarray
    values: np.ndarray
    """Users x ``METRICS``."""
    coverage: float
    """The share of the data set's rated films that are in any list."""


def current_code() -> list[str]:
    return code_of("recommend/*.py", "evaluate/*.py")


@dataclass(frozen=True)
class Trial:
    ratings: csr_array
    aspects: csr_array
    binary: bool
    settings: ExperimentSettings
    recommenders: Mapping[str, Recommender]
    code: list[str]

    def run(self, fold: int, variants: Sequence[Variant], progress: Progress = silent) -> dict[Variant, Outcome]:
        """All variants share one engine, and each batch of people its scores and aspect models."""
        if self.code != current_code():
            raise TasteWheelError("A worker runs other code than this TasteWheel. Install the same version on all.")
        settings, n = self.settings, self.settings.n
        parts = split(self.ratings, fold, settings.folds, settings.seed)
        users = parts.users(settings.sample, settings.seed)
        engine, histories = Engine(parts.train, progress=progress, seed=settings.seed), parts.train[users]
        rated = np.bincount(self.ratings.indices, minlength=engine.size) > 0
        own = {name: self._lister(name, parts.train, rated) for name in variants if isinstance(name, str)}

        def list_all(batch: Batch) -> list[np.ndarray]:
            return [own[each](batch) if isinstance(each, str) else rank(batch, each, n).items for each in variants]

        batches = in_batches(engine, histories, self.aspects, list_all, progress)
        lists = [np.concatenate(items) for items in zip(*batches, strict=True)]
        values = np.empty((len(variants), len(users), len(METRICS)), np.float32)
        step = max(1, 20_000 // n)
        for rows in (slice(start, start + step) for start in range(0, len(users), step)):
            judge = Judge.of(
                Batch.plain(engine, histories[rows], self.aspects), n, parts.test[users[rows]], self.binary
            )
            for items, out in zip(lists, values, strict=True):
                out[rows] = np.column_stack(list(judge(items[rows]).values()))
        return {
            variant: Outcome(users, measured, float(len(np.unique(items[items >= 0])) / rated.sum()))
            for variant, items, measured in zip(variants, lists, values, strict=True)
        }

    def _lister(self, name: str, train: csr_array, rated: np.ndarray) -> Callable[[Batch], np.ndarray]:
        """Someone's own code gets copies, and is called by one thread at a time."""
        score, lock, n = self.recommenders[name](train.copy()), Lock(), self.settings.n
        if not callable(score):
            raise TasteWheelError(f"The recommender {name!r} must return a function from histories to scores.")

        def lists(batch: Batch) -> np.ndarray:
            with lock:
                given = score(batch.histories.copy())
                scores = np.array(given.toarray() if issparse(given) else given, np.float64)  # type: ignore[attr-defined]
            if scores.shape != batch.histories.shape:
                shapes = f"{scores.shape} for histories of shape {batch.histories.shape}"
                raise TasteWheelError(f"The recommender {name!r} gave scores of shape {shapes}.")
            if np.isnan(scores).any():
                raise TasteWheelError(f"The recommender {name!r} gave NaN. Give -inf to films that it cannot score.")
            scores[~(batch.unseen & rated)] = -np.inf
            best = np.argsort(-scores, axis=1, kind="stable")[:, :n]
            items = np.where(np.take_along_axis(scores, best, axis=1) > -np.inf, best, -1).astype(np.int32)
            return np.pad(items, ((0, 0), (0, n - items.shape[1])), constant_values=-1)

        return lists
