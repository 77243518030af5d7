"""What a method is. A file that defines one, and names an instance of it ``METHOD``, is all that a method needs."""

from functools import cache
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from pydantic import Field, TypeAdapter

from core.recommend.fitted.engine import Engine
from core.recommend.ranking.batch import Batch, Ranking
from core.recommend.ranking.neighbourhoods import Neighbourhoods
from core.recommend.settings import RelevanceName
from core.settings import Settings

Neighbours = Annotated[int, Field(ge=1, le=200, title="k", description="neighbours of each seen film")]
Bound = Annotated[int, Field(ge=1, le=100, title="b", description="choose the k among the b x k most similar")]
Diversity = Annotated[float, Field(ge=0, le=1, title="λ", description="the weight of diversity against relevance")]

_SECONDS_A_NEIGHBOUR = 3e-9


class Wording(NamedTuple):
    """How Compare explains a method's scores. ``{k}`` stands for the method's setting of that name."""

    each_adds: str = "rating × weight"
    """What each seen film adds to a score."""
    shows_weight: bool = True
    """False where the weight is only the product of the other columns."""
    unranked: str = "it has no positive score"
    unexplained: str = "Its score is {score:.4g}"
    """For a method that gives no evidence. ``{verb}`` is what users do with the catalogue's items."""
    terms: str = "weighted by λ"
    base_score: str = "Relevance"
    """The name of the score that a re-ranker starts from."""


class Method(Settings):
    """A way to rank films, together with its settings.

    Each field with a description is a parameter: it becomes a flag, a keyword, a control on Compare and a sweep of
    experiments. Methods that share a parameter's name share its flag.
    """

    name: str = Field(pattern="^[a-z0-9][a-z0-9_-]*$")
    label: str
    relevance: RelevanceName = "ease"
    """Whose scores order the films that fill a short list."""

    place: ClassVar[int] = 100
    """Orders the methods in menus and tables."""
    uses_aspects: ClassVar[bool] = True
    browses: ClassVar[bool] = False
    """Its k always grows until the list is full, as any method's does when browsing."""
    reranks: ClassVar[bool] = False
    """It arranges a few candidates one by one, so a long list is another list, and is slow."""
    is_sparse: ClassVar[bool] = False
    """It holds no value for each person and film, so a batch may have thousands of people."""
    wording: ClassVar[Wording] = Wording()
    not_fitted: ClassVar[frozenset[str]] = frozenset({"relevance"})
    """The fields that ``fit`` does not read. Settings that differ only in these share one fit."""

    def fit(self, engine: Engine) -> Any:
        """Learn from ``engine.ratings`` whatever the engine does not hold already. ``fitted`` gives it to ``rank``."""

    def fitted(self, engine: Engine) -> Any:
        """What ``fit`` returned. It runs once for each engine."""
        settings = tuple(value for name, value in self if name not in self.not_fitted)
        return engine.once((type(self), settings), lambda: self.fit(engine))

    def rank(self, batch: Batch, n: int) -> Ranking:
        """Up to ``n`` films for each person of the batch. Short lists are not filled."""
        raise NotImplementedError

    def fallback(self, batch: Batch) -> np.ndarray:
        """People x films: the scores that order the films which fill a short list."""
        return batch.relevance(self.relevance)

    def ranking_cost(self, batch: Batch, n: int) -> float:
        """About how many seconds ``rank`` takes for one person, once fitted. ``budget.py`` refuses lists by it."""
        return 0

    def reason_cost(self, batch: Batch) -> float:
        """The same for the evidence of one film."""
        return 0

    @property
    def settable(self) -> list[str]:
        """The names of the parameters, whether or not the others' values leave them any effect."""
        return [name for name, field in type(self).model_fields.items() if field.description]

    @property
    def parameters(self) -> dict[str, Any]:
        """The value of each parameter."""
        return {name: getattr(self, name) for name in self.settable}

    @property
    def schemas(self) -> dict[str, dict[str, Any]]:
        """The JSON Schema of each parameter, from which pages draw its control."""
        return {name: _schema(type(self), name) for name in self.parameters}

    @property
    def full_label(self) -> str:
        """The label, with the source of relevance where the method has one."""
        return f"{self.label}, {self.relevance.upper()} relevance" if "relevance" in self.parameters else self.label

    @property
    def built_in(self) -> bool:
        return type(self).__module__.startswith("core.")


class NeighbourhoodMethod(Method):
    """Each seed passes its rating, times a weight, to k neighbours. A film's score is the sum of what it gets."""

    k: Neighbours = 10

    def neighbourhoods(self, batch: Batch) -> Neighbourhoods:
        raise NotImplementedError

    def rank(self, batch: Batch, n: int) -> Ranking:
        return self.neighbourhoods(batch).rank(batch, n)

    def reason_cost(self, batch: Batch) -> float:
        return batch.seeds.nnz * self.k * _SECONDS_A_NEIGHBOUR


@cache
def _schema(kind: type[Method], name: str) -> dict[str, Any]:
    field = kind.model_fields[name]
    annotation: Any = Annotated[(field.annotation, Field(), *field.metadata)]
    title = field.title or name.strip("_").replace("_", " ").capitalize()
    return TypeAdapter(annotation).json_schema() | {"title": title, "default": field.default}
