"""What a page is made of.

A page's Dash layout is a frame of regions and graphs. Its view fills the regions with HTML from the blocks of its
template, which the browser merges into what it already shows. docs/dashboard.md gives the reason.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from dash import dcc, html

from core.figures.style import BLANK, Figure
from core.model import Model
from dashboard.web.visit import Visit


@dataclass
class View:
    regions: dict[str, str]
    """HTML by the id of its region."""
    figures: dict[str, Figure] = field(default_factory=dict)
    """By the id of their graph."""
    refresh: float | None = None
    """Ask again after so many seconds."""
    mode: str = ""
    """A state of the whole page, which style sheets find in ``data-mode``."""
    corrections: dict[str, list[str]] = field(default_factory=dict)
    """Those of the visit's address. The shell fills them in."""


Action = Callable[[Visit, dict[str, Any]], dict[str, Any]]
"""Answers ``data-act`` with what the browser should do: see assets/js/actions.js."""
Search = Callable[[Visit, str], str]
"""Answers ``data-search`` with the HTML of the options."""


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    layout: list[Any]
    view: Callable[[Visit], View]
    actions: dict[str, Action] = field(default_factory=dict)
    searches: dict[str, Search] = field(default_factory=dict)
    prepare: Callable[[Model], Any] | None = None
    """Builds the parts of a model, and compiles the kernels, that the page needs, so that no request has to."""
    cards_visit: Callable[[Visit], Visit] | None = None
    """The visit for which the page draws its cards, where that is not the one that it is given. Pop-ups use it too."""
    research: bool = False
    """It stands with the research pages in the header."""

    @property
    def name(self) -> str:
        return self.title.lower().replace(" ", "-")


def csv_download(name: str, text: str) -> dict[str, Any]:
    """An action's answer that saves a table."""
    return {"download": {"name": name, "text": text, "type": "text/csv;charset=utf-8"}}


def region(name: str, classes: str = "") -> html.Div:
    """The place of the template's block of this name, with hyphens for its underscores."""
    return html.Div(id=name, className=classes)


def graph(name: str, classes: str = "", **config: Any) -> dcc.Graph:
    """The place of the view's figure of this name. CSS gives it its size."""
    config = {"displayModeBar": False, "showSendToCloud": False, "displaylogo": False, "showTips": False} | config
    return dcc.Graph(id=name, figure=BLANK, responsive=True, config=config, className=f"graph {classes}", style={})  # type: ignore[arg-type]
