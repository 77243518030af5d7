"""Films and lists as people name them, turned into positions in a catalogue."""

import re
from typing import Any

from core.errors import TasteWheelError
from core.history.document import LONGEST_TITLE, Entry
from core.history.matching import Matcher
from core.history.personal import Personal

_DATED = re.compile(r"(.+)\((\d{4})\)")


def find_film(matcher: Matcher, film: Any) -> int:
    """By the data set's own id, or by its title, with or without "(year)". An id wins: write "1917 (2019)"."""
    text = str(film).strip()[:LONGEST_TITLE]
    if (item := matcher.item(text)) is not None:
        return item
    dated = _DATED.fullmatch(text)
    found = matcher.find(Entry(dated[1].strip(), int(dated[2])) if dated else Entry(text))
    if found.item is not None:
        return found.item
    catalogue = matcher.catalogue
    near = " or ".join(f"{catalogue.dated_title(item)!r} (id {catalogue.ids[item]})" for item in found.candidates[:3])
    if near:
        raise TasteWheelError(f"It is not clear which {catalogue.about.noun} {text[:60]!r} is. Did you mean {near}?")
    raise TasteWheelError(f"{catalogue.about.name} has no {catalogue.about.noun} with the id or title {text[:60]!r}.")


def saved_films(who: object) -> tuple[int, ...]:
    """A person's watchlist. Only someone who brought their own films has one."""
    if not isinstance(who, Personal):
        return ()
    return tuple(item for item in who.keys if (entry := who.entry(item)) and entry.state == "saved")


def listed_films(listed: Personal) -> tuple[int, ...]:
    """Every matched film of a file, whatever it says of them, so that a plain list of titles serves as a programme."""
    return tuple(listed.keys)
