"""The one reader of tables: CSV, TSV, Parquet or a workbook, as programs write them and as people save them.

    table = read_table(File("mine.csv", uploaded), {"title": ("title", "name"), "year": ()}, required=["title"])
    table.text("title"), table.numbers("year"), table.lines

Large, regular UTF-8 files are streamed through Arrow. Everything else is read record by record, with the same result.
"""

import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pyarrow as pa

from core.errors import TasteWheelError
from core.tables.blocks import TIMESTAMP, read_blocks
from core.tables.cells import Column, tidy
from core.tables.delimited import Aliases, MissingColumnError, Shape, find_shape, lacking, place_columns, records
from core.tables.files import MAX_UNPACKED, TABLE_ADVICE, File, NotATableError, decode
from core.tables.table import Table
from core.tables.workbooks import is_workbook, read_sheets

HEAD_BYTES = 2**17
"""A file longer than this is worth streaming."""
MAX_ROWS = 2**28
_LINE_GROWTH = 1.5
"""Rows are counted from the first lines, whose ids may be this much shorter than the later ones."""
_ENOUGH_WHOLE_ROWS = 20
"""After this many rows with every cell, a short last one without a line end was not typed that way."""
_MARKUP = {
    "a web page": re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|(html|head|body|meta|div|table)\b)", re.I),
    "XML": re.compile(r"\s*<\?xml"),
    "rich text (RTF)": re.compile(r"\{\\rtf"),
}


def read_table(file: File | Path, columns: Aliases, required: Sequence[str] = (), order: Sequence[str] = ()) -> Table:
    """Read the wanted columns of a file. Uploaded bytes are passed as ``File(name, data)``.

    ``columns`` gives each one's possible headings, the likeliest first, or none if its name is its heading. Case,
    spaces and punctuation do not matter. ``order`` names the columns by position ("" to pass over one) for a file that
    may have no header. Of a workbook, the first sheet that has the required columns is read.
    """
    file = File(file.name, file) if isinstance(file, Path) else file
    head = checked_head(file)
    if head.startswith(b"PAR1"):
        return _read_parquet(file, columns, required)
    if is_workbook(file):
        return _read_workbook(file, columns, required, order)
    if len(head) == HEAD_BYTES and (table := _read_regular(file, head, columns, required, order)) is not None:
        return table
    return read_text(decode(file.read(), file.name), file.name, columns, required, order)


def checked_head(file: File) -> bytes:
    """The start of a table, unless its size or the length of its first lines shows that it is too large."""
    file.refuse_over(MAX_UNPACKED)
    with file.open() as stream:
        head = stream.read(HEAD_BYTES)
    if not head.startswith(b"PAR1") and head.count(b"\n") * file.size() > _LINE_GROWTH * MAX_ROWS * HEAD_BYTES:
        raise TasteWheelError(f"{file.name} has over {MAX_ROWS:,} rows.")
    return head


def read_text(text: str, name: str, columns: Aliases, required: Sequence[str] = (), order: Sequence[str] = ()) -> Table:
    """``read_table``, for text that has been decoded."""
    for what, opening in _MARKUP.items():
        if opening.match(text):
            raise NotATableError(f"{name} is {what}. {TABLE_ADVICE}")
    table = _read_records(text, name, find_shape(text, name, columns, required, order))
    if table.ends_short and len(table) > _ENOUGH_WHOLE_ROWS:
        raise table.cut_off()
    return table


def _read_workbook(file: File, columns: Aliases, required: Sequence[str], order: Sequence[str]) -> Table:
    errors = []
    for sheet in read_sheets(file):
        try:
            return read_table(sheet, columns, required, order)
        except MissingColumnError as error:
            errors.append(error)
    raise errors[0] if errors else TasteWheelError(f"{file.name} is empty.")


def _read_records(text: str, name: str, shape: Shape) -> Table:
    found: list[tuple[int, dict[str, int], array[int]]] = [(place, {}, array("i")) for place in shape.places.values()]
    lines = array("i")
    width = len(shape.header)
    short_lines = array("i")
    for line, _, cells in records(text, shape.separator, name, shape.skipped):
        if len(cells) != width:
            if any(cell.strip() for cell in cells[width:]):
                cause = f"there are {len(cells)} cells, not {width}. Put quotes round a cell that holds the separator"
                raise TasteWheelError(f"{name}, line {line}: {cause}.")
            if len(cells) < width and any(cells):
                short_lines.append(line)
            cells += [""] * (width - len(cells))
        if cells[0] == shape.header[0] and cells == shape.header:
            continue
        lines.append(line)
        for place, values, codes in found:
            codes.append(values.setdefault(cells[place], len(values)))
    read = (Column(list(values), np.array(codes, np.int32)) for _, values, codes in found)
    columns = dict(zip(shape.places, read, strict=True))
    stamps = columns.pop(TIMESTAMP, None)
    timestamps = stamps and pa.chunked_array([stamps.values], pa.string()).take(stamps.codes)
    ends_short = len(short_lines) == 1 and short_lines == lines[-1:] and not text.endswith(("\n", "\r"))
    return replace(_finish(name, shape, columns, np.array(lines), timestamps), ends_short=ends_short)


