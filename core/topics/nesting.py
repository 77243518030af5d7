"""How topics sit inside themes."""

import numpy as np

from core.catalogue.catalogue import Labels
from core.topics.algebra import members, unit_rows
from core.topics.clustering import cluster
from core.topics.sensitive import sensitive_subject
from core.topics.theming import Theming

FITS = 0.4
"""A tag that is no cue still speaks for a theme if this share of its films have the theme. Otherwise it is loose."""
NO_CUE = 0.4
"""How well such a tag speaks for the theme, at most."""
MOST_PAIRED = 3_000
"""How many tags of one theme are compared pair by pair."""


def place_tags(theming: Theming, tags: Labels) -> tuple[np.ndarray, np.ndarray]:
    """Each tag's theme, and how well it speaks for it: from 0, for a loose or sensitive tag, to 1."""
    fits, is_cue = theming.fits, theming.cues.any(axis=1)
    usual = tags.counts @ fits / tags.counts.sum()
    # Of two themes that hold as many of a tag's films, the smaller says more about it.
    telling = fits * np.log((fits + 1e-9) / (usual + 1e-9))
    theme_of_tag = np.where(is_cue, theming.cues.argmax(axis=1), telling.argmax(axis=1))
    fit = fits[np.arange(len(fits)), theme_of_tag]
    speaks = (is_cue | (fit >= FITS)) & (_subjects(tags) < 0)
    return theme_of_tag, (
        speaks * np.maximum(fit, 0.01) * np.where(is_cue, np.sqrt(theming.cues.max(axis=1)), NO_CUE)
    ).astype(np.float32)


def pools_of(tags: Labels, theme_of_tag: np.ndarray, fit: np.ndarray, moods: np.ndarray) -> np.ndarray:
    """Numbers for the tags, such that no topic should mix two.

    A theme's own tags, its loose ones and each of its ``moods`` are apart. Below 0 are the sensitive subjects, each to
    be one topic, so that one mute hides all of it and nothing else.
    """
    subjects = _subjects(tags)
    pools = 2 * theme_of_tag + (fit == 0)
    pools[moods] = pools.max() + 1 + np.arange(np.count_nonzero(moods))
    return np.where(subjects >= 0, -1 - subjects, pools)


def split_themes(
    theming: Theming, tags: Labels, theme_of_tag: np.ndarray, pools: np.ndarray, size: int, linkage: str
) -> np.ndarray:
    """Each tag's topic, of exactly ``size``. Topics keep to ``pools`` if there are enough, or else to themes."""
    for candidate in (pools, np.where(pools < 0, pools, theme_of_tag), theme_of_tag):
        keys, pool_of_tag = np.unique(candidate, return_inverse=True)
        if len(keys) <= size:
            break
    sizes = np.bincount(pool_of_tag)
    # Common tags and strong cues are the tags that people see and select, so their topics are the finest.
    claims = np.bincount(pool_of_tag, np.sqrt(tags.counts) * (1 + theming.cues.max(axis=1) ** 2))
    counts = _apportion(size, claims * np.where(keys < 0, 1e-9, 1), sizes)
    topic_of_tag = np.empty(len(pools), np.int32)
    for pool, first in enumerate(np.cumsum(counts) - counts):
        own = np.flatnonzero(pool_of_tag == pool)
        own = own[np.argsort(-tags.counts[own], kind="stable")]
        topic_of_tag[own] = first + _cluster_commonest(theming.vectors[own], counts[pool], linkage)
    return topic_of_tag


def themes_of_topics(affinity: np.ndarray) -> np.ndarray:
    """Each topic's theme, from topics x themes. It is the best one, except that no theme is left without a topic."""
    best = affinity.argmax(axis=1)
    if len(np.unique(best)) < affinity.shape[1]:
        from scipy.optimize import linear_sum_assignment

        topics, themes = linear_sum_assignment(affinity, maximize=True)
        best[topics] = themes
    return best.astype(np.int32)


def _subjects(tags: Labels) -> np.ndarray:
    return np.array([sensitive_subject(name) for name in tags.names])


def _apportion(total: int, claims: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """Whole numbers from 1 to their limits that add up to ``total``, in proportion to the claims."""
    counts = np.ones(len(claims), np.int64)
    for _ in range(total - len(claims)):
        counts[np.where(counts < limits, claims / (counts + 0.5), -1).argmax()] += 1
    return counts


def _cluster_commonest(vectors: np.ndarray, count: int, linkage: str) -> np.ndarray:
    """Rows come commonest first. Those past the limit join the nearest group."""
    common = vectors[: max(MOST_PAIRED, count)]
    groups = cluster(common, count, linkage)
    centres = unit_rows(members(groups, count).T @ common)
    return np.append(groups, (vectors[len(common) :] @ centres.T).argmax(axis=1))
