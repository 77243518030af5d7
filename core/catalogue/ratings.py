"""From rows of interactions to a users x films matrix with values in (0, 5]."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from core.catalogue.catalogue import Feedback
from core.catalogue.repeats import to_matrices
from core.catalogue.report import Report
from core.catalogue.times import AmbiguousDatesError, as_seconds
from core.errors import TasteWheelError
from core.tables.cells import MISSING, Column, as_ids, locate
from core.tables.scales import FEWEST_STARS, MOST_STARS, Scale, find_scale, without_scale


def _fault(row: int, cause: str) -> TasteWheelError:
    return TasteWheelError(f"The rating in row {row + 1} {cause}.")


@dataclass(frozen=True)
class Interactions:
    """Who saw what, row by row. ``values`` are ratings or counts, with NaN where one is missing."""

    users: Column | Sequence[Any] | np.ndarray
    items: Column | Sequence[Any] | np.ndarray
    values: Sequence[float] | np.ndarray | None = None
    scale: Scale | tuple[float, float] | None = None
    """The lowest and highest possible rating, if known."""
    fault: Callable[[int, str], TasteWheelError] = _fault
    """Makes the error for a row's value."""
    times: pa.ChunkedArray | Sequence[Any] | np.ndarray | None = None
    """When each happened, in any form that ``times.as_seconds`` reads."""
    heading: str | None = None
    """The heading of the values in a user's own table. It may state their scale, and the report then names it."""


def as_column(cells: Column | Sequence[Any] | np.ndarray) -> Column:
    if isinstance(cells, Column):
        return cells
    return Column.of(cells if isinstance(cells, np.ndarray) and cells.dtype.kind in "iu" else as_list(cells))


def as_list(cells: Any) -> list[Any]:
    """Python's own values in their order, whatever holds them and however it is indexed. A missing one is None."""
    if isinstance(cells, pa.Array | pa.ChunkedArray):
        cells = cells.to_pylist()
    elif hasattr(cells, "notna"):  # a pandas Series, which has several kinds of missing value
        cells = cells.astype(object).where(cells.notna(), None)
    plain = cells.tolist() if hasattr(cells, "tolist") else cells
    return [None if isinstance(cell, float) and math.isnan(cell) else cell for cell in plain]


def rating_matrix(
    rows: Interactions, item_ids: Sequence[Any], feedback: Feedback, report: Report
) -> tuple[list[Any], csr_array, csr_array | None, Feedback]:
    """The users' ids, their ratings or counts, their times, and the kind of feedback that they turned out to be."""
    users, items = as_column(rows.users), as_column(rows.items)
    keep = np.ones(len(users.codes), bool)

    def drop(bad: np.ndarray, sentence: str) -> None:
        if bad.any():
            report.add(np.count_nonzero(bad & keep), "interaction", sentence)
            keep[bad] = False

    found = zip(items.values, locate(items.values, item_ids), strict=True)
    column = items.spread([-2 if item is None or item in MISSING else place for item, place in found], np.int32)
    anonymous = users.rows_with([user is None or user in MISSING for user in users.values])
    drop(anonymous | (column == -2), "Dropped {} with no user or no item.")
    if (unknown := keep & (column == -1)).any():
        example = f"{items.values[items.codes[unknown.argmax()]]!r:.40}"
        if np.array_equal(unknown, keep):
            raise TasteWheelError(f"No item of the ratings, such as {example}, is among the items' ids.")
        drop(unknown, f"Dropped {{}} with items that the catalogue lacks, such as {example}.")

    values = None if rows.values is None or feedback == "binary" else np.asarray(rows.values, np.float32)
    if values is None or np.isnan(values).all():
        values, feedback = np.ones(len(keep), np.float32), "counts" if feedback == "counts" else "binary"
    else:
        drop(np.isnan(values), f"Dropped {{}} with no {feedback.removesuffix('s')}.")
        if feedback == "counts":
            if (negative := keep & (values < 0)).any():
                raise rows.fault(int(negative.argmax()), "is negative")
            drop(values == 0, "Dropped {} whose count is 0, which is read as none.")
        elif _all_ones(rows, values, keep):
            feedback = "binary"
            report.append("Every rating is 1, so all interactions weigh the same.")
        else:
            values = _stars(rows, values if keep.all() else np.where(keep, values, np.nan), report)
            advice = "Give --rating-scale if it is a rating, or --feedback binary to keep them all."
            drop(np.isnan(values), f"Dropped {{}} whose rating is 0, which is read as none. {advice}")
    seconds = _seconds(rows, keep, report)
    if not keep.all():
        if not keep.any():
            raise TasteWheelError(f"No interaction is left. {' '.join(report)}")
        users, column, values = Column(users.values, users.codes[keep]), column[keep], values[keep]
        seconds = None if seconds is None else seconds[keep]

    known_users, row = _number_users(users, report)
    matrix, times = to_matrices((row, column), values, seconds, (len(known_users), len(item_ids)), feedback, report)
    return known_users, matrix, times, feedback


