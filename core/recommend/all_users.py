"""Lists for many people at once."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from core.compute.threads import serial_blas, spread
from core.progress import Progress, silent
from core.recommend.fitted.engine import Engine
from core.recommend.methods.method import Method
from core.recommend.ranking.batch import Batch

Result = TypeVar("Result")

_BATCH_CELLS = 4_000_000
_SPARSE_BATCH_PEOPLE = 1024


def in_batches(
    engine: Engine,
    rows: np.ndarray,
    aspects: csr_array,
    work: Callable[[Batch], Result],
    progress: Progress = silent,
    is_sparse: bool = False,
) -> list[Result]:
    """``work`` on consecutive batches of the users in these rows, on all cores and in bounded memory."""
    people = len(rows)
    step = _SPARSE_BATCH_PEOPLE if is_sparse else max(16, min(256, _BATCH_CELLS // (engine.size + aspects.nnz)))

    def run(start: int, stop: int) -> Result:
        return work(Batch.of_users(engine, rows[start:stop], aspects))

    def report_and_run(start: int) -> Result:
        progress("Ranking", start / people)
        return run(start, start + step)

    first = run(0, 1)  # alone, so that whatever it has to fit is fitted once and with every core
    with serial_blas():
        return [first, *spread(report_and_run, range(1, people, step))]


def rank_all(
    engine: Engine,
    people: int,
    aspects: csr_array,
    method: Method,
    n: int,
    progress: Progress = silent,
) -> tuple[np.ndarray, np.ndarray]:
    """The listed items and scores of the engine's first ``people`` users, each people x n; -1 pads a short list."""

    def lists(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        ranking = method.rank(batch, n)
        return ranking.items, ranking.scores

    batches = in_batches(engine, np.arange(people), aspects, lists, progress, method.is_sparse)
    items, scores = zip(*batches, strict=True)
    return np.concatenate(items), np.concatenate(scores)
