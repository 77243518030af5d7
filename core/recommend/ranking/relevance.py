"""How likely a person is to like each film, from centred ratings, the films' content, their quality, fame and age.

Each signal is a logarithm or near to one, so their weighted sum is the logarithm of a chance, up to a constant for each
person. This stands where the paper has a recommender's scores and their Platt scaling (section 4.4).
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from core.catalogue.catalogue import laid_out_like
from core.recommend.fitted.factors import liking
from core.recommend.fitted.space import Space
from core.recommend.ranking.aspects import normalised
from core.recommend.ranking.content_signal import content_signal, leaders, relative

ORDINARY_LIKING = 15
"""A person's shares of periods, genres and degrees of fame are counted as if this much ordinary liking were added."""
LEAST_SHARE = 0.005
BALANCING_STEPS = 4
CROWDED = 1.5
"""A genre crowds the leading films once it has this many times its share of the person's liking."""
OBSCURE = 1.8
"""Being little known helps a film down to this far below a person's usual fame. Further, films that nobody knows would
win."""

_CUT_OFF = 4
"""How quickly a film below the leaders stops counting as one."""


class Weights(NamedTuple):
    """Chosen on validation splits; ``benchmarks/tune_lists.py`` measures other values there."""

    ratings: float = 4.2
    content: float = 0.25
    shift: float = 3.0
    """Times the square of the mean thinness of a person's liked films, this passes from ratings to content."""
    quality: float = 1.6
    fame: float = -1.4
    """It offsets the ratings' bias to famous films, and so shrinks with their weight. ``towards_fame`` is added."""
    reach: float = 0.6
    period: float = 0.4
    crowding: float = 0.4


def log_relevance(space: Space, histories: csr_array, weights: Weights, towards_fame: float = 0) -> np.ndarray:
    """People x films: the weighted sum of these signals.

    ratings  log(0.1 + EASE's score, or 0 if that is negative)
    content  asinh(2 x the film's features . the person's features less everyone's)
    quality  stars above what the film's viewers usually give
    fame     the logarithm of its audience, but no less than ``OBSCURE`` below the person's usual one
    reach    log(the share of the person's liking that goes to films of this fame / that share of everyone's viewing)
    period   log(the share of their liking that goes to this period / its share of their leading films)
    crowding the same for ``CROWDED`` times each of its genres' shares, summed over those where it is negative

    The first two scores are divided by their mean over the person's leading unseen films. The last two signals are
    added in ``BALANCING_STEPS`` steps, each on the films that lead by then. So the leaders come from the person's own
    periods, and new films compete with old ones although less is known of them. And someone who likes some animation
    and some romance does not get only animated romances, which the content score would count twice.
    """
    likings = laid_out_like(histories, liking(histories.data, space.content.feedback))
    liked = laid_out_like(histories, np.maximum(likings.data, 0))
    unseen = histories.toarray() == 0

    by_ratings = relative((likings @ space.points) @ space.points.T, unseen)
    by_content = content_signal(space.content, space.usual_features, histories, unseen)

    shift = weights.shift * np.square(_mean(liked, space.thinness))
    total = np.log(np.maximum(by_ratings, 0) + 0.1) * (weights.ratings - shift)
    total += by_content * (weights.content + shift)
    total += space.quality * weights.quality
    above_obscure = space.fame - (_mean(liked, space.fame) - OBSCURE)
    total += np.maximum(above_obscure, 0) * weights.fame * (1 - shift / weights.ratings)
    total += (above_obscure if towards_fame > 0 else np.abs(above_obscure)) * towards_fame
    usual = normalised(space.viewing @ space.fame_bands)
    total += _by_film(space.fame_bands, _log_lift(_shares(space, space.fame_bands, liked), usual) * weights.reach)

    periods, genres = space.periods, space.content.genres
    own_periods, own_genres = _shares(space, periods, liked), _shares(space, genres, liked)
    for _ in range(BALANCING_STEPS):
        last = leaders(np.where(unseen, total, -np.inf)).min(axis=1, keepdims=True)
        leading = np.exp(np.minimum(_CUT_OFF * (total - last), 0)) * unseen
        lacking = _log_lift(own_periods, normalised(leading @ periods))
        room = _log_lift(CROWDED * own_genres, normalised(leading @ genres))
        total += _by_film(periods, lacking * weights.period)
        total += _by_film(genres, np.minimum(room, 0) * weights.crowding)
    return total


def _mean(liked: csr_array, values: np.ndarray) -> np.ndarray:
    """People x 1: the mean over their films, weighed by liking."""
    return (liked @ values / np.maximum(liked.sum(axis=1), 1e-6))[:, None]


def _shares(space: Space, bands: csr_array, liked: csr_array) -> np.ndarray:
    """People x bands: where their liking goes."""
    return normalised((liked @ bands).toarray() + ORDINARY_LIKING * (space.viewing @ bands))


def _log_lift(wanted: np.ndarray, given: np.ndarray) -> np.ndarray:
    return np.log((wanted + LEAST_SHARE) / (given + LEAST_SHARE))


def _by_film(bands: csr_array, values: np.ndarray) -> np.ndarray:
    """From people x bands to people x films: the sum of the values, each times the film's share in that band."""
    return (bands @ values.T).T
