"""A diary, which users know as a profile: what a person stores, and the patches that change it.

Nothing in it depends on a catalogue or a clustering. docs/my-films.md describes the format.
"""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cache
from itertools import count
from typing import Annotated, Any, Literal, get_args

from pydantic import AwareDatetime, Field, TypeAdapter, ValidationError

from core.errors import TasteWheelError

FORMAT, VERSION = "tastewheel-profile", 2
MOST_FILMS = 50_000
MOST_TOPICS = 500
MOST_TAGS = 12
MOST_REJECTED = 20
MOST_VIEWINGS = 100
MOST_ALIASES = 20
LONGEST_TITLE = 300
LONGEST_NAME = 60
LARGEST_ID = 10**15
PARTS = ("films", "removed", "topics")
"""The fields of a document, and of a patch, that hold records by key."""
THEME = "theme:"
"""Begins the key of a boosted or muted theme, which is kept among the topics."""

State = Literal["saved", "unwanted", "seen"]
"""In rising order of precedence, where two rows are one film."""
_STATES = get_args(State)
Kind = Literal["film", "unsure", "other"]
Effect = Literal["boost", "mute"]
_Text = Annotated[str, Field(max_length=LONGEST_TITLE)]
_Key = Annotated[str, Field(max_length=4 * LONGEST_TITLE)]
_Id = Annotated[int, Field(gt=0, lt=LARGEST_ID)]
_Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME)]


@dataclass(frozen=True, slots=True)
class Film:
    """What names a film in any catalogue."""

    title: _Text = ""
    year: Annotated[int, Field(ge=0, le=9999)] | None = None
    imdb: _Id | None = None
    tmdb: _Id | None = None
    id: _Text | None = None
    """A data set's own id. Data sets differ, so it counts only where the title agrees."""

    @property
    def key(self) -> str:
        """The same for the same row of a later export."""
        if self.imdb or self.tmdb:
            return f"imdb:{self.imdb}" if self.imdb else f"tmdb:{self.tmdb}"
        return f"{self.title.casefold()}|{self.year or ''}" + (f"|{self.id}" if self.id else "")

    @property
    def has_ids(self) -> bool:
        return bool(self.imdb or self.tmdb)


@dataclass(frozen=True, slots=True)
class Entry(Film):
    """A row as the person brought it, with what they have said about it."""

    original: _Text = ""
    """The original title, where the export translates titles."""
    kind: Kind = "film"
    """An "unsure" row may be an episode, so a title alone never matches it."""
    state: State = "seen"
    rating: Annotated[float, Field(gt=0, le=5)] | None = None
    viewings: Annotated[tuple[date, ...], Field(max_length=MOST_VIEWINGS)] = ()
    """The days on which they saw it, earliest first."""
    rated: date | None = None
    """The day on which they gave ``rating``."""
    first_rated: date | None = None
    """The day of their first rating, where a later one has replaced it."""
    edited: AwareDatetime | None = None
    """When they set or cleared ``rating`` in the app. Only a rating from a later day replaces that."""
    picked: bool = False
    """They added it in the app, and no import has named it."""
    aliases: Annotated[tuple[Film, ...], Field(max_length=MOST_ALIASES)] = ()
    """Every name that it was brought under, where there are several."""
    match: Film | None = None
    """The film that it was matched to."""
    confirmed: bool = False
    """The person chose ``match``."""
    rejected: Annotated[tuple[Film, ...], Field(max_length=MOST_REJECTED)] = ()
    """The films that the person says it is not."""
    replaces: _Text = ""
    """Only in a table of corrected misses: the mark of the row that this one corrects. It is never stored."""

    @property
    def names(self) -> tuple[Film, ...]:
        return self.aliases or (Film(self.title, self.year, self.imdb, self.tmdb, self.id),)

    @property
    def days(self) -> list[date]:
        """Every day on which they saw or rated it."""
        return [day for day in (*self.viewings, self.rated, self.first_rated) if day]


@dataclass(frozen=True, slots=True)
class Removal:
    """A row that the person took out. It is kept so that the same export does not bring it back."""

    row: Entry
    at: AwareDatetime


@dataclass(frozen=True, slots=True)
class TopicEdit:
    """Kept under the tag by which the person knew the topic. ``tags`` stand in where a catalogue lacks that one."""

    effect: Effect
    tags: Annotated[tuple[_Text, ...], Field(max_length=MOST_TAGS)] = ()


