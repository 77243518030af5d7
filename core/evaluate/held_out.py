"""Held-out mode: one fold of the ratings is hidden from the models, the wheel and the intents."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from core.catalogue.catalogue import Catalogue, History
from core.catalogue.source import Source
from core.evaluate.folds import at_random, hold_out
from core.model import Model
from core.progress import Progress
from core.recommend.fitted.content import Content, describe
from core.recommend.fitted.engine import Engine, Origin
from core.recommend.methods.registry import DEFAULT, METHODS, find_method
from core.recommend.ranking.batch import Batch
from core.storage.saved_only import NotSavedError, SavedOnly
from core.storage.store import Store, Values
from core.topics.settings import TopicSettings

QUICK_RATINGS = 300_000
QUICK_CELLS = 10_000_000
"""Up to this many ratings, and users x films, fitting takes a second or two and needs no job."""


class HeldOut(NamedTuple):
    engine: Engine
    """Fitted on the training fold."""
    test: csr_array
    training: Catalogue

    def history(self, row: int) -> History:
        """The training ratings of the user in this row."""
        return self.training.history(self.training.user_ids[row].as_py())


def is_quick(model: Model) -> bool:
    ratings = model.catalogue.ratings
    return ratings.nnz <= QUICK_RATINGS and ratings.shape[0] * ratings.shape[1] <= QUICK_CELLS


def held_out(model: Model) -> HeldOut | None:
    """The model's one training fold, or None when a large catalogue's has not been saved by ``fit_held_out``."""
    try:
        return model.engine.once("held out", lambda: _open(model, Store if is_quick(model) else SavedOnly))
    except NotSavedError:
        return None


def fit_held_out(source: Source, settings: TopicSettings, progress: Progress) -> None:
    """A job that saves the training fold's models."""
    _open(Model(source, settings, progress), Store)


def _open(model: Model, kind: type[Store]) -> HeldOut:
    def split() -> Values:
        training, test = hold_out(model.catalogue, at_random(model.catalogue.ratings))
        return training.to_stored() | {"test": test}

    def content() -> Content:
        """The tags that users gave may have changed. Any others are the model's own."""
        if training.taggings is None:
            return model.engine.content
        return Content(**store.built_by(describe.__module__).part("content", lambda: describe(training)._asdict()))

    store = kind("").within(model.catalogue).built_by(hold_out.__module__)
    fold = store.part("fold", split)
    training = Catalogue.from_stored(fold)
    engine = Engine(training.ratings, store, model.progress, content=content, origin=Origin.of(training))
    _open_every_part(engine, model.topics.labels.matrix)
    model.topics_for(engine)
    return HeldOut(engine, fold["test"], training)


def _open_every_part(engine: Engine, aspects: csr_array) -> None:
    """Between them, the methods read every part. One seed of one user is enough for that."""
    history = engine.ratings[np.flatnonzero(np.diff(engine.ratings.indptr))[:1]]
    seed = csr_array((history.data[:1], history.indices[:1], history.indptr.clip(max=1)), shape=history.shape)
    batch = Batch(engine, history, seed, aspects)
    for method in [*METHODS.values(), find_method(DEFAULT, relevance="ib")]:
        method.rank(batch, 1)
