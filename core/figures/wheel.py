"""The wheel: a wedge for each theme, in the theme's own colour, whose area follows its weight."""

import math
import textwrap
from collections.abc import Sequence

from core.figures.style import CLEAR, Figure, Theme, layout, plain
from core.profile.wedges import Wedge

HOLE = 0.08
_TINT = 0.13
_LABEL_WIDTH = 22


def wedge_angles(count: int) -> list[float]:
    """The middle of each wedge, in degrees clockwise from the top."""
    return [360 * (place + 0.5) / count for place in range(count)]


def wedge_reaches(wedges: Sequence[Wedge], heaviest: float | None = None) -> list[float]:
    """How far each wedge goes from the hole to the rim, which the ``heaviest`` weight reaches."""
    heaviest = heaviest or max(wedge.weight for wedge in wedges)
    return [math.sqrt(wedge.weight / heaviest) for wedge in wedges]


def wheel_figure(wedges: Sequence[Wedge], theme: Theme) -> Figure:
    """For notebooks. Pages draw the same wedges as plain SVG, which needs no script."""
    angles = wedge_angles(len(wedges))
    colours = [wedge.colour for wedge in wedges]
    gaps = {"color": theme.page, "width": 3}
    tracks = {
        "type": "barpolar",
        "theta": angles,
        "width": 360 / len(wedges),
        "base": 0,
        "r": [1] * len(wedges),
        "marker": {"color": colours, "opacity": _TINT, "line": gaps},
        "hoverinfo": "text",
        "hovertext": [f"<b>{plain(wedge.name)}</b><br>{plain(wedge.why)}" for wedge in wedges],
    }
    weights = tracks | {
        "r": wedge_reaches(wedges),
        "marker": {"color": colours, "line": gaps},
    }
    around = {
        "direction": "clockwise",
        "rotation": 90,
        "showgrid": False,
        "showline": False,
        "tickvals": angles,
        "ticktext": ["<br>".join(map(plain, textwrap.wrap(wedge.name, _LABEL_WIDTH))) for wedge in wedges],
    }
    radial = {"visible": False, "range": [0, 1]}
    polar = {"bgcolor": CLEAR, "hole": HOLE, "barmode": "overlay", "angularaxis": around, "radialaxis": radial}
    margin = {"l": 160, "r": 160, "t": 48, "b": 48}
    return {"data": [tracks, weights], "layout": layout(theme, polar=polar, margin=margin, dragmode=False)}
