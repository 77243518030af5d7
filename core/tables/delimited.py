"""Delimited text: finding its separator and header, and splitting it into records."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, product

from core.errors import TasteWheelError
from core.tables.scales import without_scale

Aliases = Mapping[str, Sequence[str]]
"""For each column that a reader wants, the headings that it may have, the likeliest first."""

SEPARATORS = ("::", "\t", ";", ",", "|")
UNSEPARATED = "\x1f"
MAX_PREAMBLE = 100
MAX_CELL = 2**22
csv.field_size_limit(MAX_CELL)


@dataclass(frozen=True)
class Shape:
    """How a file is laid out."""

    separator: str
    skipped: int
    """The number of lines above the first row of data."""
    header: list[str]
    """Every heading as written. They are blank when the file has no header."""
    places: dict[str, int]
    """The position of each wanted column that is there."""


class MissingColumnError(TasteWheelError):
    """A table lacks the required ``column``."""

    column: str
    header: list[str]
    """The line that is most like a header."""


@lru_cache(1024)
def heading_key(heading: str) -> str:
    """A heading without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", heading.casefold())


def place_columns(header: Sequence[str], columns: Aliases) -> dict[str, int]:
    """The position of each wanted column in a header. A heading serves only the first column that asks for it.

    The heading of the column "rating" may end in a scale, as "Rating (1-5)" does.
    """
    keys = [heading_key(heading) for heading in header]
    places: dict[str, int] = {}
    for column, aliases in columns.items():
        spellings = [keys]
        if column == "rating":
            spellings.append([heading_key(without_scale(heading)) for heading in header])
        for key, spelt in product(_keys_of(column, aliases), spellings):
            if key in spelt and spelt.index(key) not in places.values():
                places[column] = spelt.index(key)
                break
    return places


def _keys_of(column: str, aliases: Sequence[str]) -> list[str]:
    return [key for key in map(heading_key, aliases or [column]) if key]


def lacking(name: str, header: Sequence[str], columns: Aliases, required: Sequence[str]) -> TasteWheelError:
    """The error for a header that lacks a required column."""
    column = next((column for column in required if column not in place_columns(header, columns)), next(iter(columns)))
    usual = " or ".join(repr(alias) for alias in (columns[column] or [column])[:3])
    found = ", ".join(f"{heading.strip()!r:.30}" for heading in header[:12])
    error = MissingColumnError(f"{name} has no {column} column (headed {usual}). Its header seems to be {found}.")
    error.column = column
    error.header = [heading.strip() for heading in header]
    return error


def records(text: str, separator: str, name: str, skipped: int = 0) -> Iterator[tuple[int, int, list[str]]]:
    """Each record's first and last line number and its cells. Quotes that do not wrap a cell are plain text."""
    has_quoting = separator != "::"
    if not has_quoting:
        text, separator = text.replace("::", UNSEPARATED), UNSEPARATED
    stream = io.StringIO(text, newline=None)
    for _ in range(skipped):
        stream.readline()
    last = skipped
    scanned = 0  # a stray quote was followed to this line in vain, and following more to it would be quadratic
    while line := stream.readline():
        first = last = last + 1
        cells = None
        if has_quoting and '"' in line:
            resume = stream.tell()
            lines = chain([line], iter(stream.readline, "") if first >= scanned else ())
            reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
            try:
                cells = next(reader)
                if separator not in ",;" and any("\n" in cell and separator in cell for cell in cells):
                    raise csv.Error("Two stray quotes have swallowed the rows between them.")
                last += reader.line_num - 1
            except csv.Error:
                scanned = max(scanned, first + reader.line_num - 1)
                stream.seek(resume)
                cells = _split_loosely(line, separator, f"{name}, line {first}")
        yield first, last, cells or line.rstrip("\n").split(separator)


def _split_loosely(line: str, separator: str, where: str) -> list[str]:
    """The cells of a line that breaks the rules of quoting, such as ``"Heat" , 1995`` or ``"Crocodile" Dundee``."""
    if separator in ",;" and line.count('"') % 2:
        hint = "" if line.endswith("\n") else " The file seems to have been cut off."
        raise TasteWheelError(f"{where}: a quotation mark is never closed.{hint}")
    mark = re.escape(separator)
    cells = re.findall(rf' *"((?:[^"]|"")*+)" *{mark}|([^{mark}]*){mark}', line.rstrip("\n") + separator)
    return [quoted.replace('""', '"') or plain for quoted, plain in cells]


def find_shape(text: str, name: str, columns: Aliases, required: Sequence[str], order: Sequence[str]) -> Shape:
    """The separator and the line near the top that name the most wanted columns.

    Without such a line, and given the columns' usual ``order``, data starts at the first line that opens with a number.
    """
    declared = re.match(r'"?sep=([^"\r\n])', text, re.IGNORECASE)
    lines = [
        (separator, last, cells)
        for separator in ([declared[1]] if declared else SEPARATORS)
        for last, cells in _top(text, separator)
    ]
    if not lines:
        raise TasteWheelError(f"{name} is empty.")
    wanted = {key for column, aliases in columns.items() for key in _keys_of(column, aliases)}

    def places_in(cells: list[str]) -> dict[str, int]:
        """Most lines hold no heading at all, which is quicker to see than to try every alias."""
        has_heading = any(heading_key(text) in wanted for cell in cells for text in {cell, without_scale(cell)})
        return place_columns(cells, columns) if has_heading else {}

    shapes = [Shape(separator, last, cells, places_in(cells)) for separator, last, cells in lines]
    headed = [shape for shape in shapes if shape.places and all(column in shape.places for column in required)]
    if headed:
        best = max(headed, key=lambda shape: (len(shape.places), len(shape.header), -shape.skipped))
        keys = [heading_key(heading) for heading in best.header]
        for place in best.places.values():
            if keys.count(keys[place]) > 1:
                raise TasteWheelError(f"{name}, line {best.skipped}: two columns are headed {best.header[place]!r}.")
        return best if len(best.header) > 1 else Shape(UNSEPARATED, best.skipped, best.header, best.places)
    numbered = [shape for shape in shapes if len(shape.header) >= max(2, len(required)) and _is_numbered(shape.header)]
    if order and numbered:
        best = min(numbered, key=lambda shape: shape.skipped)
        places = {column: place for place, column in enumerate(order[: len(best.header)]) if column}
        return Shape(best.separator, best.skipped - 1, [""] * len(best.header), places)
    nearest = max(shapes, key=lambda shape: (len(shape.places), min(len(shape.header), 2), -shape.skipped))
    raise lacking(name, nearest.header, columns, required)


def _top(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The records near the top that are not empty, as far as this separator can read them."""
    with suppress(TasteWheelError):
        for _, last, cells in islice(records(text[: 2**17], separator, ""), MAX_PREAMBLE):
            if any(cell.strip() for cell in cells):
                yield last, cells


def _is_numbered(cells: list[str]) -> bool:
    return cells[0].strip().isdigit()