def _seconds(rows: Interactions, keep: np.ndarray, report: Report) -> np.ndarray | None:
    """Each row's time, or None if no row has one."""
    if rows.times is None:
        return None
    try:
        seconds = as_seconds(rows.times if isinstance(rows.times, pa.ChunkedArray) else pa.chunked_array([rows.times]))
    except AmbiguousDatesError:
        report.append("Left out the dates, in which day and month cannot be told apart. Write them as 2024-01-31.")
        return None
    if not np.any(seconds, where=keep):
        if rows.heading is not None:
            report.append("Found no time that could be read.")
        return None
    report.add(np.count_nonzero(keep & (seconds == 0)), "interaction", "Kept {} with no time that could be read.")
    return seconds


def _number_users(users: Column, report: Report) -> tuple[list[Any], np.ndarray]:
    """The sorted ids of the users who have rows, and each row's position among them."""
    active = np.zeros(len(users.values), bool)
    active[users.codes] = True
    ids = as_ids([user if has_rows else None for user, has_rows in zip(users.values, active.tolist(), strict=True)])
    positions = {user: position for position, user in enumerate(sorted(set(ids) - {None}))}
    alike = len(positions) - len({str(user).casefold() for user in positions})
    report.add(alike, "user id", "Kept {} apart from others that differ only in letter case.")
    return list(positions), users.spread([positions.get(user, -1) for user in ids], np.int32)


def quintiles(counts: csr_array) -> np.ndarray:
    """1 to 5 for each count, by the fifth of its user's counts in which it lies. Equal counts share their mean rank."""
    sizes = np.diff(counts.indptr)
    users = np.repeat(np.arange(len(sizes), dtype=np.int64), sizes)
    keys = users << 32 | counts.data.view(np.int32)  # positive floats sort as their bits do
    _, group, ties = np.unique(keys, return_inverse=True, return_counts=True)
    doubled_rank = (2 * np.cumsum(ties) - ties)[group] - 2 * counts.indptr[users].astype(np.int64)
    return (5 * doubled_rank // (2 * sizes[users]) + 1).astype(np.float32)


def _all_ones(rows: Interactions, values: np.ndarray, keep: np.ndarray) -> bool:
    """Whether the values only mark that something happened, and no scale was stated for them."""
    heading = (rows.heading or "").strip()
    return rows.scale is None and without_scale(heading) == heading and bool(np.all(values == 1, where=keep))


def _stars(rows: Interactions, values: np.ndarray, report: Report) -> np.ndarray:
    """The ratings out of 5, with NaN for a 0 that means "not rated"."""

    def refuse(bad: np.ndarray, cause: str) -> None:
        advice = " (--rating-scale, or --feedback counts for plays or clicks)" if "the scale" in cause else ""
        raise rows.fault(int(bad.argmax()), cause + advice)

    stated = Scale(*rows.scale) if isinstance(rows.scale, tuple | list) else rows.scale
    scale = find_scale(values, rows.heading or "", refuse, stated)
    if scale.high != MOST_STARS or scale.low <= 0:
        report.append(f"Read ratings {scale}, and turned them into 0.5 to 5 stars.")
    elif rows.heading is not None:
        report.append(f"Read ratings {scale}.")
    are_stars = scale.high == MOST_STARS and scale.low > 0 and not np.any(values < FEWEST_STARS)
    return values if are_stars else scale.stars(values)  # a copy of many millions is worth sparing
