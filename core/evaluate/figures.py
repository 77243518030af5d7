"""An experiment's curves, as data for any plotting library. ``core.figures`` draws them with Plotly."""

from typing import Any, NamedTuple

from core.evaluate.metrics import ALL_LABELS
from core.evaluate.results import Results

FIGURES = {1: ("ib", "ia-ib-b"), 2: ("ib", "ia-ib-w", "ia-ib-wb")}
"""The methods in each figure of Wasilewski and Hurley (2018)."""
CONTROL_METRIC = {"dial": "wheel_met", "steer": "on_target", "boost": "on_target", "mute": "on_target"}
"""What shows how far each of the wheel's controls is obeyed."""
_NO_SETTINGS = {"method", "label", "intervals", "differences", "p_values", "slices", "tuned", "tried", *ALL_LABELS}

Row = dict[str, Any]


class Curve(NamedTuple):
    label: str
    method: str
    rows: list[Row]
    """The rows of ``Results`` along it, each with every metric and its interval."""


def curves(results: Results, parameter: str) -> list[Curve]:
    """The rows that differ only in ``parameter``, such as b or lambda, in its order.

    A method without the parameter is a curve of one row: a level line over b, or a point of the trade-off.
    """
    return lines_along(results.rows, parameter)


def lines_along(rows: list[Row], setting: str) -> list[Curve]:
    """The same for some of the rows."""
    lines: dict[str, list[Row]] = {}
    for row in rows:
        others = {name: value for name, value in settings_of(row).items() if name != setting}
        lines.setdefault(f"{row['method']} {others}", []).append(row)
    for line in lines.values():
        line.sort(key=lambda row: row.get(setting, 0))
    return [Curve(_shared_label(line), line[0]["method"], line) for line in lines.values()]


def _shared_label(rows: list[Row]) -> str:
    """The method's name, with the settings that all these rows' labels have."""
    first, *rest = (row["label"].partition(" (")[2].removesuffix(")").split(", ") for row in rows)
    shared = ", ".join(words for words in first if all(words in other for other in rest))
    return rows[0]["label"].partition(" (")[0] + (f" ({shared})" if shared else "")


def settings_of(row: Row) -> Row:
    return {name: value for name, value in row.items() if name not in _NO_SETTINGS}


def control_curves(results: Results) -> dict[str, list[Curve]]:
    """For each control that was swept, the rows that differ only in it, in its order, with no other theme touched."""
    found: dict[str, list[Curve]] = {}
    for control in CONTROL_METRIC:
        others = {"steer", "boost", "mute"} - {control}
        alone = [row for row in results.rows if control in row and not any(row[other] for other in others)]
        lines = lines_along(alone, control)
        if any(len(curve.rows) > 1 for curve in lines):
            found[control] = lines
    return found


def paper_figure(results: Results, number: int) -> list[Curve]:
    """The curves over b of Figure 1 or 2, as far as the experiment has their methods."""
    return [curve for curve in curves(results, "b") if curve.method in FIGURES[number]]
