"""Reading the table of who saw or rated what."""

from dataclasses import replace
from functools import partial

import numpy as np

from core.catalogue.headings import read_columns
from core.catalogue.identity import dates_interactions, names_users
from core.catalogue.items import DETAIL_COLUMNS
from core.catalogue.ratings import Interactions
from core.catalogue.report import Report
from core.catalogue.source import Source
from core.errors import TasteWheelError
from core.tables.cells import MISSING
from core.tables.files import File
from core.tables.table import Table


def read_interactions(file: File, source: Source, describes_items: bool, report: Report) -> Table:
    """The table, with only the columns that will be used. A year is always read, because it tells remakes apart."""
    details = DETAIL_COLUMNS if describes_items else ["year"]
    read = partial(read_columns, file, source, ["user", "item"], ["rating", "count", "timestamp", *details])
    table = read()
    if not len(table):
        raise TasteWheelError(f"{table.name} has a header but no rows.")
    for column in ("user", "item"):
        if MISSING.issuperset(table.columns[column].values):
            raise TasteWheelError(f"The column {table.headings[column]!r} of {table.name} is blank in every row.")
    if "title" not in source.headings and names_users(table):
        report.append(f"Left out {table.headings['title']!r} in {table.name}, which follows the users, not the items.")
        table = read(ignored=table.headings["title"])
    if "year" not in source.headings and dates_interactions(table):
        report.append(
            f"Left out {table.headings['year']!r} in {table.name}, which is not the same for each item's rows."
        )
        table = table.without("year")
    return table.without(*{"rating", "count"} - {_value_column(table, source)})


def interactions_of(table: Table, source: Source, own: bool, report: Report) -> Interactions:
    """``own`` is true for a user's own table, as opposed to a known data set's."""
    rows = Interactions(table.ids("user"), table.ids("item"), times=table.timestamps)
    column = _value_column(table, source)
    if column is None:
        if source.feedback == "ratings":
            raise TasteWheelError(f"{table.name} has no rating column. Name its heading with --column rating=HEADING.")
        if source.feedback is None:
            report.append(f"Found no column of ratings or counts in {table.name}, so all interactions weigh the same.")
        return rows
    return replace(
        rows,
        values=table.numbers(column, np.float32, counts=column == "count" or source.feedback == "counts"),
        scale=source.scale,
        fault=lambda row, cause: table.fault(row, column, cause),
        heading=table.headings[column] if own else None,
    )


def _value_column(table: Table, source: Source) -> str | None:
    """The column that says how much a user liked an item."""
    counted = source.feedback == "counts" or ("count" in source.headings and source.feedback is None)
    names = () if source.feedback == "binary" else ("count", "rating") if counted else ("rating", "count")
    return next((name for name in names if name in table), None)
