"""Rating columns for unrated films, through which the methods that read only ratings can use them too."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from core.recommend.fitted.content import Content
from core.recommend.fitted.ease import suited_penalty
from core.recommend.fitted.factors import centred
from core.recommend.fitted.space import Space

FEWEST_RATERS = 3
MOST_RATERS = 100
WEIGHT = 0.7
"""A stand-in rating is scaled down by this, since its raters agree with each other more than real ones do."""
SCATTER = 0.3
"""Raters are drawn with chances in proportion to nearness^(1 / this). Were they simply the nearest, a few users would
rate every stand-in, and these would be each other's neighbours."""
MOST_LEVERAGE = 0.55
"""EASE learns a user's own row by heart as far as its leverage goes, and so would give a heavy user's stand-ins back to
them as their list. Users above this rate none."""
MOST_USERS = 4_000
"""Raters are chosen among this many users, evenly spaced."""

_PUBLISHED_FILMS = 1_000
_LEFTOVERS = 0.1
_BLOCK = 1024


def wanting(viewers: np.ndarray, content: Content) -> np.ndarray:
    """The films that get a column: those with content and no rating, unless they are leftovers."""
    unrated = (viewers == 0) & content.described
    return np.flatnonzero(unrated & (not are_leftovers(unrated, viewers, content.years)))


def are_leftovers(unrated: np.ndarray, viewers: np.ndarray, years: np.ndarray) -> bool:
    """A published data set has a few unrated films, none newer than its rated ones.

    They get no columns, so that the literal methods' lists on the papers' data are exactly those of the equations.
    """
    rated = viewers > 0
    newer = years[unrated] > np.nanmax(years[rated], initial=-np.inf)
    return bool(rated.sum() >= _PUBLISHED_FILMS and unrated.mean() < _LEFTOVERS and not newer.any())


def with_stand_ins(ratings: csr_array, space: Space, films: np.ndarray) -> csr_array:
    """Each film is rated by users whose taste lies near to it, as many as its audience, at its likely rating."""
    users = _raters(ratings)
    tastes = centred(ratings[users], space.content.feedback) @ space.points
    tastes /= np.maximum(np.linalg.norm(tastes, axis=1, keepdims=True), 1e-9) ** 0.5
    most = min(MOST_RATERS, len(users))
    random = np.random.default_rng(0)
    rows, columns = [], []
    for block in np.split(films, range(_BLOCK, len(films), _BLOCK)):
        nearness = space.points[block] @ tastes.T
        drawn = np.log(np.maximum(nearness, 1e-9)) + SCATTER * random.gumbel(size=nearness.shape)
        nearest = np.argsort(-drawn, axis=1, kind="stable")[:, :most]
        wanted = np.arange(most) < np.maximum(space.audience[block].round(), FEWEST_RATERS)[:, None]
        wanted &= np.take_along_axis(nearness, nearest, axis=1) > 0
        rows.append(users[nearest[wanted]])
        columns.append(block[wanted.nonzero()[0]])
    cells = np.concatenate(rows).astype(np.int32), np.concatenate(columns).astype(np.int32)
    likely = (ratings.data.mean(dtype=np.float64) + space.quality).clip(ratings.data.min(), ratings.data.max())
    return ratings + coo_array((WEIGHT * likely[cells[1]].astype(np.float32), cells), shape=ratings.shape).tocsr()


def _raters(ratings: csr_array) -> np.ndarray:
    """The users who may rate stand-ins. A row x has a leverage of at most x . x / (x . x + EASE's penalty)."""
    squares = ratings.power(2).sum(axis=1)
    leverage = squares / (squares + suited_penalty(ratings))
    users = np.flatnonzero((squares > 0) & (leverage <= MOST_LEVERAGE))
    return users[:: -(-len(users) // MOST_USERS)]
