"""Every method, behind one interface."""

from collections.abc import Callable
from dataclasses import dataclass

from core.recommend import balanced, baselines, divib, neighbourhoods, rerank
from core.recommend.batch import Batch, Ranking
from core.recommend.neighbourhoods import Neighbourhoods
from core.recommend.settings import MethodName, MethodSettings

_RELEVANCE_LABELS = {"ease": "EASE relevance", "ib": "IB relevance"}


@dataclass(frozen=True)
class Method:
    """A method either chooses ``neighbourhoods``, whose weights are then summed, or makes its own ``ranking``."""

    label: str
    parameters: tuple[str, ...] = ()
    """The settings that it reads."""
    neighbourhoods: Callable[[Batch, MethodSettings], Neighbourhoods] | None = None
    ranking: Callable[[Batch, MethodSettings, int], Ranking] | None = None
    b: int | None = None
    lambda_: float | None = None
    uses_aspects: bool = True


METHODS: dict[MethodName, Method] = {
    "ib": Method("IB", ("k",), neighbourhoods.most_similar, uses_aspects=False),
    "ia-ib-w": Method("IA-IB w", ("k", "relevance"), neighbourhoods.weighted),
    "ia-ib-b": Method("IA-IB b", ("k", "b", "relevance"), neighbourhoods.bounded, b=20),
    "ia-ib-wb": Method("IA-IB wb", ("k", "b", "relevance"), neighbourhoods.weighted_bounded, b=20),
    "xquad": Method("xQuAD", ("k", "lambda_"), ranking=rerank.xquad, lambda_=0.7),
    "mmr": Method("MMR", ("k", "lambda_"), ranking=rerank.mmr, lambda_=0.5),
    "divib": Method("DivIB", ("k", "b", "lambda_"), divib.diversified, b=2, lambda_=0.1),
    "ease": Method("EASE", ranking=baselines.ease, uses_aspects=False),
    "popular": Method("Popularity", ranking=baselines.popular, uses_aspects=False),
    "balanced": Method("Balanced", ("lambda_",), ranking=balanced.balanced, lambda_=0.5),
}


def with_defaults(settings: MethodSettings) -> MethodSettings:
    """The settings with the method's own b and lambda where none was given."""
    method = METHODS[settings.method]
    missing = {name: getattr(method, name) for name in ("b", "lambda_") if getattr(settings, name) is None}
    return settings.model_copy(update=missing)


def label(settings: MethodSettings) -> str:
    """The method's name, with its source of relevance where it has one."""
    method = METHODS[settings.method]
    source = f", {_RELEVANCE_LABELS[settings.relevance]}" if "relevance" in method.parameters else ""
    return method.label + source


def rank(batch: Batch, settings: MethodSettings, n: int) -> Ranking:
    """Up to ``n`` films for each person of the batch. Short lists are not filled."""
    method, settings = METHODS[settings.method], with_defaults(settings)
    if method.ranking:
        return method.ranking(batch, settings, n)
    assert method.neighbourhoods
    return method.neighbourhoods(batch, settings).rank(batch, n)