@dataclass(frozen=True)
class Patch:
    """Records to set, by key. None removes one."""

    name: _Name | None = None
    films: dict[_Key, Entry | None] = field(default_factory=dict)
    topics: dict[_Key, TopicEdit | None] = field(default_factory=dict)
    removed: dict[_Key, Removal | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    name: _Name
    films: dict[_Key, Entry] = field(default_factory=dict)
    topics: dict[_Key, TopicEdit] = field(default_factory=dict)
    sample: bool = False
    """It began as a copy of a data set's user."""
    removed: dict[_Key, Removal] = field(default_factory=dict)
    migrated: bool = field(default=False, compare=False)
    """It was read from an older version, so its next change must store it whole."""

    def __post_init__(self) -> None:
        if max(len(self.films), len(self.removed)) > MOST_FILMS or len(self.topics) > MOST_TOPICS:
            limits = f"{MOST_FILMS:,} titles, as many removed ones, and {MOST_TOPICS} boosted or muted topics"
            raise TasteWheelError(f"A profile holds at most {limits}.")

    def patched(self, patch: Patch) -> "Document":
        parts: dict[str, Any] = {part: _set(getattr(self, part), getattr(patch, part)) for part in PARTS}
        return Document(patch.name or self.name, sample=self.sample, **parts)


def now() -> datetime:
    """In the local time zone, so that its day is the one that an export would give."""
    return datetime.now().astimezone()


def rank(state: State) -> int:
    return _STATES.index(state)


def combined(old: Entry, new: Entry) -> Entry:
    """Two rows of one film. Every viewing is kept, a seen film stays seen, and the newer rating counts."""
    rater = _newer_rating(old, new)
    rated = max((row.rated for row in (old, new) if row.rated and row.rating == rater.rating), default=None)
    first_rated = min(filter(None, (old.first_rated, old.rated, new.first_rated, new.rated)), default=None)
    viewings = sorted({*old.viewings, *new.viewings})
    del viewings[1 : max(1, len(viewings) - MOST_VIEWINGS + 1)]  # over the limit, the first and the latest stay
    return replace(
        old,
        state=max(old.state, new.state, key=rank),
        rating=rater.rating,
        rated=rated,
        first_rated=None if first_rated == rated else first_rated,
        edited=rater.edited,
        viewings=tuple(viewings),
    )


def _newer_rating(old: Entry, new: Entry) -> Entry:
    """The row whose rating counts. Between two imports that dates cannot order, it is the one brought later."""
    if old.edited and new.edited:
        return old if old.edited > new.edited else new
    if edited := old.edited or new.edited:
        own, brought = (old, new) if old.edited else (new, old)
        return brought if brought.rating and brought.rated and brought.rated > edited.date() else own
    outdated = old.rating and old.rated and new.rated and new.rated < old.rated
    return new if new.rating and not outdated else old


def to_json(value: Any) -> dict[str, Any]:
    """A document, a patch or another dataclass of theirs as plain values, without defaults."""
    heading = {"format": FORMAT, "version": VERSION} if isinstance(value, Document) else {}
    shape: Any = type(value)
    return heading | _adapter(shape).dump_python(value, mode="json", exclude_defaults=True, exclude={"migrated"})


def patched_json(document: dict[str, Any], patch: dict[str, Any]) -> dict[str, Any]:
    """``Document.patched`` on plain values, which spares checking every row. The browser has a twin of it."""
    parts = {part: _set(document.get(part, {}), patch[part]) for part in PARTS if part in patch}
    return document | parts | {"name": patch.get("name") or document["name"]}


def read_document(value: Any, name: str) -> Document:
    """A checked document, in today's version, from parsed JSON. ``name`` is what messages call it."""
    if not isinstance(value, dict) or value.get("format") != FORMAT:
        raise TasteWheelError(f"{name} is not a TasteWheel profile.")
    if value.get("version") not in (1, VERSION):
        found = f"{value.get('version')!r:.20}"
        raise TasteWheelError(f"{name} has version {found}, and this TasteWheel reads up to {VERSION}. Update it.")
    document = checked(Document, value, name)
    return _from_version_1(document) if value["version"] == 1 else document


def _from_version_1(document: Document) -> Document:
    """Version 1 has no dates, and does not say which stars were set in the app. So every rating counts as set now."""
    moment = now()
    films = {key: replace(row, edited=moment) if row.rating else row for key, row in document.films.items()}
    return replace(document, films=films, migrated=True)


def free_name(wanted: str, taken: Container[str]) -> str:
    """ "My films", or "My films 2" where that is taken."""
    names = (wanted[:LONGEST_NAME] if n == 1 else f"{wanted[: LONGEST_NAME - 5]} {n}" for n in count(1))
    return next(name for name in names if name not in taken)


def free_key(wanted: str, *records: Container[str]) -> str:
    """A row with this key may have been corrected to another film, and a catalogue may give two films one id."""
    while any(wanted in taken for taken in records):
        wanted += "+"
    return wanted


def read_patch(value: Any) -> Patch:
    return checked(Patch, value, "The change")


def checked(shape: Any, value: Any, name: str) -> Any:
    try:
        return _adapter(shape).validate_python(value)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        where = " > ".join(f"{part!s:.40}" for part in problem["loc"])
        raise TasteWheelError(f"{name} is damaged at {where!r}: {problem['msg'].lower()}.") from None


@cache
def _adapter(shape: Any) -> TypeAdapter:
    return TypeAdapter(shape)


def _set(records: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return {key: record for key, record in (records | changes).items() if record is not None}
