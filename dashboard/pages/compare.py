"""Compare: two methods' lists side by side, with their figures and their reasons."""

from contextlib import suppress
from typing import Any

import numpy as np
from dash import html

from core.catalogue.titles import title_key
from core.errors import TasteWheelError
from core.evaluate.blind import MOST_ROUNDS
from core.evaluate.comparison import LONGEST, Why
from core.evaluate.held_out import fit_held_out, held_out, is_quick
from core.evaluate.metrics import LABELS, LOWER_IS_BETTER, Judge
from core.figures.coverage import SIDE_COLOURS, coverage_figure
from core.figures.style import BLANK, THEMES
from core.model import Model
from core.profile.settings import ProfileSettings
from core.recommend.methods.registry import BASELINE, DEFAULT, METHODS, find_method
from core.recommend.settings import ListSettings
from core.recommend.steering import Steering
from dashboard.components import blind
from dashboard.components.cards import film_cards, recommended_cards
from dashboard.components.comparison import DEFAULT_METHODS, ShownComparison, shared_settings
from dashboard.components.explanations import contributions, decimals, neighbourhoods, term_steps
from dashboard.components.repeating import program
from dashboard.components.topics import Topic
from dashboard.web.address import Address
from dashboard.web.page import Page, View, csv_download, graph, region
from dashboard.web.person import practice_history
from dashboard.web.templating import blocks, ui
from dashboard.web.training_visit import training_visit
from dashboard.web.visit import Visit

_JOB = "held-out"
_LABELLED = ("head", "lists", "figures", "why", "neighbours")
_CHIPS = 8
_MOST_OPTIONS = 8
_FEW_REASONS = 6
_MANY_REASONS = 100


def _in_mode(visit: Visit) -> tuple[Visit, bool]:
    """The visit to compare for, and whether held-out mode is waiting for its models."""
    if not shared_settings(visit).held_out:
        return visit, False
    if visit.person.user is None:
        visit.notices.append("Held-out mode is only for the data set's own users, so it is off.")
        return visit, False
    job = visit.job(_JOB)
    fold = None if job and job.running and not is_quick(visit.model) else held_out(visit.model)
    if fold is None:
        return visit, True
    training = training_visit(visit, fold)
    if len(training.person.history.items):
        return training, False
    visit.notices.append("All of this user's ratings fall in the held-out fold, so held-out mode is off.")
    return visit, False


def _asked_for(visit: Visit, name: str, among: np.ndarray) -> int | None:
    """The film whose id the address holds. One outside the mask is left over from another person or selection."""
    if (text := visit.address.get(name)) is None:
        return None
    if (item := visit.model.matcher.item(text.strip())) is None:
        visit.notices.append(f"There is no {visit.about.noun} with the id {text!r:.40}.")
    return item if item is not None and among[item] else None


def _explained_film(visit: Visit, comparison: ShownComparison) -> int | None:
    """The one that was asked for, or else the first of the right list, or of the left."""
    asked = _asked_for(visit, "film", comparison.steered.candidates())
    firsts = (side.films[0].item for side in reversed(comparison.sides) if side.films)
    return next(firsts, None) if asked is None else asked


def _shown_seed(visit: Visit, comparison: ShownComparison, whys: list[Why]) -> int:
    """The seen film that was asked for, or else the explained film's first reason, or any seed."""
    batch = comparison.steered.batch
    asked = _asked_for(visit, "seed", ~batch.unseen[0])
    reasons = (seen for why in reversed(whys) if why.found for seen in why.found.reasons)
    return next(reasons, int(batch.seeds.indices[0])) if asked is None else asked


def view(visit: Visit) -> View:
    return _blind_view(visit) if visit.address.get("blind") else _labelled_view(visit)


def _blind_view(visit: Visit) -> View:
    """All that names a method is emptied, not just hidden."""
    test = ui.blind.page(blind.BlindTest(visit), list(blind.PICKS), program())
    regions = {f"compare-{name}": "" for name in _LABELLED} | {"compare-blind": test}
    return View(regions, {"aspect-coverage": BLANK}, mode="blind")


