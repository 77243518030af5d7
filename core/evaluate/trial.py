"""One job of an experiment: tune and fit on a training fold, then list and measure. It may run on another machine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.errors import TasteWheelError
from core.evaluate.bench import Bench, Measured
from core.evaluate.controls import measure_controls
from core.evaluate.folds import Parts
from core.evaluate.metrics import gini
from core.evaluate.protocol import Protocol
from core.evaluate.tuning import tune
from core.evaluate.variants import Control, Variant
from core.progress import Progress
from core.recommend.methods.registry import METHODS
from core.recommend.ranking.batch import Batch
from core.storage.keys import code_of
from core.topics.settings import TopicSettings

TUNING = "Tuning"
"""The step that a job reports while it works on the inner split."""


class Outcome(NamedTuple):
    """One variant on one fold."""

    users: np.ndarray
    history_sizes: np.ndarray
    values: np.ndarray
    """Users x metrics."""
    coverage: float
    """The share of the data set's rated films that are in any list."""
    gini: float
    """How unequally the places in the lists are shared among those films."""
    choice: int
    """The place of what tuning chose among the variant's choices."""


def current_code() -> list[str]:
    modules = [type(method).__module__ for method in METHODS.values() if method.built_in]
    return [code_of(module) for module in (__name__, *modules)]


@dataclass(frozen=True)
class Trial:
    protocol: Protocol
    topics: TopicSettings
    code: list[str]

    def run(self, fold: int, variants: Sequence[Variant], progress: Progress) -> dict[Variant, Outcome]:
        """All variants share one engine."""
        if self.code != current_code():
            raise TasteWheelError("A worker runs other code than this TasteWheel. Install the same version on all.")
        parts = self.protocol.parts(fold)
        choices = self._choose(parts, fold, variants, progress)
        methods = [variant.choices[choice] for variant, choice in zip(variants, choices, strict=True)]
        bench = Bench(self.protocol, parts, self.topics, fold, progress)

        def measure(batch: Batch) -> Measured:
            if not bench.settings.uses_the_wheel:
                return bench.measure(batch, methods)
            controls = [variant.control or Control() for variant in variants]
            return measure_controls(bench, batch, list(zip(methods, controls, strict=True)))

        lists, values = (np.concatenate(each, axis=1) for each in zip(*bench.in_batches(measure), strict=True))
        sizes = np.diff(parts.training.ratings.indptr)[bench.users]
        rated = self.protocol.catalogue.popularity > 0
        outcomes = {}
        for variant, items, measured, choice in zip(variants, lists, values, choices, strict=True):
            places = np.bincount(items[items >= 0], minlength=len(rated))[rated]
            outcomes[variant] = Outcome(bench.users, sizes, measured, float(np.mean(places > 0)), gini(places), choice)
        return outcomes

    def _choose(self, parts: Parts, fold: int, variants: Sequence[Variant], progress: Progress) -> list[int]:
        """Only the training catalogue is passed on, so tuning cannot read the test."""
        groups = [variant.choices for variant in variants if len(variant.choices) > 1]
        if not groups:
            return [0] * len(variants)
        inner_parts = self.protocol.inner(parts.training)
        inner = Bench(self.protocol, inner_parts, self.topics, fold, lambda _, share: progress(TUNING, share))
        chosen = tune(inner, groups)
        return [chosen.get(variant.choices, 0) for variant in variants]
