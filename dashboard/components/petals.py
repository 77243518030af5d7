"""The wheel as plain SVG paths, for every page and for saved pictures."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from core.figures.wheel import HOLE, wedge_angles, wedge_reaches
from core.profile.wedges import Wedge

_RIM = 100
_HUB = round(HOLE * _RIM)


class Petal(NamedTuple):
    wedge: Wedge
    angle: float
    """Its middle, in degrees clockwise from the top."""
    outline: str
    """An SVG path around the origin."""
    track: str
    """The same, out to the rim."""


def petals(wedges: Sequence[Wedge], heaviest: float | None = None) -> list[Petal]:
    """The ``heaviest`` weight reaches the rim."""
    width = 360 / len(wedges)
    places = zip(wedges, wedge_angles(len(wedges)), wedge_reaches(wedges, heaviest), strict=True)
    return [
        Petal(wedge, angle, _sector(angle, width, reach), _sector(angle, width, 1)) for wedge, angle, reach in places
    ]


def _sector(middle: float, width: float, reach: float) -> str:
    """Each edge is two arcs, as one cannot draw a whole circle."""
    angles = middle - width / 2, middle, middle + width / 2
    outer = _HUB + (_RIM - _HUB) * reach
    start, *along = (_point(angle, outer) for angle in angles)
    turn, *back = (_point(angle, _HUB) for angle in reversed(angles))
    rim = "".join(f"A{outer:.1f} {outer:.1f} 0 0 1 {point}" for point in along)
    hub = "".join(f"A{_HUB} {_HUB} 0 0 0 {point}" for point in back)
    return f"M{start}{rim}L{turn}{hub}Z"


def _point(angle: float, radius: float) -> str:
    return f"{radius * math.sin(math.radians(angle)):.1f} {-radius * math.cos(math.radians(angle)):.1f}"
