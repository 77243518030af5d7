"""The measures of a list (Wasilewski and Hurley 2018, section 5.2). docs/research.md states each convention.

With d(k) = 1 / log2(k + 1) at rank k, and a film relevant when its held-out rating is 4 or more:

precision   relevant films / n
nDCG        the sum of d(k) (2^(r - 3) - 1) over relevant films, divided by that of the best possible list
alpha-nDCG  the same, where a relevant film gains (1 - alpha)^(earlier relevant films with it) for each of its aspects
ERR-IA      the sum over aspects of p(a | u) times the expected 1 / k of the rank at which a seeker of a stops
S-recall    aspects in the list / all aspects
DNG         the sum of 1 / 2^(k - 1) times the aspects that first appear on a relevant film at k
EILD        the mean over k, weighed by d(k), of the mean distance to the other ranks l, weighed by d(max(1, l - k))
EILD (rel)  the same, with only relevant films counting in the distances
novelty     the mean of -log2 of the share of training users who saw a film
recall      relevant films in the list / all relevant films
MRR         1 / the rank of the first relevant film
long tail   the share of the list that lies outside the most rated fifth of the training films
miscalibration  Steck's (2018) divergence of the list's aspects from the history's
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from core.compute.kernels import kernel
from core.recommend.fitted.calibration import RELEVANT
from core.recommend.ranking.batch import Batch
from core.recommend.ranking.shares import divergence_terms, history_shares, split_evenly

PAPER_METRICS = ("precision", "ndcg", "alpha_ndcg", "err_ia", "s_recall", "dng", "eild", "eild_rel")
METRICS = (*PAPER_METRICS, "novelty", "recall", "mrr", "long_tail", "miscalibration")
"""What is measured for each person."""
OF_ALL_LISTS = ("coverage", "gini")
LOWER_IS_BETTER = frozenset({"miscalibration", "gini"})
WITHOUT_RATINGS = ("s_recall", "eild", "novelty", "long_tail", "miscalibration")
"""The metrics that need no held-out ratings."""
LABELS = {
    "precision": "Precision",
    "ndcg": "nDCG",
    "alpha_ndcg": "α-nDCG",
    "err_ia": "ERR-IA",
    "s_recall": "S-recall",
    "dng": "DNG",
    "eild": "EILD",
    "eild_rel": "EILD (rel)",
    "novelty": "Novelty",
    "coverage": "Coverage",
    "recall": "Recall",
    "mrr": "MRR",
    "long_tail": "Long tail",
    "miscalibration": "Miscalibration",
    "gini": "Gini",
}
WHEEL_LABELS = {"on_target": "On target", "wheel_met": "Wheel met"}
REASON_LABELS = {"faithfulness": "Faithfulness", "by_chance": "By chance"}
ALL_LABELS = LABELS | WHEEL_LABELS | REASON_LABELS
ALPHA = 0.5
HEAD = 0.2
"""The share of the rated films that is not in the long tail."""


def extra_metrics(wheel: bool, reasons: bool) -> tuple[str, ...]:
    """What an experiment on the wheel measures for each person besides. ``controls.py`` defines them."""
    return (*(WHEEL_LABELS if wheel else ()), *(REASON_LABELS if reasons else ()))


def gini(places: np.ndarray) -> float:
    """Gini's index of how often each film is listed: 0 when all are equally often, and 1 - 1 / n when only one is."""
    count = len(places)
    return float(np.sort(places) @ (2 * np.arange(1, count + 1) - count - 1) / max(1, count * places.sum()))


class Fame(NamedTuple):
    """What the training ratings say of each film."""

    surprise: np.ndarray
    in_tail: np.ndarray

    @classmethod
    def of(cls, ratings: csr_array) -> "Fame":
        """A film that no training user saw counts as seen once. Films that tie with the last of the head are in it."""
        viewers = np.bincount(ratings.indices, minlength=ratings.shape[1])
        users = np.count_nonzero(np.diff(ratings.indptr))
        fewest = np.sort(viewers)[-max(1, round(HEAD * np.count_nonzero(viewers)))]
        return cls(-np.log2(np.maximum(viewers, 1) / users), viewers < fewest)


class _ByRank(NamedTuple):
    """What each rank adds to the aspect metrics, before its discount. Each is people x n."""

    alpha_gain: np.ndarray
    stopped: np.ndarray
    """The chance that the person stops here, satisfied."""
    new_aspects: np.ndarray
    new_relevant_aspects: np.ndarray
    distance: np.ndarray
    relevant_distance: np.ndarray


