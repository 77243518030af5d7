"""The design of a film's typographic cover, which assets/css/covers.css draws where there is no poster."""

import random
import unicodedata
from functools import lru_cache
from typing import Any, NamedTuple


class Look(NamedTuple):
    letterings: tuple[str, ...]
    hue: int
    motifs: tuple[str, ...]


class Cover(NamedTuple):
    classes: str
    style: str


_LOOKS = {
    "Horror": Look(("bold", "serif"), 20, ("drips", "door", "eclipse", "eye", "slashes", "forest", "moon")),
    "Film-Noir": Look(("bold",), 250, ("blinds", "beams", "door", "skyline", "rain", "stairs")),
    "Western": Look(("bold",), 55, ("sunset", "peaks", "road", "hills", "rays")),
    "Animation": Look(("plain",), 205, ("dots", "bubbles", "rainbow", "hills", "stars", "waves", "scallops")),
    "Children": Look(("plain",), 150, ("bubbles", "rainbow", "hills", "scallops", "rays", "checks")),
    "Sci-Fi": Look(("wide",), 240, ("planet", "grid", "eclipse", "stars", "rings", "frames", "target")),
    "War": Look(("bold", "serif"), 115, ("beams", "chevrons", "sunset", "bands", "peaks", "rain")),
    "Documentary": Look(("wide", "plain"), 170, ("frames", "bands", "blocks", "eye", "waves", "bars")),
    "Musical": Look(("italic",), 325, ("beams", "bars", "rays", "scallops", "rainbow", "stars")),
    "Fantasy": Look(("serif",), 300, ("moon", "peaks", "stars", "forest", "arch", "diamond")),
    "Crime": Look(("bold",), 25, ("skyline", "target", "blinds", "slashes", "road", "stairs", "split")),
    "Romance": Look(("italic",), 355, ("pair", "sun", "waves", "window", "arch", "rain", "sunset")),
    "Action": Look(("bold",), 45, ("slashes", "chevrons", "rays", "target", "road", "split")),
    "Comedy": Look(("plain",), 75, ("dots", "checks", "bubbles", "blocks", "rays", "bands", "pair")),
    "Thriller": Look(("bold", "wide"), 200, ("rings", "stairs", "eye", "frames", "blinds", "split")),
    "Mystery": Look(("serif",), 280, ("door", "frames", "moon", "diamond", "window")),
    "Adventure": Look(("serif",), 160, ("peaks", "waves", "sun", "forest", "road", "hills")),
    "Drama": Look(
        ("serif", "italic"),
        235,
        ("window", "sun", "bands", "arch", "hills", "blocks", "waves", "stairs", "moon", "door", "rain", "forest"),
    ),
}
"""A cover takes its lettering from the first of these genres that the film has, and its hue and motif from any."""
_SAME_GENRES = {"Children's": "Children", "Family": "Children", "Science Fiction": "Sci-Fi", "Music": "Musical"}

_LETTER_WIDTHS = {"bold": 10.8, "serif": 10.6, "italic": 11.0, "plain": 11.0, "wide": 11.4}
"""An ordinary letter's width at full size, in hundredths of the cover's width, of which a line has ``_LINE``."""
_CAPITALS_ONLY = ("bold", "wide")
_LINE = 84
_ROOMY_TITLE = 19
"""The number of characters that fit at full size."""
_SMALLEST = 0.3


def design_cover(film: dict[str, Any]) -> Cover:
    """A design that follows the film's genres and moods. Its title and year decide the rest, so it never changes."""
    genres = frozenset(_SAME_GENRES.get(genre, genre) for genre in film["genres"])
    return _design(film["title"], film["year"], genres, frozenset(film["moods"]))


@lru_cache(maxsize=20_000)
def _design(title: str, year: int | None, genres: frozenset[str], moods: frozenset[str]) -> Cover:
    chance = random.Random(f"{title} {year}")
    looks = [look for genre, look in _LOOKS.items() if genre in genres] or [chance.choice(list(_LOOKS.values()))]
    lettering = chance.choice(looks[0].letterings)
    motif = chance.choice(chance.choice(looks).motifs)
    tone = _tone(moods, lettering, chance)
    classes = [lettering, f"motif-{motif}", tone]
    if chance.random() < 0.5:
        classes.append("mirrored")
    spread = 150 if tone == "sunny" else 45
    values = {
        "hue": chance.choice(looks).hue + chance.randint(-spread, spread),
        "accent": chance.choice((28, 28, -40, 70, 170)),
        "x": f"{chance.randint(32, 68)}%",
        "y": f"{chance.randint(22, 34)}%",
        "size": round(_size(title, lettering), 2),
    }
    return Cover(" ".join(classes), "; ".join(f"--{name}: {value}" for name, value in values.items()))


def _tone(moods: frozenset[str], lettering: str, chance: random.Random) -> str:
    if moods & {"black and white", "silent"}:
        return "grey"
    if moods & {"scary", "bleak", "disturbing", "creepy"}:
        return "night"
    if lettering == "plain":
        return "sunny"
    return chance.choice(("dusk", "dusk", "night", "paper"))


def _size(title: str, lettering: str) -> float:
    """The share of the full size at which the widest word fits a line, and the whole title the cover."""
    words = title.replace("-", "- ").split() or [""]
    widest = max(sum(_width(letter, lettering) for letter in word) for word in words) * _LETTER_WIDTHS[lettering]
    return max(_SMALLEST, min(1, _LINE / max(widest, 1), (_ROOMY_TITLE / max(len(title), 1)) ** 0.5))


def _width(letter: str, lettering: str) -> float:
    """In ordinary letters."""
    if unicodedata.east_asian_width(letter) in "WF":
        return 2.4
    if letter in "mwMW":
        return 1.35 if lettering in _CAPITALS_ONLY else 1.75
    if letter in "iI.,:;'!" or (letter in "ljtf" and lettering not in _CAPITALS_ONLY):
        return 0.65
    return 1.3 if not letter.islower() and lettering not in _CAPITALS_ONLY else 1.0
