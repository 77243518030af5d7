"""Columns of cells, and what their text means as ids and numbers. Each distinct value is looked at once."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "None", "\\N", "-"})
"""How programs and people write that an id or a number is unknown."""

_WHOLE = re.compile(r"(-?[0-9]{1,18})(?:[.,]00?)?|[1-9][0-9]{0,2}([,. '’\xa0\u202f])[0-9]{3}(?:\2[0-9]{3}){0,4}")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff]")
_NUMBER = {
    point: re.compile(
        rf"[-+]?(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{group} '’\xa0\u202f][0-9]{{3}})+)"
        rf"(?:[{point}][0-9]*)?(?<=[0-9{point}])(?:[eE][-+]?[0-9]+)?"
    )
    for point, group in (".,", ",.")
}


@dataclass(frozen=True)
class Column:
    """A column held as its values and, for each row, the position of its value among them."""

    values: list[Any]
    codes: np.ndarray

    @classmethod
    def of(cls, cells: Iterable[Any]) -> Self:
        positions: dict[Any, int] = {}
        plain = cells.tolist() if isinstance(cells, np.ndarray) else cells
        codes = np.fromiter((positions.setdefault(cell, len(positions)) for cell in plain), np.int32)
        return cls(list(positions), codes)

    def tolist(self) -> list[Any]:
        """The value of each row."""
        return [self.values[code] for code in self.codes.tolist()]

    def spread(self, results: Sequence[Any], dtype: Any) -> np.ndarray:
        """One result for each row, from one for each of ``values``."""
        return np.array(results, dtype)[self.codes]

    def rows_with(self, chosen: Sequence[bool]) -> np.ndarray:
        """A mask of the rows, from a mask of ``values``."""
        return self.spread(chosen, bool) if any(chosen) else np.zeros(len(self.codes), bool)


def tidy(text: str) -> str:
    """Trimmed text with composed accents and ordinary spaces, and no control codes that a terminal would obey."""
    if not text.isprintable():
        text = _CONTROLS.sub("", text).replace("\xa0", " ")
    return unicodedata.normalize("NFC", text).strip()


def whole_number(text: str) -> int | None:
    """The number in "7", "007", "7.0" or "7,000", or None."""
    if len(text) < 19 and text.isascii() and text.isdigit():
        return int(text)
    found = _WHOLE.fullmatch(text)
    return int(found[1] or text.replace(found[2], "")) if found else None


def number(text: str, point: str) -> float | None:
    """The finite number that ``text`` spells when ``point`` is the decimal mark, or None."""
    text = text.replace("−", "-")
    if not _NUMBER[point].fullmatch(text) or not re.match(r"[-+]?[.,]?[0-9]", text):
        return None
    value = float(re.sub(rf"[^-+0-9eE{point}]", "", text).replace(",", "."))
    return value if math.isfinite(value) else None


def as_ids(values: Sequence[Any]) -> list[Any]:
    """Ids as numbers if all of them are whole numbers that stay distinct ("007" and "7" do not), or else as text.

    A missing id is None.
    """
    if all(type(value) is int for value in values):
        return list(values)
    texts = [None if value is None or str(value) in MISSING else str(value) for value in values]
    numbers = {text: whole_number(text) for text in texts if text is not None}
    distinct = set(numbers.values())
    if None in distinct:
        return texts
    if len(distinct) < len(numbers):
        spellings = {text if text.isdigit() else str(value) for text, value in numbers.items()}
        if len(distinct) < len(spellings):
            return texts
    return [None if text is None else numbers[text] for text in texts]


def locate(wanted: Sequence[Any], ids: Sequence[Any]) -> list[int]:
    """The position of each wanted id among ``ids``, or -1. Where no id is spelt the same, "007" finds 7."""
    exact = {str(known): position for position, known in enumerate(ids)}
    found = [exact.get(str(value), -1) for value in wanted]
    if -1 not in found:
        return found
    loose = {value: position for text, position in exact.items() if (value := whole_number(text)) is not None}
    return [
        position if position >= 0 or (value := whole_number(str(cell))) is None else loose.get(value, -1)
        for position, cell in zip(found, wanted, strict=True)
    ]
