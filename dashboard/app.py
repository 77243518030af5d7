"""The Dash app: one callback turns the browser's address into a page, and two routes answer searches and actions."""

import mimetypes
from collections.abc import Callable
from importlib import resources
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html, no_update
from flask import abort, request

from core import __version__
from core.model import Model
from dashboard import shell
from dashboard.pages import PAGES
from dashboard.web.guard import guard
from dashboard.web.owner import serve_diaries
from dashboard.web.page import region
from dashboard.web.site import Site
from dashboard.web.visit import Browser, Visit
from dashboard.web.watching import serve_watchers

_MOST_SEARCH_CHARACTERS = 200


def prepare(model: Model, research: bool = True) -> Model:
    """Build and compile everything that the pages need, so that no request has to. The research pages can wait."""
    for page in PAGES:
        if page.prepare and (research or not page.research):
            page.prepare(model)
    return model


def create_app(site: Site) -> Dash:
    site.prepare = prepare
    # Windows's registry often calls these plain text, which a browser will neither run nor apply.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = Dash(
        __name__,
        title="TasteWheel",
        update_title=None,
        assets_folder=str(resources.files("dashboard.assets")),
        assets_ignore=r"theme\.js",
        index_string=(resources.files("dashboard") / "templates/index.html").read_text(encoding="utf-8"),
        suppress_callback_exceptions=True,
        add_log_handler=False,
        enable_mcp=False,
    )
    app.renderer = "new DashRenderer({callback_resolved: tastewheel.resolved});"
    app.layout = [
        html.A("Skip to the page", href="#page", className="skip"),
        html.Header(id="header"),
        region("notices"),
        html.Main(id="page", tabIndex=-1),
        html.Footer(id="footer"),
        *(dcc.Store(id=name) for name in ("browser", "shown", "reply")),
    ]

    def visit_of(browser: Any) -> Visit:
        try:
            return Visit(site, site.model, Browser(**browser))
        except Exception:
            abort(400, "This is not a request from one of TasteWheel's pages.")

    @app.callback(
        Output("page", "children"),
        Output("shown", "data"),
        Output("reply", "data"),
        Input("browser", "data"),
        State("shown", "data"),
        prevent_initial_call=True,
    )
    def show(browser: Any, shown: Any) -> tuple[Any, Any, dict[str, Any]]:
        visit = visit_of(browser)
        if visit.lacks_diary:
            return no_update, no_update, {"resend": True, "serial": visit.browser.serial}
        page, view = shell.show(visit)
        reply = {"page": page.name, "title": f"{page.title} · TasteWheel", "serial": visit.browser.serial}
        reply |= {"regions": view.regions, "figures": view.figures, "refresh": view.refresh}
        reply |= {"mode": view.mode, "corrections": view.corrections}
        return (no_update, no_update, reply) if shown == page.name else (shell.frame(page), page.name, reply)

    app.clientside_callback(ClientsideFunction("tastewheel", "paint"), Input("reply", "data"))

    def answer(handlers: dict[str, Any], name: str, call: Callable[[Any, Visit, dict], dict]) -> dict[str, Any]:
        body = request.get_json()
        if name not in handlers or not isinstance(body, dict) or not isinstance(body.get("values"), dict):
            abort(400, "There is no such search or action.")
        visit = visit_of(body.get("browser"))
        if visit.lacks_diary:
            return {"resend": True}
        try:
            return call(handlers[name], visit, body["values"])
        except Exception as error:
            return {"error": shell.explain(error)}

    @app.server.post("/act/<name>")
    def act(name: str) -> dict[str, Any]:
        return answer(shell.ACTIONS, name, lambda action, visit, values: action(visit, values))

    @app.server.post("/search/<name>")
    def search(name: str) -> dict[str, Any]:
        def options(find: Any, visit: Visit, values: dict) -> dict[str, Any]:
            return {"html": find(visit, str(values.get("text", ""))[:_MOST_SEARCH_CHARACTERS].strip())}

        return answer(shell.SEARCHES, name, options)

    @app.server.get("/health")
    def health() -> dict[str, str]:
        return {"status": "ok", "version": __version__, "catalogue": site.model.catalogue.about.name}

    guard(app.server, site.local, app.csp_hashes())
    serve_watchers(app.server, site)
    serve_diaries(app.server, site.owner)
    return app
