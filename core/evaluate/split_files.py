"""Reading a researcher's own files of training and test ratings."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from core.catalogue.assemble import assemble
from core.catalogue.catalogue import About, Catalogue
from core.catalogue.interactions import interactions_of, read_interactions
from core.catalogue.ratings import Interactions, as_column
from core.catalogue.report import Report
from core.catalogue.source import Source
from core.catalogue.times import AmbiguousDatesError, as_seconds
from core.errors import TasteWheelError
from core.tables.cells import Column, locate
from core.tables.files import File
from core.tables.scales import without_scale


def read_split(
    catalogue: Catalogue, train: str, test: str, source: Source
) -> tuple[Catalogue, np.ndarray, tuple[str, ...]]:
    """The catalogue with these files' users and ratings, a mask of the test ratings, and what reading them changed.

    The files are read as the data set's own ratings would be, and on one scale.
    """
    report = Report()
    tables = [read_interactions(_file(name), source, False, report) for name in (train, test)]
    known, tested = (interactions_of(table, source, True, report) for table in tables)
    if ("count" in tables[0], "rating" in tables[0]) != ("count" in tables[1], "rating" in tables[1]):
        raise TasteWheelError(f"{tables[0].name} and {tables[1].name} must both have ratings, or counts, or neither.")
    about = About(tables[0].name, feedback=source.feedback or ("counts" if "count" in tables[0] else "ratings"))
    read = assemble(replace(about, report=tuple(report)), {"id": catalogue.ids}, _joined(known, tested))

    in_train, in_test = (_entries(read, rows) for rows in (known, tested))
    if both := np.count_nonzero(in_train & in_test):
        raise TasteWheelError(
            f"{tables[1].name} and {tables[0].name} share {both:,} of their pairs of a user and an item, "
            "so the test would not be unseen. Take those out of one of them."
        )
    fields = {name: getattr(read, name) for name in ("users", "ratings", "times", "counts")}
    own = replace(catalogue, about=replace(catalogue.about, feedback=read.about.feedback), **fields)
    return own, in_test, read.about.report


def _file(name: str | PathLike) -> File:
    path = Path(name).expanduser()
    if not path.is_file():
        raise TasteWheelError(f"There is no file {path}.")
    return File(path.name, path)


def _joined(first: Interactions, second: Interactions) -> Interactions:
    size = len(as_column(first.users).codes)

    def fault(row: int, cause: str) -> TasteWheelError:
        return first.fault(row, cause) if row < size else second.fault(row - size, cause)

    has_own_scale = first.heading is not None and without_scale(first.heading) != first.heading.strip()
    return replace(
        first,
        users=_end_to_end(as_column(first.users), as_column(second.users)),
        items=_end_to_end(as_column(first.items), as_column(second.items)),
        values=None if first.values is None else np.concatenate([first.values, np.asarray(second.values)]),
        scale=None if has_own_scale else first.scale,
        fault=fault,
        times=None if first.times is None else np.concatenate([_seconds(first), _seconds(second)]),
    )


def _end_to_end(first: Column, second: Column) -> Column:
    values = Column.of([*first.values, *second.values])
    return Column(values.values, values.codes[np.concatenate([first.codes, second.codes + len(first.values)])])


def _seconds(rows: Interactions) -> np.ndarray:
    if rows.times is None:
        return np.zeros(len(as_column(rows.users).codes), np.uint32)
    try:
        return as_seconds(rows.times)
    except AmbiguousDatesError:
        raise TasteWheelError("Day and month cannot be told apart in the split. Write dates as 2024-01-31.") from None


def _entries(catalogue: Catalogue, rows: Interactions) -> np.ndarray:
    """A mask of the catalogue's ratings that are among these rows."""
    users, items = as_column(rows.users), as_column(rows.items)
    cells = np.array(
        [
            users.spread(locate(users.values, catalogue.user_ids.to_pylist()), np.int32),
            items.spread(locate(items.values, catalogue.ids), np.int32),
        ]
    )
    cells = cells[:, (cells >= 0).all(axis=0)]
    named = csr_array((np.ones(cells.shape[1], np.bool_), tuple(cells)), shape=catalogue.ratings.shape)
    return named[catalogue.ratings.tocoo().coords]
