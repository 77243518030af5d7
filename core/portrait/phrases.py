"""The words of a portrait: what each theme is called in a sentence, and how pieces of one are joined."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from core.catalogue.catalogue import About
from core.profile.wedges import Wedge


class Piece(NamedTuple):
    text: str
    theme: Wedge | None = None
    """The one that it names."""


Words = tuple[Piece, ...]


@cache
def _book() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _families() -> dict[str, str]:
    return {theme: family for family, entry in _book()["families"].items() for theme in entry["themes"]}


def family_of(theme: Wedge) -> str | None:
    """Such as "horror". A theme that was found in a catalogue's own tags has none."""
    return _families().get(theme.name)


def opening(family: str) -> str:
    """How the sentence starts for someone whose leading themes are all of this family."""
    return _book()["families"][family]["opening"]


def mood_word(mood: str) -> str | None:
    """The adjective for "you like your films ...", if the mood has one."""
    return _book()["moods"].get(mood)


def is_home(country: str) -> bool:
    """Most catalogues are so full of this country's films that liking them says nothing."""
    return country in _book()["homes"]


def place(country: str) -> str:
    return f"the {country}" if country in _book()["with_article"] else country


def named(theme: Wedge, about: About) -> Piece:
    """A theme as the object of a verb: "haunted houses"."""
    if family := family_of(theme):
        return Piece(_book()["families"][family]["themes"][theme.name], theme)
    text = theme.name[:1].lower() + theme.name[1:]
    if text.startswith("like "):
        return Piece(f"{about.nouns} {text}", theme)
    return Piece(_spelt(text.partition(" and ")[0], about), theme)  # a second tag would blur a list of themes


def _spelt(tag: str, about: About) -> str:
    if re.fullmatch(r"\d+s", tag):
        return f"the {tag}"
    first, space, rest = tag.partition(" ")
    if first.capitalize() in _book()["peoples"].split():
        return f"{first.capitalize()} {rest if space else about.nouns}"
    return _book()["spellings"].get(tag, tag)


def say(*parts: str | Piece | Words) -> Words:
    pieces: list[Piece] = []
    for part in parts:
        pieces += [Piece(part)] if isinstance(part, str) else [part] if isinstance(part, Piece) else part
    return tuple(pieces)


def series(parts: Sequence[Piece]) -> Words:
    """The parts, joined as "a, b and c"."""
    joints = [*[", "] * (len(parts) - 2), " and "][: len(parts) - 1]
    return say(parts[0], *(say(joint, part) for joint, part in zip(joints, parts[1:], strict=True)))


def plain(words: Words) -> str:
    return "".join(piece.text for piece in words)