class Judge:
    """Measures lists of length ``n`` for some people. What does not depend on the list is computed once."""

    def __init__(
        self,
        aspects: csr_array,
        intents: np.ndarray,
        surprise: np.ndarray,
        n: int,
        held_out: csr_array | None = None,
        binary: bool = False,
        *,
        in_tail: np.ndarray | None = None,
        shares: np.ndarray | None = None,
    ) -> None:
        """``intents`` is people x aspects, ``surprise`` each film's novelty, and ``held_out`` people x films.

        The long tail needs a mask of its films, and miscalibration the histories' ``shares`` of aspects.

        With ``binary`` feedback every held-out film is relevant, with a gain of 1 and a stop probability of 1/2.
        """
        self._aspects = aspects
        self._film_shares = split_evenly(aspects)
        self._intents = intents
        self._shares = shares
        self._surprise = surprise
        self._in_tail = in_tail
        self._entries = aspects.indptr.astype(np.int32, copy=False), aspects.indices.astype(np.int32, copy=False)
        self._discount = 1 / np.log2(np.arange(n) + 2)
        self._names = WITHOUT_RATINGS if held_out is None else METRICS
        self._binary = binary
        liked = csr_array((len(intents), aspects.shape[0])) if held_out is None else held_out.astype(np.float64)
        liked.data[:] = RELEVANT if binary else liked.data * (liked.data >= RELEVANT)
        liked.eliminate_zeros()
        self._liked = liked
        people = np.repeat(np.arange(len(intents)), np.diff(liked.indptr))
        ranks = np.arange(liked.nnz) - liked.indptr[people]
        gains = _gain(liked.data[np.lexsort((-liked.data, people))]) * (ranks < n) / np.log2(ranks + 2)
        self._ideal = np.bincount(people, gains, len(intents))
        self._alpha_ideal = np.zeros(len(intents))
        if liked.nnz:
            relevant = liked.indptr.astype(np.int32), liked.indices.astype(np.int32)
            _ideal_alpha_dcg(*relevant, *self._entries, self._discount, np.ones(aspects.shape[1]), self._alpha_ideal)

    @classmethod
    def of(cls, batch: Batch, n: int, held_out: csr_array | None = None, binary: bool = False) -> "Judge":
        """For a batch's people, with its aspects and intents."""
        fame = batch.engine.once(Fame, lambda: Fame.of(batch.engine.ratings))
        shares = history_shares(batch.histories, batch.aspects)
        return cls(
            batch.aspects, batch.intents, fame.surprise, n, held_out, binary, in_tail=fame.in_tail, shares=shares
        )

    def one(self, items: Sequence[int]) -> dict[str, float]:
        """The metrics of a list of up to ``n`` films, when there is one person."""
        padded = np.array([[*items, *[-1] * (len(self._discount) - len(items))]])
        return {name: float(values[0]) for name, values in self(padded).items()}

    def __call__(self, items: np.ndarray) -> dict[str, np.ndarray]:
        """Each metric for each person, from lists (people x n) that -1 pads. An empty list scores the worst."""
        items, discount = np.ascontiguousarray(items, np.int32), self._discount
        listed, known = items >= 0, np.maximum(items, 0)
        ratings = self._liked[np.arange(len(items))[:, None], known].toarray() * listed
        hits = ratings > 0
        stop = hits / 2 if self._binary else (2**ratings - 1) / 32
        by_rank = _ByRank._make(np.zeros(items.shape) for _ in _ByRank._fields)
        _walk_lists(items, stop, *self._entries, self._intents, discount, by_rank)
        values = {
            "precision": hits.mean(axis=1),
            "ndcg": _share((_gain(ratings) * hits) @ discount, self._ideal),
            "alpha_ndcg": _share(by_rank.alpha_gain @ discount, self._alpha_ideal),
            "err_ia": by_rank.stopped @ (1 / np.arange(1, len(discount) + 1)),
            "s_recall": by_rank.new_aspects.sum(axis=1) / max(1, self._aspects.shape[1]),
            "dng": by_rank.new_relevant_aspects @ 0.5 ** np.arange(len(discount)),
            "eild": _share(by_rank.distance @ discount, listed @ discount),
            "eild_rel": _share(by_rank.relevant_distance @ discount, listed @ discount),
            "novelty": _share((self._surprise[known] * listed).sum(axis=1), listed.sum(axis=1)),
            "recall": _share(hits.sum(axis=1), np.diff(self._liked.indptr)),
            "mrr": hits.any(axis=1) / (hits.argmax(axis=1) + 1),
        }
        if self._in_tail is not None:
            values["long_tail"] = _share((self._in_tail[known] & listed).sum(axis=1), listed.sum(axis=1))
        if self._shares is not None:
            values["miscalibration"] = divergence_terms(self._shares, self._list_shares(items)).sum(axis=1)
        return {name: values[name] for name in self._names if name in values}

    def _list_shares(self, items: np.ndarray) -> np.ndarray:
        """People x aspects: the mean of the listed films' shares."""
        listed = items >= 0
        lengths = listed.sum(axis=1)
        parts = 1 / np.repeat(lengths, lengths), items[listed], np.append(0, lengths.cumsum())
        return (csr_array(parts, shape=(len(items), self._aspects.shape[0])) @ self._film_shares).toarray()


