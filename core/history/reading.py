"""How a person's file was read, and the corrections that they may make to that."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import field_validator

from core.errors import TasteWheelError
from core.settings import Settings
from core.tables.scales import Scale, parse_scale
from core.wording import counted, named

ROLES = {
    "title": "titles",
    "original": "original titles",
    "year": "years",
    "rating": "ratings",
    "watched": "viewing dates",
    "rated": "rating dates",
    "imdb": "IMDb ids",
    "tmdb": "TMDb ids",
    "type": "types",
    "status": "statuses",
}
"""The columns that a person may choose, and what each gives."""


class Reading(Settings):
    """What a person says about their file. Whatever they leave out is told from the file."""

    columns: dict[str, str] = {}  # noqa: RUF012 (pydantic copies it)
    """The heading for some of ``ROLES``, or "" to use no column."""
    scale: str | None = None
    """The top rating ("10"), the lowest and the highest ("0..10"), or "thumbs"."""
    viewer: str | None = None
    """Whose rows to take, where a household shares the file."""
    unrated: Literal["seen", "saved"] | None = None
    """What a row is that has neither a rating nor a status."""
    dates: Literal["day-first", "month-first"] | None = None

    @field_validator("columns")
    @classmethod
    def _known_roles(cls, columns: dict[str, str]) -> dict[str, str]:
        if not columns.keys() <= ROLES.keys():
            raise ValueError(f"The columns are {', '.join(ROLES)}")
        return columns

    @field_validator("scale", mode="before")
    @classmethod
    def _readable_scale(cls, scale: object) -> str | None:
        if scale is None:
            return None
        parse_scale(str(scale))
        return str(scale)


@dataclass
class Layout:
    """What was made of one file. A reader fills it in as it goes, so that a failure can show how far it came."""

    name: str
    source: str = "a table of titles"
    header: list[str] = field(default_factory=list)
    """Empty unless the file is a table with headings."""
    columns: dict[str, str] = field(default_factory=dict)
    """The heading of each column that was used."""
    scale: Scale | None = None
    viewers: list[str] = field(default_factory=list)
    """The people who share the file."""
    notes: list[str] = field(default_factory=list)
    """What was left out or assumed."""

    def note(self, count: int, sentence: str, noun: str = "row") -> None:
        """Add the sentence, with "3 rows" for its braces, unless the count is 0."""
        if count:
            self.notes.append(sentence.replace("{}", counted(count, noun), 1))

    def describe(self) -> str:
        """Which columns and which scale were used, and what was not."""
        scale = f" {self.scale}" if self.scale else ""
        used = [
            f"{gives}{scale if role == 'rating' else ''} from {self.columns[role]!r}"
            for role, gives in ROLES.items()
            if role in self.columns
        ]
        if self.scale and not self.header:
            used.append(f"ratings{scale}")
        sentences = [f"read as {self.source}" + (f", with {', '.join(used)}." if used else ".")]
        if unused := [heading for heading in self.header if heading and heading not in self.columns.values()]:
            lacking = " or ".join(ROLES[role] for role in ("year", "rating") if role not in self.columns)
            sentences.append(f"Not used: {named(map(repr, unused), 40)}.")
            if lacking and self.source == Layout.source:
                sentences.append(f"No column was read as {lacking}.")
        return " ".join([*sentences, *self.notes])


class UnclearError(TasteWheelError):
    """A fault that a correction to the ``Reading`` may mend."""

    def __init__(self, message: str, layout: Layout) -> None:
        super().__init__(message)
        self.layout = layout
