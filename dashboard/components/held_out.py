"""Compare's held-out mode: one fold of the ratings is hidden from the models, the wheel and the intents."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from scipy.sparse import csr_array

from core.catalogue.catalogue import History
from core.catalogue.source import Source
from core.evaluate.folds import split
from core.model import Model
from core.progress import Progress
from core.recommend.batch import Batch
from core.recommend.engine import Engine
from core.recommend.methods import rank
from core.recommend.settings import MethodSettings
from core.store import Store, Values, code_of
from core.topics.settings import TopicSettings
from dashboard.person import Person
from dashboard.visit import Visit

QUICK_RATINGS, QUICK_CELLS = 300_000, 10_000_000
"""Up to this many ratings, and users x films, fitting takes a second or two and needs no job."""

_FITTING = (
    MethodSettings(method="ia-ib-w"),
    MethodSettings(method="ia-ib-wb", relevance="ib"),
    MethodSettings(method="balanced"),
)
"""Between them, these read every part of an engine."""


class HeldOut(NamedTuple):
    engine: Engine
    """Fitted on the training fold."""
    test: csr_array


_opened: WeakKeyDictionary[Model, HeldOut] = WeakKeyDictionary()


class _NotSavedError(Exception):
    pass


class _SavedOnly(Store):
    """Opens parts, and never builds one."""

    def part(self, name: str, build: Callable[[], Values]) -> Values:
        if (values := self.saved(name)) is None:
            raise _NotSavedError
        return values


def is_quick(model: Model) -> bool:
    ratings = model.catalogue.ratings
    return ratings.nnz <= QUICK_RATINGS and ratings.shape[0] * ratings.shape[1] <= QUICK_CELLS


def held_out(model: Model) -> HeldOut | None:
    """The model's one training fold, or None when a large catalogue's has not been saved by ``fit_held_out``."""
    if model not in _opened:
        with suppress(_NotSavedError):
            _opened[model] = _open(model, Store if is_quick(model) else _SavedOnly)
    return _opened.get(model)


def fit_held_out(source: Source, settings: TopicSettings, progress: Progress) -> None:
    """A job that saves the training fold's models."""
    _open(Model(source, settings, progress), Store)


def _open(model: Model, kind: type[Store]) -> HeldOut:
    store = kind(model.engine.store.within("held out", code_of("evaluate/folds.py")).key)
    fold = store.part("fold", lambda: split(model.catalogue.ratings)._asdict())
    engine = Engine(fold["train"], store, model.progress)
    anyone = engine.ratings[[(engine.ratings.indptr > 0).argmax() - 1]]
    batch = Batch.plain(engine, anyone, model.topics.labels.matrix)
    for settings in _FITTING:
        rank(replace(batch, seeds=_first_of(anyone)), settings, 1)
    return HeldOut(engine, fold["test"])


def _first_of(row: csr_array) -> csr_array:
    return csr_array((row.data[:1], row.indices[:1], row.indptr.clip(max=1)), shape=row.shape)


@dataclass(kw_only=True)
class TrainingVisit(Visit):
    """A visit whose person has seen only their training ratings. Its wheel and its cards follow from that."""

    trained: Person
    engine: Engine
    test: csr_array
    """One row: the person's held-out ratings."""

    @property
    def person(self) -> Person:
        return self.trained


def training_visit(visit: Visit, fold: HeldOut) -> TrainingVisit:
    """The visit of one of the data set's users, without their held-out ratings."""
    assert visit.person.user is not None
    row = [visit.model.catalogue.user_row(visit.person.user)]
    train = fold.engine.ratings[row]
    person = replace(visit.person, history=History(train.indices, train.data, public=True))
    return TrainingVisit(
        visit.site, visit.model, visit.browser, visit.notices, trained=person, engine=fold.engine, test=fold.test[row]
    )
