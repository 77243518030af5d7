"""The comparison that a visit to Compare asks for."""

from typing import Any

import numpy as np
from pydantic import Field

from core import __version__
from core.evaluate.comparison import LONGEST, Comparison, Side
from core.evaluate.variants import source_of
from core.figures.coverage import Aspect
from core.recommend.methods.method import Method
from core.recommend.methods.precomputed import Precomputed
from core.recommend.methods.registry import BASELINE, DEFAULT, EXPLORE, MethodSettings, find_method, parameter_fields
from core.recommend.ranking.aspects import normalised
from core.recommend.settings import ListSettings
from core.tables.export import csv_text
from dashboard.web.training_visit import TrainingVisit
from dashboard.web.visit import Visit

DEFAULT_METHODS = {"left": BASELINE, "right": DEFAULT}

_CHARTED = 12
_OF_A_FILM = ("rank", "id", "title", "score", "filled", "other_rank", "held_out_rating", "hit")


class SharedSettings(ListSettings):
    n: int = Field(default=10, ge=1, le=LONGEST)
    held_out: bool = False


def shared_settings(visit: Visit) -> SharedSettings:
    """The wheel weighs topics, so the intents over genres are always counts."""
    shared = visit.address.settings(SharedSettings)
    return shared.replace(intents="counts") if shared.aspects == "genres" else shared


def side_method(visit: Visit, side: str) -> Method:
    """A side's method with the parameters that it has. Others may linger in the address, and change nothing."""
    asked = visit.address.settings(MethodSettings, f"{side}-", method=DEFAULT_METHODS[side]).chosen()
    return find_method(asked.name, **asked.parameters)


def provenance(visit: Visit) -> dict[str, Any]:
    """What both sides' lists rest on, as the last columns of an export."""
    model, shared = visit.model, shared_settings(visit)
    return {
        "n": shared.n,
        "aspects": shared.aspects,
        "intents": shared.intents,
        "dial": visit.profile_settings.coverage,
        "catalogue": visit.about.name,
        "fingerprint": model.fingerprint,
        "grouping": model.settings.tag_similarity,
        "linkage": model.settings.linkage,
        "n_topics": model.topics.labels.matrix.shape[1],
        "version": __version__,
    }


class ShownComparison(Comparison):
    """Its settings come from the address, and its aspects have the names that the person's wheel gives them."""

    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.shared = shared_settings(visit)
        methods = {name: side_method(visit, name) for name in DEFAULT_METHODS}
        training = visit if isinstance(visit, TrainingVisit) else None
        engine = training.engine if training else None
        steered = visit.model.steer(visit.person.history, visit.steering(), self.shared, visit.profile_settings, engine)
        super().__init__(steered, methods, self.shared.n, training.test if training else None)

    @property
    def follows_the_dial(self) -> bool:
        explores = any(source_of(side.method).name == EXPLORE for side in self.sides)
        return self.shared.aspects == "topics" and (explores or self.shared.intents == "profile")

    def from_file(self, side: Side) -> bool:
        return isinstance(source_of(side.method), Precomputed)

    def to_csv(self) -> str:
        """A row for each listed film, or one for a side without any, with the page's figures and settings."""
        visit, metrics, parameters = self.visit, self.metrics(), list(parameter_fields())
        shared = {
            **{f"ease_{metric.name}": metric.ease for metric in metrics},
            "themes": "|".join(each.tag for each in visit.selected_themes.values()),
            "topics": "|".join(each.tag for each in visit.selection.values()),
            "user": visit.person.user,
            "held_out": self.test is not None,
            **provenance(visit),
        }
        rows = []
        for side in self.sides:
            settings = side.method.name, *map(side.method.parameters.get, parameters)
            figures = [None if side.refusal else getattr(metric, side.name) for metric in metrics]
            films = self._film_cells(side) or [(None,) * len(_OF_A_FILM)]
            rows += [[side.name, *film, *settings, *figures, *shared.values()] for film in films]
        settable = (name.strip("_") for name in parameters)
        names = (metric.name for metric in metrics)
        return csv_text(["side", *_OF_A_FILM, "method", *settable, *names, *shared], rows)

    def _film_cells(self, side: Side) -> list[tuple[Any, ...]]:
        others, ratings, relevant = self.other(side).ranks, self.held_out_ratings(), self.relevant()
        cells = []
        for rank, found in enumerate(side.films, 1):
            title = self.visit.model.catalogue.dated_title(found.item)
            hit = None if self.test is None else found.item in relevant
            marks = others.get(found.item), ratings.get(found.item), hit
            cells.append((rank, found.id, title, found.score, found.filled, *marks))
        return cells

    def coverage(self) -> list[Aspect]:
        """The strongest intents, with each list's share counted as p(a | u) is: without the selected topics."""
        intents = self.steered.batch.intents[0]
        counts = np.array([self.aspect_counts(side) for side in self.sides])
        if self.shared.aspects == "topics":
            counts[:, list(self.steered.steering.selected)] = 0
        shares = normalised(counts)
        return [
            Aspect(self.aspect_name(at), float(intents[at]), counts[:, at].tolist(), shares[:, at].tolist())
            for at in np.argsort(-intents, kind="stable")[: min(_CHARTED, np.count_nonzero(intents))].tolist()
        ]

    def aspect_name(self, aspect: int) -> str:
        if self.shared.aspects == "topics":
            return self.visit.wheel.name(aspect)
        return self.visit.model.catalogue.genres.names[aspect]
