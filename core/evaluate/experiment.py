"""Experiments. Each variant's outcome on each fold is saved, so a run resumes and later runs reuse it."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import closing
from copy import deepcopy
from functools import partial
from itertools import product
from math import ceil
from typing import Any

from joblib import Parallel, delayed

from core import __version__
from core.evaluate.cluster import workers_at
from core.evaluate.metrics import METRICS, extra_metrics
from core.evaluate.own import check_lists, own_methods
from core.evaluate.protocol import Protocol
from core.evaluate.results import Results
from core.evaluate.runs import Recorder, Run
from core.evaluate.settings import ExperimentSettings
from core.evaluate.tabulate import Tabulation
from core.evaluate.trial import TUNING, Outcome, Trial, current_code
from core.evaluate.variants import Plan, Variant
from core.model import Model
from core.progress import Progress, silent
from core.recommend.methods.scorer import Recommender
from core.settings import share_out
from core.storage.store import Store

Outcomes = dict[tuple[int, Variant], Outcome]

_DECIDE_OUTCOMES = {"aspects", "n", "split", "folds", "test_share", "latest", "sample", "seed", "reasons"}
_DECIDE_TUNING = {"tune", "at_least"}


def evaluate(
    model: Model,
    recommenders: Mapping[str, Recommender] | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Results:
    """Test built-in methods and one's own ``recommenders``, here or on a Dask ``scheduler``.

    ``settings`` are the fields of ``ExperimentSettings``.
    """
    (checked,) = share_out(settings, ExperimentSettings)
    return Experiment(model, checked, recommenders).run(scheduler, progress)


class Experiment:
    """Checked and ready to run. ``id`` names its record in ``core.evaluate.runs``; the same work has the same id."""

    def __init__(
        self, model: Model, settings: ExperimentSettings, recommenders: Mapping[str, Recommender] | None = None
    ) -> None:
        self._plan = Plan(settings, own_methods(settings, recommenders or {}))
        self._variants = list(dict.fromkeys([*self._plan.rows, *map(self._plan.baseline, self._plan.rows)]))
        protocol = Protocol.of(model, settings)
        self.settings = protocol.settings
        self._progress = model.progress
        self._trial = Trial(protocol, model.settings, current_code())
        reads_topics = self.settings.aspects == "topics" or settings.uses_the_wheel
        self.about = {
            "version": __version__,
            "data": model.catalogue.about.name,
            "fingerprint": model.fingerprint,
            "source": model.files_read,
            "topics": model.settings.model_dump(mode="json") if reads_topics else None,
            "settings": self.settings.model_dump(mode="json"),
            "recommenders": list(recommenders or ()),
            "notes": [*protocol.notes, *check_lists(self._variants, protocol)],
        }
        topics = (model.settings, model.topics.shares, model.themes.names) if reads_topics else None
        deciding = self.settings.model_dump(include=_DECIDE_OUTCOMES)
        self._store = Store("").within(protocol.catalogue, protocol.given, topics, deciding, self._trial.code)
        self.repeatable = all(variant.built_in for variant in self._variants)
        self.id = str(self._store.within(self.about).key)[:12] if self.repeatable else secrets.token_hex(6)

    def run(self, scheduler: str | None = None, progress: Progress | None = None) -> Results:
        """``progress`` gets the finished share of the whole experiment, from any thread."""
        recorder = Recorder(Run(self.id, self.about))

        def report(step: str, share: float | None) -> None:
            recorder.report(step, share)
            (progress or self._progress)(step, share)

        with recorder.running():
            settings = self.settings
            outcomes = self._outcomes(scheduler, report)
            by_variant = {each: [outcomes[fold, each] for fold in settings.tested_folds] for each in self._variants}
            metrics = (*METRICS, *extra_metrics(settings.uses_the_wheel, settings.reasons))
            table = Tabulation(self._plan, by_variant, metrics)
            results = Results(self.about, table.rows(), table.per_user(self._trial.protocol.catalogue.users["id"]))
            recorder.finish(results)
        return results

    def _outcomes(self, scheduler: str | None, progress: Progress) -> Outcomes:
        """The saved ones, and the others as their jobs end."""
        folds = self.settings.tested_folds
        wanted = list(product(folds, self._variants))
        outcomes = {key: kept for key in wanted if (kept := self._kept(*key)) is not None}

        def report_job(fold: int, size: int, part: str, share: float | None) -> None:
            step = f"{'Tuning inside' if part == TUNING else 'Testing'} fold {fold + 1} of {len(folds)}"
            progress(step, (len(outcomes) + size * self._share_of_job(part, share or 0)) / len(wanted))

        with workers_at(scheduler) as workers:
            if scheduler:
                progress("Testing on the cluster", len(outcomes) / len(wanted))
            calls = [
                delayed(_job)(self._trial, fold, todo, silent if scheduler else partial(report_job, fold, len(todo)))
                for fold, todo in self._jobs(outcomes, workers)
            ]
            with closing(Parallel(return_as="generator_unordered", batch_size=1)(calls)) as finished:
                for fold, found in finished:
                    for variant, outcome in found.items():
                        outcomes[fold, variant] = outcome
                        self._part(fold, variant).part("outcome", outcome._asdict)
                    progress(f"Finished fold {fold + 1} of {len(folds)}", len(outcomes) / len(wanted))
        return outcomes

    def _jobs(self, done: Outcomes, workers: int) -> Iterator[tuple[int, list[Variant]]]:
        """Each job fits its own engine, so a fold is divided only for workers that would be idle."""
        folds = self.settings.tested_folds
        for fold in folds:
            missing = [variant for variant in self._variants if (fold, variant) not in done]
            count = min(ceil(workers / len(folds)), len(missing))
            yield from ((fold, missing[job::count]) for job in range(count))

    def _share_of_job(self, part: str, share: float) -> float:
        """Tuning counts as the first half of a job. Of the rest only ranking counts, and fitting does not."""
        for_tuning = 0.5 if self.settings.tune else 0
        if part == TUNING:
            return share * for_tuning
        return for_tuning + (share * (1 - for_tuning) if part == "Ranking" else 0)

    def _part(self, fold: int, variant: Variant) -> Store:
        """Nothing is kept of someone's own recommender, because a change in what it calls could not be noticed."""
        tuning = self.settings.model_dump(include=_DECIDE_TUNING) if len(variant.choices) > 1 else None
        return self._store.within(fold, variant, tuning) if variant.built_in else Store()

    def _kept(self, fold: int, variant: Variant) -> Outcome | None:
        if (part := self._part(fold, variant).saved("outcome")) is None:
            return None
        return Outcome(**deepcopy(part))  # a mapped file stays open


def _job(trial: Trial, fold: int, todo: list[Variant], progress: Progress) -> tuple[int, dict[Variant, Outcome]]:
    return fold, trial.run(fold, todo, progress)