def _gain(ratings: np.ndarray) -> np.ndarray:
    return 2 ** (ratings - 3) - 1


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, 1)


@kernel
def _ideal_alpha_dcg(
    liked_start: np.ndarray,
    liked: np.ndarray,
    start: np.ndarray,
    aspect_of: np.ndarray,
    discount: np.ndarray,
    left: np.ndarray,
    out: np.ndarray,
) -> None:
    """Greedy over each person's relevant films, ties to the lower id. It overwrites ``liked``."""
    for person in range(len(out)):
        for rank in range(len(discount)):
            best, most = -1, 0.0
            for at in range(liked_start[person], liked_start[person + 1]):
                gain = 0.0
                if liked[at] >= 0:
                    for entry in range(start[liked[at]], start[liked[at] + 1]):
                        gain += left[aspect_of[entry]]
                if gain > most:
                    best, most = at, gain
            if best < 0:
                break
            out[person] += most * discount[rank]
            for entry in range(start[liked[best]], start[liked[best] + 1]):
                left[aspect_of[entry]] *= 1 - ALPHA
            liked[best] = -1
        for aspect in range(len(left)):
            left[aspect] = 1


@kernel
def _walk_lists(
    items: np.ndarray,
    stop: np.ndarray,
    start: np.ndarray,
    aspect_of: np.ndarray,
    intents: np.ndarray,
    discount: np.ndarray,
    out: _ByRank,
) -> None:
    aspects = intents.shape[1]
    alpha_left = np.empty(aspects)  # what an aspect still gains on a relevant film
    unsatisfied = np.empty(aspects)  # the chance that a seeker of the aspect is still looking
    uncovered = np.empty(aspects)
    marked = np.zeros(aspects)  # the aspects of the film at this rank
    for person in range(len(items)):
        for aspect in range(len(marked)):
            alpha_left[aspect], unsatisfied[aspect], uncovered[aspect] = 1, 1, 1
        for rank in range(items.shape[1]):
            item = items[person, rank]
            hit = stop[person, rank] > 0
            if item < 0:
                continue
            for entry in range(start[item], start[item + 1]):
                aspect = aspect_of[entry]
                out.new_aspects[person, rank] += uncovered[aspect]
                uncovered[aspect] = 0
                marked[aspect] = 1
                if hit:
                    out.alpha_gain[person, rank] += alpha_left[aspect]
                    out.stopped[person, rank] += intents[person, aspect] * unsatisfied[aspect] * stop[person, rank]
                    out.new_relevant_aspects[person, rank] += alpha_left[aspect] == 1
                    alpha_left[aspect] *= 1 - ALPHA
                    unsatisfied[aspect] *= 1 - stop[person, rank]
            total, relevant_total = 0.0, 0.0
            for other_rank in range(items.shape[1]):
                other = items[person, other_rank]
                if other < 0 or other_rank == rank:
                    continue
                shared = 0.0
                sizes = float(start[item + 1] - start[item]) * (start[other + 1] - start[other])
                for entry in range(start[other], start[other + 1]):
                    shared += marked[aspect_of[entry]]
                distance = 1 - shared / np.sqrt(sizes) if sizes else 0.0
                weight = discount[other_rank - rank - 1] if other_rank > rank else 1.0
                out.distance[person, rank] += weight * distance
                total += weight
                if hit and stop[person, other_rank] > 0:
                    out.relevant_distance[person, rank] += weight * distance
                    relevant_total += weight
            out.distance[person, rank] /= total if total else 1.0
            out.relevant_distance[person, rank] /= relevant_total if relevant_total else 1.0
            for entry in range(start[item], start[item + 1]):
                marked[aspect_of[entry]] = 0