def _read_regular(
    file: File, head: bytes, columns: Aliases, required: Sequence[str], order: Sequence[str]
) -> Table | None:
    """The table, or None if the file is anything but UTF-8 with one whole record on each line."""
    try:
        text = head[: head.rfind(b"\n") + 1].decode("utf-8-sig")
        shape = find_shape(text, file.name, columns, required, order)
        with file.open() as stream:
            found, timestamps = _arrow_columns(shape.places, read_blocks(stream, shape))
    except (ValueError, TasteWheelError):
        return None
    pa.default_memory_pool().release_unused()
    if any(shape.header) and all(shape.header[shape.places[name]] in column.values for name, column in found.items()):
        return None
    rows = max(len(column.codes) for column in found.values())
    return _finish(file.name, shape, found, range(shape.skipped + 1, shape.skipped + 1 + rows), timestamps)


def _read_parquet(file: File, columns: Aliases, required: Sequence[str]) -> Table:
    from pyarrow import parquet

    with file.open() as stream:
        try:
            source = parquet.ParquetFile(stream if file.member is None else pa.BufferReader(file.read()))
            header = source.schema_arrow.names
            places = place_columns(header, columns)
            if not places or not all(column in places for column in required):
                raise lacking(file.name, header, columns, required)
            if source.metadata.num_rows > MAX_ROWS:
                raise TasteWheelError(f"{file.name} has over {MAX_ROWS:,} rows.")
            cells = (source.read([header[place]]).column(0) for place in places.values())
            found, timestamps = _arrow_columns(places, cells)
        except (pa.ArrowException, ValueError, OverflowError) as error:
            raise TasteWheelError(f"Cannot read {file.name} as Parquet: {error}") from None
    return _finish(file.name, Shape("", 0, header, places), found, range(1, source.metadata.num_rows + 1), timestamps)


def _arrow_columns(
    names: Iterable[str], arrays: Iterable[pa.ChunkedArray]
) -> tuple[dict[str, Column], pa.ChunkedArray | None]:
    """The columns of text, and the timestamps."""
    named = zip(names, arrays, strict=True)
    found: dict[str, Any] = {name: cells if name == TIMESTAMP else _from_arrow(cells) for name, cells in named}
    timestamps = found.pop(TIMESTAMP, None)
    return found, timestamps


def _from_arrow(cells: pa.ChunkedArray) -> Column:
    if pa.types.is_nested(cells.type) or pa.types.is_null(cells.type) or not len(cells):
        return Column.of(map(_as_text, cells.to_pylist()))
    chunks = cells.dictionary_encode().unify_dictionaries().chunks
    values = chunks[0].dictionary.to_pylist()
    indices = [chunk.indices for chunk in chunks]
    if cells.null_count:
        indices = [part.cast(pa.int32()).fill_null(len(values)) for part in indices]
        values.append(None)
    smallest = np.min_scalar_type(len(values))
    codes = np.concatenate([np.from_dlpack(part) for part in indices], dtype=smallest, casting="unsafe")
    return Column([value if type(value) is str else _as_text(value) for value in values], codes)


def _as_text(value: Any) -> str:
    if isinstance(value, list | dict):
        return orjson.dumps(value, _as_text).decode() if value else ""
    if isinstance(value, bytes):
        return value.decode()
    return "" if value is None else str(int(value) if isinstance(value, bool) else value)


def _finish(name: str, shape: Shape, cells: dict[str, Column], lines: Any, timestamps: pa.ChunkedArray | None) -> Table:
    """Trim the cells, and drop the rows in which all are blank."""
    found = [Column([*map(tidy, column.values)], column.codes) for column in cells.values()]
    if all("" in column.values for column in found):
        filled = np.logical_or.reduce([column.rows_with([*map(bool, column.values)]) for column in found])
        found = [Column(column.values, column.codes[filled]) for column in found]
        lines = (np.arange(lines.start, lines.stop, dtype=np.int32) if isinstance(lines, range) else lines)[filled]
        timestamps = None if timestamps is None else timestamps.filter(filled)
    headings = {column: shape.header[place].strip() or column for column, place in shape.places.items()}
    columns = dict(zip(cells, found, strict=True))
    header = [tidy(heading) for heading in shape.header]
    return Table(
        name, columns, headings, lines, shape.separator or None, any(header), timestamps, header, shape.skipped
    )
