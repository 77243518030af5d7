"""Another program's lists, as a method: a table of ``user``, ``item`` and ``rank``, and perhaps ``fold``."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from core.catalogue.headings import HEADINGS
from core.catalogue.report import Report
from core.errors import TasteWheelError
from core.recommend.fitted.engine import Engine, Origin
from core.recommend.methods.method import Method, Wording
from core.recommend.ranking.batch import Batch, Ranking
from core.recommend.ranking.best import best_of
from core.tables.cells import locate
from core.tables.read import read_table
from core.tables.table import Table

_COLUMNS = {
    "user": HEADINGS["user"],
    "item": HEADINGS["item"],
    "rank": ("rank", "position"),
    "score": ("score", "prediction"),
    "fold": ("fold",),
}


class Lists(NamedTuple):
    by_fold: dict[int | None, csr_array]
    """Users x films, with 1 / the film's place in the list. Folds count from 0, and a file without any has None."""
    report: Report


class Precomputed(Method):
    """Seen films are dropped from a list, steering only filters it, and someone who is not in the file gets none."""

    file: str

    uses_aspects = False
    wording = Wording(
        unranked="it is not in this person's list in the file",
        unexplained="Its score is one over its place in the file's list: {score:.4g}",
    )

    @classmethod
    def named(cls, pair: str) -> Self:
        """From NAME=FILE."""
        name, _, file = (part.strip() for part in pair.partition("="))
        if not file or not re.fullmatch("[a-z0-9][a-z0-9_-]*", name.lower()):
            advice = "write NAME=FILE, such as als=lists.csv, with only letters, digits and hyphens in the name"
            raise TasteWheelError(f"Cannot use {pair!r:.60} for lists: {advice}.")
        path = Path(file).expanduser().resolve()
        if not path.is_file():
            raise TasteWheelError(f"There is no file {path} with the lists of {name!r:.40}.")
        return cls(name=name.lower(), label=name, file=str(path))

    @property
    def built_in(self) -> bool:
        return False

    def fit(self, engine: Engine) -> csr_array:
        by_fold = self.read(engine.origin).by_fold
        return by_fold.get(engine.origin.fold, by_fold[next(iter(by_fold))])

    def rank(self, batch: Batch, n: int) -> Ranking:
        if batch.rows is None:
            return Ranking(*best_of(batch, np.zeros(batch.histories.shape, np.float32), n))
        return Ranking(*best_of(batch, self.fitted(batch.engine)[batch.rows].toarray(), n))

    def read(self, origin: Origin) -> Lists:
        table = read_table(Path(self.file), _COLUMNS, ["user", "item"])
        if not len(table):
            raise TasteWheelError(f"{table.name} has a header but no rows.")
        report = Report()
        users = _places(table, "user", origin.user_ids.tolist(), report)
        items = _places(table, "item", origin.item_ids, report)
        order = np.argsort(_ranks(table), kind="stable")
        order = order[(users[order] >= 0) & (items[order] >= 0)]
        shape = len(origin.user_ids), len(origin.item_ids)
        if "fold" not in table:
            return Lists({None: _by_place(users[order], items[order], shape)}, report)
        folds = _filled(table, "fold")
        if (bad := (folds < 1) | (folds % 1 > 0)).any():
            raise table.fault(int(bad.argmax()), "fold", "is not the number of a fold, which counts from 1")
        parts = {int(fold) - 1: order[folds[order] == fold] for fold in np.unique(folds)}
        return Lists({fold: _by_place(users[rows], items[rows], shape) for fold, rows in parts.items()}, report)


def _places(table: Table, column: str, ids: Sequence[Any], report: Report) -> np.ndarray:
    cells = table.ids(column)
    places = cells.spread(locate(cells.values, ids), np.int32)
    if (places < 0).all():
        raise table.fault(0, column, f"is not one of the data set's {column} ids, and nor is any other")
    report.add(np.count_nonzero(places < 0), "row", f"Dropped {{}} of {table.name} whose {column} is unknown.")
    return places


def _ranks(table: Table) -> np.ndarray:
    """Lower is better. Without ranks or scores, the file's order counts."""
    if "rank" in table:
        return _filled(table, "rank")
    return -_filled(table, "score") if "score" in table else np.arange(len(table))


def _filled(table: Table, column: str) -> np.ndarray:
    values = table.numbers(column)
    if np.isnan(values).any():
        raise table.fault(int(np.isnan(values).argmax()), column, "is not a number")
    return values


def _by_place(users: np.ndarray, items: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """From rows in order of rank. A film that a list repeats keeps its first place."""
    first = np.sort(np.unique(np.ravel_multi_index((users, items), shape), return_index=True)[1])
    rows = first[np.argsort(users[first], kind="stable")]
    places = np.arange(len(rows)) - np.searchsorted(users[rows], users[rows]) + 1
    return csr_array(((1 / places).astype(np.float32), (users[rows], items[rows])), shape=shape)
