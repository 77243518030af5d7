"""Picks for two: films that both should like, taken so that neither person is left behind."""

from dataclasses import replace

import numpy as np

from core.recommend.budget import Budget
from core.recommend.methods.method import Method
from core.recommend.ranking.batch import Batch
from core.recommend.recommendation import Entry, Recommendation, explain_all
from core.recommend.steering import Steered

COMMON_GROUND = 2_000
"""The picks come from this many films, and at most a fifth of the candidates: those whose worse rank is best."""
HALVING_RANK = 5
"""The chance that a person likes a film is taken to fall as 1 / (1 + its rank for them / this)."""
OWN_LIST = 100
SAFER = 0.2
"""Two people agree more often on better-known films, so their obscurity is lowered by this."""


def picks_for_two(one: Steered, other: Steered, method: Method, n: int, rewatch: bool = False) -> list[Recommendation]:
    """The first person's recommendations, each with the second's as its ``partner``.

    Scores and reasons are each person's own, so scores need not fall down the list. A film must pass both people's
    steering. With ``rewatch``, one of them may have seen and liked it.
    """
    people, method = (one, other), for_two(method)
    listable = shared_candidates(one, other, rewatch)
    films = np.flatnonzero(listable)
    if not len(films):
        return []
    budget = Budget()
    ranks = np.array([_ranks(each.batch.among(listable), method, films, budget) for each in people])
    common = np.argsort(ranks.max(axis=0), kind="stable")[: max(min(COMMON_GROUND, len(films) // 5), n)]
    chosen = films[common[take_fairly(1 / (1 + ranks[:, common] / HALVING_RANK), n)]]
    ours, theirs = (_explained(each, method, chosen, budget) for each in people)
    return [replace(film, partner=partner) for film, partner in zip(ours, theirs, strict=True)]


def shared_candidates(one: Steered, other: Steered, rewatch: bool) -> np.ndarray:
    """A mask of the films that can be picked for both."""
    return _listable(one, rewatch) & _listable(other, rewatch) & (one.batch.unseen[0] | other.batch.unseen[0])


def for_two(method: Method) -> Method:
    obscurity = method.parameters.get("obscurity")
    return method if obscurity is None else method.replace(obscurity=max(0, obscurity - SAFER))


def take_fairly(chances: np.ndarray, n: int) -> list[int]:
    """Columns of people x films. Each adds most to the product of the people's expected numbers of liked films."""
    expected = np.zeros((len(chances), 1))
    chosen: list[int] = []
    for _ in range(min(n, chances.shape[1])):
        welfare = (expected + chances).prod(axis=0)
        welfare[chosen] = -1
        chosen.append(int(welfare.argmax()))
        expected += chances[:, chosen[-1:]]
    return chosen


def _listable(steered: Steered, rewatch: bool) -> np.ndarray:
    return steered.candidates() | steered.rewatchable() if rewatch else steered.candidates()


def _ranks(batch: Batch, method: Method, films: np.ndarray, budget: Budget) -> np.ndarray:
    """From 0, by relevance. The films of the method's own list then share out their ranks in its order."""
    ranks = np.empty(len(films))
    ranks[np.argsort(-method.fallback(batch)[0, films], kind="stable")] = np.arange(len(films))
    listed = budget.rank(method, batch, OWN_LIST).items[0]
    places = np.searchsorted(films, listed[listed >= 0])
    ranks[places] = np.sort(ranks[places])
    return ranks


def _explained(steered: Steered, method: Method, films: np.ndarray, budget: Budget) -> list[Recommendation]:
    """The method scores these films alone, with neighbourhoods wide enough for all of them."""
    allowed = np.isin(np.arange(steered.catalogue.size), films)
    wide = method.model_copy(update={"k": len(films)}) if "k" in method.parameters else method
    budget.allow_reasons(wide, steered.batch, len(films))
    ranking = budget.rank(wide, steered.batch.among(allowed), len(films))
    sources = {item: (ranking, place) for place, item in enumerate(ranking.items[0].tolist())}
    return explain_all(steered, [Entry(item, sources.get(item)) for item in films.tolist()])
