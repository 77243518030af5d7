"""What loading dropped or converted, in sentences."""

from typing import SupportsInt

from core.tables.blocks import TIMESTAMP
from core.tables.cells import tidy
from core.tables.table import Table
from core.wording import counted, named

MOST_NAMED = 30


class Report(list[str]):
    def add(self, number: SupportsInt, noun: str, sentence: str) -> None:
        """Add a sentence such as "Dropped {} with no id.", with "3 rows" in its gap, unless the number is 0."""
        if number:
            self.append(sentence.replace("{}", counted(int(number), noun), 1))


def columns_used(table: Table) -> str:
    """Which heading served as which column, and which headings were passed over."""
    used = ", ".join(f"{name} is {heading!r:.40}" for name, heading in _used_headings(table).items())
    sentence = f"In {table.name}, {used}."
    if unused := unused_headings(table):
        headings = named((f"{heading!r:.40}" for heading in unused), MOST_NAMED)
        sentence += f" Did not use {headings}; --column NAME=HEADING names a column."
    return sentence


def unused_headings(table: Table) -> list[str]:
    used = set(_used_headings(table).values())
    return [heading for heading in table.header if heading and heading not in used]


def _used_headings(table: Table) -> dict[str, str]:
    return {name: tidy(heading) for name, heading in table.headings.items() if name in table or name == TIMESTAMP}
