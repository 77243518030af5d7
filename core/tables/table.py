"""A table that has been read: its cells as text, ids or numbers, and errors that say where a bad one is."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from core.errors import TasteWheelError
from core.tables.cells import MISSING, Column, number


@dataclass(frozen=True)
class Table:
    """The wanted columns of a file, as trimmed text. Rows in which they are all blank are left out."""

    name: str
    columns: dict[str, Column]
    headings: dict[str, str]
    """What the file calls each of ``columns``."""
    lines: Sequence[int] | np.ndarray
    """The line on which each row starts (its number, in Parquet)."""
    separator: str | None
    has_header: bool
    timestamps: pa.ChunkedArray | None = None
    """The cells of the wanted column called ``TIMESTAMP``, which is not among ``columns``."""
    header: Sequence[str] = ()
    """Every heading, wanted or not."""
    skipped: int = 0
    """The number of lines above the first row, the header's among them."""
    ends_short: bool = False
    """The last row alone lacks cells, and has no line end, as if the file had been cut off."""

    def __contains__(self, column: str) -> bool:
        return column in self.columns

    def __len__(self) -> int:
        return len(self.lines)

    def text(self, column: str) -> list[str]:
        """Each row's cell, or "" where it is blank or the file has no such column."""
        return self.columns[column].tolist() if column in self else [""] * len(self)

    def numbers(self, column: str, dtype: Any = np.float64, counts: bool = False) -> np.ndarray:
        """Each row's number, or NaN where it is missing or the file has no such column.

        Decimal commas and thousands marks are read if the column can be read in only one way. "1.234" is also taken
        as a decimal unless semicolons separate the cells. In a column of ``counts``, doubt means thousands.
        """
        if column not in self:
            return np.full(len(self), np.nan, dtype)
        cells = self.columns[column]
        readings = [[math.nan if text in MISSING else number(text, mark) for text in cells.values] for mark in ".,"]
        sound = [reading for reading in readings if None not in reading]
        options = [[value for value in pair if value is not None] for pair in zip(*sound or readings, strict=True)]
        self.refuse(column, [not values for values in options], "is not a number")
        doubtful = [
            text not in MISSING and values[0] != values[-1] and ("," in text or self.separator == ";" or not sound)
            for text, values in zip(cells.values, options, strict=True)
        ]
        if not counts:
            self.refuse(column, doubtful, "could be a decimal or thousands. Save the numbers without thousands marks")
        results = [max(values) if doubt else values[0] for values, doubt in zip(options, doubtful, strict=True)]
        self.refuse(column, [abs(value) > 1e18 for value in results], "is too large")
        return cells.spread(results, dtype)

    def ids(self, column: str) -> Column:
        """A column of ids, refused if a spreadsheet has rounded them."""
        cells = self.columns[column]
        rounded = ["E+" in text and bool(re.fullmatch(r"\d([.,]\d+)?E\+\d+", text)) for text in cells.values]
        self.refuse(column, rounded, "is an id that a spreadsheet has rounded. Export the column as text")
        return cells

    def refuse(self, column: str, bad: Sequence[bool], cause: str) -> None:
        """Raise an error for the first row that holds one of the column's ``bad`` values, if any is."""
        if any(bad):
            raise self.fault(int(self.columns[column].rows_with(bad).argmax()), column, cause)

    def keep(self, rows: np.ndarray) -> "Table":
        """The rows of this mask."""
        columns = {name: Column(column.values, column.codes[rows]) for name, column in self.columns.items()}
        timestamps = None if self.timestamps is None else self.timestamps.filter(pa.array(rows))
        return replace(self, columns=columns, lines=np.asarray(self.lines)[rows], timestamps=timestamps)

    def without(self, *names: str) -> "Table":
        """The table, less these columns. Their headings stay, as a sign that they were found."""
        return replace(self, columns={name: cells for name, cells in self.columns.items() if name not in names})

    def cut_off(self) -> TasteWheelError:
        """The error for a table that ``ends_short``."""
        advice = "Download it again or, if it is whole, end its last line with a line break."
        return TasteWheelError(f"{self.name} seems to have been cut off: its last row lacks cells. {advice}")

    def fault(self, row: int, column: str, cause: str) -> TasteWheelError:
        """An error that names the file, line, column and value. ``cause`` follows the value: "is not a year"."""
        cells = self.columns[column]
        where = f"{self.name}, {'line' if self.separator else 'row'} {self.lines[row]}"
        value = cells.values[cells.codes[row]]
        return TasteWheelError(f"{where}, column {self.headings[column]!r}: {value[:40]!r} {cause}.")
