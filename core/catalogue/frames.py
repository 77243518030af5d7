"""Tables held in Python. They become Parquet in memory, so that they are read exactly as files are."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from core.catalogue.catalogue import Catalogue
from core.catalogue.read import read_catalogue
from core.catalogue.source import Source
from core.errors import TasteWheelError
from core.progress import Progress
from core.tables.files import File

NAME = "your data"


def read_frames(tables: dict[str, Any], source: Source, progress: Progress) -> Catalogue:
    """``tables`` holds the ratings, items and tags, of which any may be None. ``source`` says how to read them."""
    roles = {role: [_as_file(f"the table of {role}", table)] for role, table in tables.items() if table is not None}
    return read_catalogue(source.replace(data=NAME), progress, source.with_tmdb(roles))


def _as_file(name: str, table: Any) -> File:
    """``table`` is a DataFrame, an Arrow table, a mapping of headings to columns, or a table's path."""
    if isinstance(table, str | PathLike):
        return File(Path(table).name, Path(table).expanduser())
    try:
        arrow = _as_arrow(table)
        stream = pa.BufferOutputStream()
        parquet.write_table(arrow, stream, compression="none", write_statistics=False)
    except (pa.ArrowException, TypeError, ValueError, OverflowError) as error:
        raise TasteWheelError(f"Cannot read {name}, a {type(table).__name__}, as a table: {error}") from None
    return File(name, stream.getvalue().to_pybytes())


def _as_arrow(table: Any) -> pa.Table:
    import pandas as pd

    if isinstance(table, Mapping):
        table = pd.DataFrame(dict(table))
    if not isinstance(table, pd.DataFrame):
        return pa.table(table)
    named = [level for level in table.index.names if level is not None and level not in table.columns]
    frame = table.reset_index(named) if named else table
    if frame.columns.has_duplicates:
        raise ValueError(f"two columns are headed {frame.columns[frame.columns.duplicated()][0]!r}.")
    return pa.table({str(heading): _column(cells) for heading, cells in frame.items()})


def _column(cells: Any) -> pa.Array:
    try:
        return pa.array(cells, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # it mixes types, as titles do when one is the number 1917
        return pa.array(cells.map(str, na_action="ignore"), pa.string(), from_pandas=True)
