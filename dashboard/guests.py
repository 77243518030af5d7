"""A file that is dropped in and not kept: a friend's export, or a list to rank. assets/js/guests.js holds it."""

import re
import secrets
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

import orjson
from werkzeug.utils import cached_property

from core.errors import TasteWheelError
from core.history.document import LONGEST_NAME, free_name, to_json
from core.history.personal import Personal, from_export
from core.history.reading import UnclearError
from core.recommend.wishes import listed_films
from core.tables.cells import tidy
from dashboard.bringing import read_upload
from dashboard.web.visit import Visit

_NO_NAME = re.compile(
    r"\b(?:letterboxd|imdb|trakt|movielens|netflix|export|ratings?|watched|diary|history|utc|\d{4}( \d\d){2,}"
    r"|[0-9a-f]{8}( [0-9a-f]{4}){3} [0-9a-f]{12})\b|\(\d+\)",
    re.IGNORECASE,
)
"""What services and browsers put into the names of files."""


def hold(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    """Answers an upload with a diary's document. ``holds`` is the name in the address that will point to it."""
    try:
        export = read_upload(values)
    except UnclearError:
        return {"unclear": True}
    personal = from_export(export, visit.model.matcher, visit.model.topics)
    is_person, about = values.get("holds") == "with", visit.about
    if not personal.keys:
        raise TasteWheelError("No title of that file is in this catalogue.")
    if is_person and not len(personal.history.items):
        raise TasteWheelError(f"That file lists no {about.verb} {about.nouns}, so it shows no taste to compare.")
    name = export.document.name if export.document else name_in(values["files"][0]["name"])
    taken = {diary.name for diary in visit.browser.diaries}
    document = replace(personal.document, name=free_name(name or ("Friend" if is_person else "List"), taken))
    head = {"id": secrets.token_hex(16), "revision": secrets.token_hex(16), "name": document.name}
    return {"head": head, "text": orjson.dumps(to_json(document)).decode()}


def name_in(file_name: str) -> str:
    """ "Ana", from "letterboxd-ana-2026-01-04-10-30-utc.zip". Empty if the file's name says nothing of its own."""
    words = re.sub(r"[-_.\s]+", " ", PurePosixPath(tidy(file_name)).stem)
    name = " ".join(_NO_NAME.sub("", words).split())[:LONGEST_NAME]
    return name[:1].upper() + name[1:]


@dataclass
class DroppedList:
    personal: Personal

    @property
    def name(self) -> str:
        return self.personal.document.name

    @cached_property
    def films(self) -> tuple[int, ...]:
        return listed_films(self.personal)

    @cached_property
    def unknown(self) -> list[str]:
        """The titles that cannot be ranked, as the catalogue lacks them or is not sure of them."""
        entries = self.personal.document.films
        missed = (entries[key] for key, found in self.personal.found.items() if found.item is None)
        return [f"{entry.title} ({entry.year})" if entry.year else entry.title for entry in missed]


def dropped_list(visit: Visit) -> DroppedList | None:
    """The file that ``list`` names. One that this tab does not hold is dropped from the address, with a notice."""
    if personal := visit.guest("list"):
        return DroppedList(personal)
    if visit.address.get("among") == "list":
        visit.notices.append("The list of this link is not here. A dropped file stays in its own tab.")
        visit.address.correct("among", [])
    visit.address.correct("list", [])
    return None