def _labelled_view(visit: Visit) -> View:
    job = visit.job(_JOB)
    visit, waiting = _in_mode(visit)
    comparison = ShownComparison(visit)
    sides = comparison.sides
    film = _explained_film(visit, comparison)
    whys = [] if film is None else [comparison.why(side, film) for side in sides]
    seed = _shown_seed(visit, comparison, whys)
    strongest = visit.wheel.order[:_CHIPS].tolist()
    chips = [topic for topic in visit.selection if topic not in strongest] + strongest
    coverage = comparison.coverage()
    regions = blocks(
        "compare.html",
        visit=visit,
        about=visit.about,
        comparison=comparison,
        shared=comparison.shared,
        sides=sides,
        methods=METHODS,
        default_methods=DEFAULT_METHODS,
        longest=LONGEST,
        most_rounds=MOST_ROUNDS,
        topics=[Topic(visit, topic) for topic in chips],
        waiting=waiting,
        job=job,
        cards=[recommended_cards(visit, side.name, side.films) for side in sides],
        labels=LABELS | {"intents_met": "Intents met"},
        lower_is_better=LOWER_IS_BETTER,
        coverage=coverage,
        film=None if film is None else film_cards(visit, "why", [film])[0],
        whys=whys,
        sums={"decimals": decimals, "terms": term_steps, "contributions": contributions},
        decimals=decimals,
        most_reasons=_MANY_REASONS if visit.address.get("reasons") == "more" else _FEW_REASONS,
        seed=film_cards(visit, "seed", [seed])[0],
        neighbourhoods=neighbourhoods(comparison, seed, film),
    )
    theme = visit.browser.theme
    figure = coverage_figure(coverage, [side.label for side in sides], THEMES[theme], SIDE_COLOURS[theme])
    return View(regions, {"aspect-coverage": figure}, refresh=0.5 if waiting and job and job.running else None)


def search_seeds(visit: Visit, text: str) -> str:
    """The seen films whose title holds the text, best liked first."""
    visit, _ = _in_mode(visit)
    history, titles = visit.person.history, visit.model.catalogue.titles
    typed, key = text.casefold(), title_key(text)
    liked = history.items[np.argsort(-history.ratings, kind="stable")].tolist()
    found = [item for item in liked if typed in titles[item].casefold() or (key and key in title_key(titles[item]))]
    found.sort(key=lambda item: titles[item].casefold() != typed)
    return ui.comparison.seed_options(film_cards(visit, "option", found[:_MOST_OPTIONS]), visit.about)


def export(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    return csv_download("tastewheel-comparison.csv", ShownComparison(_in_mode(visit)[0]).to_csv())


def _set_up_blind(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    rounds = Address(str(values.get("form", ""))).get("rounds")
    return blind.set_up(ShownComparison(_in_mode(visit)[0]), visit, rounds)


def _fit(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    model, title = visit.model, "Fitting the models for held-out mode"
    visit.site.require_local()
    visit.site.jobs.start(_JOB, title, fit_held_out, model.source, model.settings, then=lambda _: _open_fold(model))
    return {"refresh": True}


def _open_fold(model: Model) -> None:
    if held_out(model) is None:
        raise TasteWheelError("The models could not be saved. The server's terminal says why.")


def _cancel(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    visit.site.require_local()
    visit.site.jobs.cancel(_JOB)
    return {"refresh": True}


def prepare(model: Model) -> None:
    """Run every method on a few films, with a pool inside and one beyond the stored neighbours."""
    history = practice_history(model.catalogue, 2)
    variants = [*METHODS.values(), find_method(DEFAULT, relevance=BASELINE, b=100)]
    with suppress(TasteWheelError):  # the page will say it
        for selected in ((), (0,)):
            batch = model.steer(history, Steering(selected), ListSettings(), ProfileSettings()).batch
            for method in variants:
                method.rank(batch, 2)
        Judge.of(batch, 2, batch.histories).one([])
        if is_quick(model):
            held_out(model)


PAGE = Page(
    "/compare",
    "Compare",
    [
        region("compare-blind"),
        region("compare-head"),
        html.Div(
            [
                region("compare-lists"),
                html.Div(
                    [region("compare-figures"), html.Div(graph("aspect-coverage"), **{"aria-hidden": "true"})],  # type: ignore[arg-type]
                    className="verdict",
                ),
            ],
            className="comparison",
        ),
        region("compare-why"),
        region("compare-neighbours"),
    ],
    view,
    actions={
        "export-comparison": export,
        "fit-held-out": _fit,
        "cancel-held-out": _cancel,
        "set-up-blind": _set_up_blind,
        "start-blind": lambda visit, _: blind.BlindTest(visit).start(),
        "export-blind": lambda visit, _: blind.BlindTest(visit).export(),
    },
    searches={"seeds": search_seeds},
    prepare=prepare,
    cards_visit=lambda visit: _in_mode(visit)[0],
    research=True,
)
