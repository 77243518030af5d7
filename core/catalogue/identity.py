"""Which rows of a table are about the same item, and which of its columns describe that item."""

from dataclasses import replace

import numpy as np

from core.catalogue.headings import holds_titles
from core.catalogue.items import year_in
from core.catalogue.report import Report
from core.tables.cells import MISSING, Column, as_ids
from core.tables.table import Table

MOST_REMADE = 0.2
"""If a larger share of the items with several rows have several years, those are the years of the interactions."""
FEW = 3


def names_users(table: Table) -> bool:
    """Whether the column taken for titles follows the user more closely than the item, as one headed "name" may."""
    if "title" not in table:
        return False
    names = table.columns["title"]
    per_item = len(_varying(table.columns["item"], names))
    return per_item > len(_varying(table.columns["user"], names))


def dates_interactions(table: Table) -> bool:
    """Whether the column of years says when each item was seen, and not when it came out."""
    if "year" not in table:
        return False
    items = table.columns["item"]
    repeated = np.count_nonzero(np.bincount(items.codes) > 1)
    return len(_varying(items, _years(table))) > max(FEW, MOST_REMADE * repeated)


def remakes_apart(rated: Table | None, listed: Table | None, report: Report) -> tuple[Table | None, Table | None]:
    """Where items go by their titles, one title with several years is several items."""
    if rated is not None and "year" not in rated:
        return rated, listed
    remade = set[str]()
    if listed is not None:
        remade = _remade_titles(listed, "id")
    elif rated is not None:
        remade = _remade_titles(rated, "item")
    if not remade:
        return (rated if rated is None or listed is None else rated.without("year")), listed
    report.add(
        len(remade), "title", f"Split {{}} with several years, such as {min(remade)!r:.40}, into an item for each year."
    )
    return (
        None if rated is None else _with_years(rated, "item", remade),
        None if listed is None else _with_years(listed, "id", remade),
    )


def _remade_titles(table: Table, column: str) -> set[str]:
    """The titles that have several years, in a table whose items go by their titles."""
    if "year" not in table or not holds_titles(table.headings[column]):
        return set()
    if not any(isinstance(item, str) for item in as_ids(table.columns[column].values)):
        return set()
    return _varying(table.columns[column], _years(table))


def _with_years(table: Table, column: str, remade: set[str]) -> Table:
    """The table, with ids such as "Dune (1984)" in place of these titles."""
    titles, years = table.columns[column], _years(table)
    pairs, codes = np.unique(titles.codes.astype(np.int64) * len(years.values) + years.codes, return_inverse=True)
    dated = (
        (titles.values[pair // len(years.values)], years.values[pair % len(years.values)]) for pair in pairs.tolist()
    )
    ids = Column.of(f"{title} ({year})" if year and title in remade else title for title, year in dated)
    return replace(table, columns={"title": titles} | table.columns | {column: Column(ids.values, ids.codes[codes])})


def _years(table: Table) -> Column:
    cells = table.columns["year"]
    return Column([str(year_in(cell) or "") for cell in cells.values], cells.codes)


def _varying(keys: Column, cells: Column) -> set[str]:
    """The keys whose rows hold several different cells, not counting blank ones."""
    distinct_keys, distinct_cells = Column.of(keys.values), Column.of(cells.values)
    filled = cells.rows_with([cell not in MISSING for cell in cells.values])
    key = distinct_keys.codes[keys.codes[filled]]
    cell = distinct_cells.codes[cells.codes[filled]]
    any_cell = np.zeros(len(distinct_keys.values), np.int32)
    any_cell[key] = cell
    return {distinct_keys.values[code] for code in np.unique(key[cell != any_cell[key]])} - MISSING
