"""Balanced's relevance: EASE, blended with the scores of like-minded people, and lifted by content, rarity and trend.

EASE reads each seed as its rating plus ``centred`` times its stars above the person's mean. With ``recency``, that
share of its score comes from the latest seeds. Its best films are scored again by ``fitted/peers.py``, and the two are
blended. A score is about 1 for a person's best ten, and splits exactly into one part for each seed.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from core.catalogue.catalogue import laid_out_like
from core.recommend.fitted.engine import Engine
from core.recommend.fitted.peers import Fit, Peers, fit_peers
from core.recommend.methods.ease import evidence_cost, scoring_cost
from core.recommend.methods.method import Method
from core.recommend.ranking.batch import Batch, Evidence, Ranking
from core.recommend.ranking.best import LEADERS, best_of, one_over_best
from core.recommend.ranking.content_signal import content_signal
from core.storage.store import Values

CANDIDATES = 100
HALF_LIFE = 5
"""Among the latest seeds, a film weighs half as much for every this many that were seen after it."""
LATELY = 0.2
"""A film's trend is its share of this last part of all ratings, over its share of them all."""

_STEADYING_VIEWERS = 10
_LEAST_LIFT = 0.01
_SECONDS_A_PEER_RATING = 1.5e-9
_SECONDS_A_SEED = 6e-8

Recency = Annotated[
    float, Field(ge=0, le=1, description="the share of relevance that comes from the latest films seen")
]
Trend = Annotated[float, Field(ge=0, le=3, description="how far to favour the films that others have seen lately")]


class Signals(NamedTuple):
    """Chosen on validation splits. The last two are powers of what multiplies a score."""

    peers: float = 0.75
    """The peers' part of the blend, at full trust."""
    centred: float = 1.0
    content: float = 0.1
    rarity: float = 0.1


class EasePeers(Method):
    """Without dates, ``recency`` and ``trend`` change nothing."""

    recency: Recency = 0.0
    trend: Trend = 0.0
    signals: Signals = Signals()

    place = 9
    uses_aspects = False
    not_fitted = Method.not_fitted | {"recency", "trend", "signals"}

    def fit(self, engine: Engine) -> Peers:
        def build() -> Values:
            engine.progress("Learning from people with like taste", None)
            return fit_peers(engine.ratings, engine.seed, Fit())

        store = engine.store.within(engine.seed).built_by(fit_peers.__module__)
        return Peers(**store.part("peers", build))

    def rank(self, batch: Batch, n: int) -> Ranking:
        ease, peers = batch.engine.ease, self.fitted(batch.engine)
        read, lasting = self._read_by_ease(batch)
        by_ease, lifts = ease.scores(read), self._lifts(batch)
        items = best_of(batch, by_ease * lifts, max(CANDIDATES, n))[0]
        by_ease, lifts = (np.take_along_axis(each, items, axis=1) * (items >= 0) for each in (by_ease, lifts))
        by_peers = peers.scores(batch.seeds, items) * (items >= 0)

        share = self.signals.peers * peers.trust * (peers.row_of[items] >= 0)
        ease_factor = (1 - share) * lifts
        peer_factor = share * lifts * lasting * one_over_best(by_peers)
        relevance = np.maximum(ease_factor * by_ease + peer_factor * by_peers, 0)
        scale = np.ones(items.shape) if batch.seeds is batch.histories else _whole_history_lift(batch, items)
        scale *= one_over_best(scale * relevance)

        @cache
        def parts(person: int) -> Callable[[int], np.ndarray]:
            return peers.parts(batch.seeds[person : person + 1])

        def evidence(person: int, item: int) -> Evidence:
            span, cell = batch.seed_span(person), (person, np.argmax(items[person] == item))
            seen, ratings = batch.seeds.indices[span], batch.seeds.data[span]
            amounts = ease_factor[cell] * read.data[span] * ease.towards(seen, item)
            amounts += peer_factor[cell] * parts(person)(item)
            return Evidence(seen, ratings, scale[cell] * amounts / ratings)

        order = np.argsort(-scale * relevance, axis=1, kind="stable")[:, :n]
        best, scores = (np.take_along_axis(each, order, axis=1) for each in (items, scale * relevance))
        return Ranking(np.where(scores > 0, best, np.int32(-1)), scores, evidence)

    def ranking_cost(self, batch: Batch, n: int) -> float:
        return (3 if self.recency else 2) * scoring_cost(batch)

    def reason_cost(self, batch: Batch) -> float:
        by_film = np.diff(self.fitted(batch.engine).vectors.indptr)
        by_peers = by_film[batch.seeds.indices].sum() * _SECONDS_A_PEER_RATING
        return evidence_cost(batch) + by_peers + batch.seeds.nnz * _SECONDS_A_SEED

    def _read_by_ease(self, batch: Batch) -> tuple[csr_array, np.ndarray]:
        """What EASE is given for each seed, and the share of each person's relevance that does not follow the dates."""
        seeds, people = batch.seeds, batch.seeds.tocoo().coords[0]

        def per_best(scores: np.ndarray) -> np.ndarray:
            return one_over_best(best_of(batch, scores, LEADERS)[1])[people, 0]

        plain = batch.relevance("ease") if seeds is batch.histories else batch.engine.ease.scores(seeds)
        weights, lasting = per_best(plain), np.ones((seeds.shape[0], 1))
        if self.recency and batch.times is not None and seeds.nnz:
            fading = _fading(batch.histories, batch.times)[people, seeds.indices]
            latest = fading * per_best(batch.engine.ease.scores(laid_out_like(seeds, seeds.data * fading)))
            lasting[people[latest > 0]] = 1 - self.recency
            weights = lasting[people, 0] * weights + self.recency * latest
        means = batch.histories.sum(axis=1) / np.maximum(np.diff(batch.histories.indptr), 1)
        stars = seeds.data + self.signals.centred * (seeds.data - means[people])
        return laid_out_like(seeds, (stars * weights).astype(np.float32)), lasting

    def _lifts(self, batch: Batch) -> np.ndarray:
        """People x films."""
        engine = batch.engine
        logs = self.trend * engine.once(_log_trend, lambda: _log_trend(engine))
        logs = logs - self.signals.rarity * np.log(engine.audience + _STEADYING_VIEWERS)
        liked = batch.keep((content_signal,), lambda: _content(batch)) if self.signals.content else 0.0
        logs = np.broadcast_to(logs + self.signals.content * liked, batch.histories.shape)
        return np.exp(logs).astype(np.float32)


