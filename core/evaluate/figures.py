"""The paper's figures, as data for any plotting library."""

from typing import Any, NamedTuple

from core.evaluate.results import Results

FIGURES = {1: ("ib", "ia-ib-b"), 2: ("ib", "ia-ib-w", "ia-ib-wb")}
"""The methods in each figure of Wasilewski and Hurley (2018)."""


class Curve(NamedTuple):
    label: str
    method: str
    rows: list[dict[str, Any]]
    """The rows of ``Results`` along it, each with every metric and its interval."""


def curves(results: Results, parameter: str) -> list[Curve]:
    """The rows that differ only in ``parameter`` (k, b or lambda), in its order.

    A method without the parameter is a curve of one row: a level line over b, or a point of the trade-off.
    """
    methods = {row["method"] for row in results.rows}
    others = (name for name in ("k", "b", "lambda") if name != parameter)
    varied = [name for name in others if len({(row["method"], row.get(name)) for row in results.rows}) > len(methods)]
    found: dict[tuple[Any, ...], Curve] = {}
    for row in results.rows:
        own = ", ".join(f"{name} {row[name]:g}" for name in varied if name in row)
        label = row["label"].partition(" (")[0] + (f" ({own})" if own else "") if parameter in row else row["label"]
        found.setdefault((row["method"], label), Curve(label, row["method"], [])).rows.append(row)
    return [curve._replace(rows=sorted(curve.rows, key=lambda row: row.get(parameter, 0))) for curve in found.values()]


def paper_figure(results: Results, number: int) -> list[Curve]:
    """The curves over b of Figure 1 or 2, as far as the experiment has their methods."""
    return [curve for curve in curves(results, "b") if curve.method in FIGURES[number]]
