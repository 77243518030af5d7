"""A model of the training data alone, and the test that its lists are judged by."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from core.catalogue.catalogue import Catalogue
from core.evaluate.folds import Parts
from core.evaluate.metrics import Judge
from core.evaluate.protocol import Protocol
from core.model import Model
from core.progress import Progress
from core.recommend.all_users import in_batches
from core.recommend.fitted.engine import Engine, Origin
from core.recommend.methods.method import Method
from core.recommend.ranking.batch import Batch
from core.topics.settings import TopicSettings

Result = TypeVar("Result")


class Measured(NamedTuple):
    items: np.ndarray
    """Lists x people x n; -1 pads."""
    values: np.ndarray
    """Lists x people x metrics."""


class TrainedModel(Model):
    """Its topics, content and engine come from a training catalogue. The engine saves nothing and has no stand-ins."""

    def __init__(self, training: Catalogue, settings: TopicSettings, progress: Progress, seed: int, fold: int) -> None:
        super().__init__(training, settings, progress)
        self._seed = seed
        self._fold = fold

    @cached_property
    def engine(self) -> Engine:
        origin = Origin.of(self.catalogue, self._fold)
        return Engine(self.catalogue.ratings, None, self.progress, self._seed, self._content, origin=origin)


class Bench:
    def __init__(self, protocol: Protocol, parts: Parts, topics: TopicSettings, fold: int, progress: Progress) -> None:
        self.settings = settings = protocol.settings
        self.model = TrainedModel(parts.training, topics, progress, settings.seed, fold)
        self.users = parts.fold.users(settings.sample, settings.seed)
        self.aspects = self.model.aspects(protocol.aspects).matrix
        self._listable = protocol.listable
        self._test = parts.test

    def in_batches(self, work: Callable[[Batch], Result]) -> list[Result]:
        return in_batches(self.model.engine, self.users, self.aspects, work, self.model.progress)

    def measure(self, batch: Batch, methods: Sequence[Method]) -> Measured:
        """The methods share the batch's scores and aspect models. Someone's own is kept from the removed films."""
        limited = batch if self._listable.all() else batch.among(self._listable)
        rankings = (method.rank(batch if method.built_in else limited, self.settings.n) for method in methods)
        return self.judge(batch, np.array([ranking.items for ranking in rankings]))

    def judge(self, batch: Batch, lists: np.ndarray) -> Measured:
        binary = self.model.catalogue.about.feedback == "binary"
        judge = Judge.of(batch, self.settings.n, self._test[batch.rows], binary)
        return Measured(lists, np.array([np.column_stack(list(judge(items).values())) for items in lists], np.float32))
