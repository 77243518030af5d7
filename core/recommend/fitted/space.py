"""Every film, rated or not, as a point in one space of taste, with its audience and its quality.

A film's point is what its ratings say, plus a stand-in from its content for the viewers that the ratings lack. So a new
film is all stand-in, a much rated one hardly at all, and one passes into the other as ratings come.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from core.recommend.fitted.audience import expected_audience
from core.recommend.fitted.content import Content, bands, eras
from core.recommend.fitted.factors import fit_factors
from core.recommend.fitted.ridge import anchors_of, predict
from core.storage.store import Values

RIDGE = 0.3
RIDGE_FOR_FEW = 0.02
"""An anchor's penalty is ``RIDGE`` x (1 + this x a famous film's viewers / its own): few viewers are noisy."""
STAND_IN = 0.4
"""What a missing viewer counts for. It sets the share of lists that unrated films take."""
EXTRA_VIEWERS = 2
"""Every film is taken to lack this many, so that content steadies one with a rating or two."""
EVENING = (0, 0.75)
"""How far stand-ins are brought to one length, without and with a known renown. Their length is a guess at fame."""
DOUBT = 8
"""A film's ratings and its content count equally for its quality at this many ratings."""
BY_RATINGS = 0.05
"""The points' part of a similarity. The rest is content."""
PERIODS = 14

_FAMOUS = 100
_FAME_BANDS = 12


@dataclass(frozen=True, eq=False)
class Space:
    content: Content
    points: np.ndarray
    """Films x directions. A dot product is how much liking one film speaks for another."""
    audience: np.ndarray
    """Real and expected viewers."""
    quality: np.ndarray
    """Stars above what its viewers usually give."""
    thinness: np.ndarray
    """The share of its audience whose ratings are missing, from 0 to 1."""

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.maximum(np.sqrt(np.einsum("ij,ij->i", self.points, self.points)), 1e-12)

    @cached_property
    def fame(self) -> np.ndarray:
        """The logarithm of the audience, relative to a famous film's. Below a 300th of that, films are alike."""
        famous = _famous(self.audience)
        return np.log((self.audience + max(1, famous / 300)) / famous).astype(np.float32)

    @cached_property
    def viewing(self) -> np.ndarray:
        """Each film's share of all viewing."""
        return (self.audience / self.audience.sum(dtype=np.float64)).astype(np.float32)

    @cached_property
    def usual_features(self) -> np.ndarray:
        return self.viewing @ self.content.features

    @cached_property
    def fame_bands(self) -> csr_array:
        return bands(self.fame, -7, 1, _FAME_BANDS)

    @cached_property
    def periods(self) -> csr_array:
        return eras(self.content.years, PERIODS)

    def similarity(self, films: np.ndarray, others: np.ndarray | None, by_ratings: float = BY_RATINGS) -> np.ndarray:
        """Films x others (None: all), from 0 to 1: the features' dot product, mixed with the points' cosine."""
        chosen = slice(None) if others is None else others
        cosine = self.points[films] @ self.points[chosen].T / np.outer(self.lengths[films], self.lengths[chosen])
        features = self.content.features
        theirs = features if others is None else features[others]
        shared = (theirs @ features[films].T).toarray().T
        return np.maximum(by_ratings * cosine + (1 - by_ratings) * shared, 0)


def fit_space(ratings: csr_array, content: Content, seed: int) -> Values:
    """The arrays of a ``Space``."""
    viewers = np.bincount(ratings.indices, minlength=ratings.shape[1])
    points = fit_factors(ratings, content.feedback, seed)
    surplus = _surplus(ratings)
    roots = np.sqrt(viewers + EXTRA_VIEWERS)

    anchors = anchors_of(viewers, content.described)
    numbers = np.column_stack([roots, surplus / (viewers + 3)])[anchors]
    targets = np.hstack([points[anchors] / roots[anchors, None], numbers - numbers.sum(axis=0) / max(len(anchors), 1)])
    penalties = RIDGE * (1 + RIDGE_FOR_FEW * _famous(viewers) / viewers[anchors])
    predicted = predict(content.features, anchors, targets, penalties)
    stand_ins, likely_roots, likely_surplus = predicted[:, :-2], predicted[:, -2], predicted[:, -1]
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", stand_ins, stand_ins)), 1e-6)

    signs = np.column_stack([likely_roots, np.log(lengths), content.hints])
    guess = _regress(signs, np.log(np.maximum(viewers, 1)), np.isin(np.arange(len(viewers)), anchors))
    audience = expected_audience(viewers, content.years, content.renown, guess)

    if len(anchors):
        leaders = np.argsort(-viewers[anchors], kind="stable")[: 3 * _FAMOUS]
        usual = lengths[anchors[leaders]].mean()
        evened = (usual / lengths) ** np.where(np.isnan(content.renown), *EVENING)
        restored = np.linalg.norm(targets[leaders, :-2], axis=1).mean() / max(usual, 1e-3)
        missing = (audience - viewers + EXTRA_VIEWERS) / np.sqrt(audience + EXTRA_VIEWERS)
        stand_ins *= (STAND_IN * missing * evened * restored * content.described)[:, None].astype(np.float32)
        points += stand_ins

    # Content speaks for a film's quality only where its regard is unknown: both would count a genre's fans twice.
    regarded = ~np.isnan(content.regard)
    signs = np.column_stack([likely_surplus * ~regarded, regarded, np.nan_to_num(content.regard)])
    prior = _regress(signs, surplus / np.maximum(viewers, 1), np.minimum(viewers, DOUBT))
    quality = (surplus + DOUBT * prior) / (viewers + DOUBT)
    thinness = 1 - viewers / (audience + EXTRA_VIEWERS)
    facts = {"audience": audience, "quality": quality, "thinness": thinness}
    return {"points": points} | {name: values.astype(np.float32) for name, values in facts.items()}


def _famous(viewers: np.ndarray) -> float:
    """The mean audience of the best-known films."""
    return float(np.sort(viewers[viewers > 0])[-_FAMOUS:].mean())


def _surplus(ratings: csr_array) -> np.ndarray:
    """The sum of each film's ratings, less its raters' means. A mean counts five ratings at everyone's mean too."""
    counts = np.diff(ratings.indptr)
    means = (ratings.sum(axis=1) + 5 * ratings.data.mean(dtype=np.float64)) / (counts + 5)
    return np.bincount(ratings.indices, ratings.data - np.repeat(means.astype(np.float32), counts), ratings.shape[1])


def _regress(signs: np.ndarray, target: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Every film's fitted value, by weighted least squares with a constant and a slight penalty."""
    signs = np.column_stack([signs, np.ones(len(signs))])
    weighted = signs.T * weights
    return signs @ np.linalg.solve(weighted @ signs + np.eye(signs.shape[1]), weighted @ target)
