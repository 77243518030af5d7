"""Two methods' lists for one person, from the same seeds and candidates, and their figures."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from core.errors import TasteWheelError
from core.evaluate.metrics import Judge
from core.recommend.aspects import normalised
from core.recommend.calibration import RELEVANT
from core.recommend.listing import make_list
from core.recommend.methods import METHODS, label, with_defaults
from core.recommend.recommendation import Recommendation
from core.recommend.settings import ListSettings, MethodName, MethodSettings
from core.recommend.steering import Steered
from dashboard.components.held_out import TrainingVisit
from dashboard.figures.coverage import Aspect
from dashboard.visit import Visit

DEFAULT_METHODS: dict[str, MethodName] = {"left": "ib", "right": "ia-ib-wb"}
LONGEST = 50
MOST_DIVIB_STEPS = 150_000_000
"""DivIB looks at every film of every seed's pool k times. This many take about a second."""

_CHARTED = 12


class SharedSettings(ListSettings):
    n: int = Field(default=10, ge=1, le=LONGEST)
    held_out: bool = False


def shared_settings(visit: Visit) -> SharedSettings:
    """The wheel weighs topics, so the intents over genres are always counts."""
    shared = visit.address.settings(SharedSettings)
    return shared.replace(intents="counts") if shared.aspects == "genres" else shared


def side_settings(visit: Visit, side: str) -> MethodSettings:
    """A side's method and the parameters that it has. Others may linger in the address, and change nothing."""
    asked = visit.address.settings(MethodSettings, f"{side}-", method=DEFAULT_METHODS[side])
    own = {name: getattr(asked, name) for name in METHODS[asked.method].parameters}
    return with_defaults(MethodSettings(method=asked.method, **own))


@dataclass(frozen=True)
class Side:
    name: str
    settings: MethodSettings
    films: list[Recommendation]
    refusal: str | None = None
    """Why it has no list."""

    @property
    def label(self) -> str:
        return label(self.settings)

    @property
    def ranks(self) -> dict[int, int]:
        """The rank of each listed film, from 1."""
        return {found.item: rank for rank, found in enumerate(self.films, 1)}


class Metric(NamedTuple):
    name: str
    left: float
    right: float
    ease: float


class Comparison:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.shared = visit, shared_settings(visit)
        methods = {name: side_settings(visit, name) for name in DEFAULT_METHODS}
        training = visit if isinstance(visit, TrainingVisit) else None
        profile = visit.profile_settings
        engine = training.engine if training else None
        self.steered = visit.model.steer(visit.person.history, visit.steering(), self.shared, profile, engine)
        self.test = None if training is None else _among(training.test, self.steered.candidates())
        """The held-out ratings of the films that can be listed."""
        self.sides = [self._side(name, settings, self.steered) for name, settings in methods.items()]
        self._binary = visit.about.feedback == "binary"

    def _side(self, name: str, settings: MethodSettings, steered: Steered) -> Side:
        """As in an evaluation, a list that is judged against held-out ratings is not filled."""
        try:
            _check_cost(steered, settings)
        except TasteWheelError as error:
            return Side(name, settings, [], str(error))
        return Side(name, settings, make_list(steered, settings, self.shared.n, fill=self.test is None))

    def other(self, side: Side) -> Side:
        return self.sides[side is self.sides[0]]

    def held_out_ratings(self) -> dict[int, float]:
        return {} if self.test is None else dict(zip(self.test.indices.tolist(), self.test.data.tolist(), strict=True))

    def relevant(self) -> set[int]:
        """The films that count as hits."""
        return {item for item, rating in self.held_out_ratings().items() if self._binary or rating >= RELEVANT}

    def metrics(self) -> list[Metric]:
        """Each figure of the two lists, and of EASE alone, which like IA-IB's relevance reads the whole history."""
        judge = Judge.of(self.steered.batch, self.shared.n, self.test, self._binary)
        intents, columns = self.steered.batch.intents[0], []
        for side in (*self.sides, self._side("ease", MethodSettings(method="ease"), self.steered.unseeded())):
            columns.append(judge.one(list(side.ranks)) | {"intents": float(intents @ (self._counts(side) > 0))})
        return [Metric(name, *(column[name] for column in columns)) for name in columns[0]]

    def coverage(self) -> list[Aspect]:
        """The strongest intents, with each list's share counted as p(a | u) is: without the selected topics."""
        intents = self.steered.batch.intents[0]
        counts = np.array([self._counts(side) for side in self.sides])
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

    def _counts(self, side: Side) -> np.ndarray:
        """How many of a list's films have each aspect."""
        aspects = self.steered.batch.aspects
        return np.bincount(aspects[list(side.ranks)].indices, minlength=aspects.shape[1])


def _among(row: csr_array, mask: np.ndarray) -> csr_array:
    kept = row.copy()
    kept.data *= mask[kept.indices]
    kept.eliminate_zeros()
    return kept


def _check_cost(steered: Steered, settings: MethodSettings) -> None:
    if settings.method != "divib":
        return
    assert settings.b is not None
    seeds, tiers = steered.batch.seeds.nnz, max(1, len(steered.steering.selected))
    pool = min(settings.b * settings.k * tiers, np.count_nonzero(steered.candidates()))
    if seeds * pool * settings.k > MOST_DIVIB_STEPS:
        raise TasteWheelError(
            f"DivIB would take too long with k = {settings.k} and b = {settings.b} on {seeds:,} seeds. Lower k or b."
        )
