"""Other people's recommenders in an experiment: functions and precomputed lists."""

from collections.abc import Iterable, Mapping

import numpy as np

from core.errors import TasteWheelError
from core.evaluate.protocol import Protocol
from core.evaluate.settings import ExperimentSettings
from core.evaluate.variants import Variant, source_of
from core.recommend.fitted.engine import Origin
from core.recommend.methods.method import Method
from core.recommend.methods.precomputed import Precomputed
from core.recommend.methods.registry import METHODS
from core.recommend.methods.scorer import Recommender, Scorer


def own_methods(settings: ExperimentSettings, recommenders: Mapping[str, Recommender]) -> dict[str, Method]:
    methods: list[Method] = [Scorer(name=name, label=name, recommender=fit) for name, fit in recommenders.items()]
    methods += map(Precomputed.named, settings.lists)
    by_name: dict[str, Method] = {}
    for method in methods:
        name = method.name.lower()
        if name in METHODS and METHODS[name].built_in:
            raise TasteWheelError(f"{name!r} is the name of a built-in method. Give your recommender another.")
        if name in by_name:
            raise TasteWheelError(f"Two of your recommenders are called {name!r}.")
        by_name[name] = method
    return by_name


def check_lists(variants: Iterable[Variant], protocol: Protocol) -> list[str]:
    """Refuse precomputed lists that must have seen the ratings that judge them, and say what the others lack."""
    files: dict[Precomputed, None] = {}
    for variant in variants:
        for choice in variant.choices:
            source = source_of(choice)
            if isinstance(source, Precomputed):
                files[source] = None
                if len(variant.choices) > 1:
                    raise TasteWheelError(
                        f"Cannot tune over the lists of {source.label}, which were made from all the training ratings."
                    )
    return [note for method in files for note in _check(method, protocol)]


def _check(method: Precomputed, protocol: Protocol) -> list[str]:
    settings = protocol.settings
    by_fold, report = method.read(Origin.of(protocol.catalogue))
    if None in by_fold and len(settings.tested_folds) > 1:
        raise TasteWheelError(
            f"The lists of {method.label} come from one training set, so they cannot be tested on {settings.protocol}. "
            "Give the file a column called fold, or test on one split, as with --first-folds 1."
        )
    without = seen = 0
    for fold in settings.tested_folds:
        lists = by_fold.get(fold, by_fold.get(None))
        if lists is None:
            raise TasteWheelError(f"The lists of {method.label} have no rows for fold {fold + 1}.")
        parts = protocol.parts(fold).fold
        users = parts.users(settings.sample, settings.seed)
        without += int(np.count_nonzero(np.diff(lists.indptr)[users] == 0))
        seen += (lists[users] * parts.train[users]).nnz
    report.add(without, "missing list", f"{method.label} scores 0 for {{}}.")
    report.add(seen, "item", f"Passed over {{}} in the lists of {method.label} that the user has in the training data.")
    return report