METHOD = EasePeers(name="ease-peers", label="EASE + peers")


def _content(batch: Batch) -> np.ndarray | float:
    """Without tags, content is little but genres, and favouring those only undoes what a re-ranker does."""
    engine = batch.engine
    log_tag_counts = engine.content.hints[:, 0]
    if not log_tag_counts.any():
        return 0.0
    usual = engine.once(_content, lambda: engine.popularity @ engine.content.features / engine.ratings.nnz)
    return content_signal(engine.content, usual.astype(np.float32), batch.histories, batch.unseen)


def _fading(histories: csr_array, times: np.ndarray) -> csr_array:
    """Each seen film's weight among the latest. Films of one moment weigh the same, and an undated one nothing."""
    from scipy.stats import rankdata

    later = [rankdata(-own, nan_policy="omit") - 1 for own in np.split(times, histories.indptr[1:-1])]
    return laid_out_like(histories, np.nan_to_num(0.5 ** (np.concatenate(later) / HALF_LIFE)).astype(np.float32))


def _log_trend(engine: Engine) -> np.ndarray:
    times = engine.origin.times
    if times is None or not times.data.any():
        return np.zeros(engine.size)
    late = times.data >= np.quantile(times.data[times.data > 0], 1 - LATELY)
    as_if_always = np.bincount(times.indices[late], minlength=engine.size) / late.mean()
    return np.log((as_if_always + _STEADYING_VIEWERS) / (engine.popularity + _STEADYING_VIEWERS))


def _whole_history_lift(batch: Batch, items: np.ndarray) -> np.ndarray:
    """Under steering the seeds are few. As in IA-IB, what they pass on is weighed by the whole history's relevance."""
    whole = np.take_along_axis(batch.relevance("ease"), items, axis=1) * (items >= 0)
    return np.maximum(whole * one_over_best(whole), _LEAST_LIFT)
