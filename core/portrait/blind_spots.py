"""Themes that a person has hardly touched, each with the film most likely to win them over."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.profile.record import LOW, Record
from core.profile.wedges import Wedge
from core.profile.wheel import Wheel
from core.recommend.listing import make_list
from core.recommend.methods.registry import EXPLORE, find_method
from core.recommend.recommendation import Recommendation
from core.recommend.steering import Steered
from core.topics.themes import Themes

RARELY = 0.5
"""A blind spot's share of the seen films is under this part of its usual reach."""
ON_THE_WHEEL = 12
FEW_FILMS, FEW_SHARE = 5, 0.02
"""Nor has the person seen more of it than the larger of this number and this share of their films."""
CENTRAL_FILMS = 60
"""A film to start on is in the best known and regarded third of so many that are most central to the theme."""
PROMISING_FILMS = 5
"""Blind spots are ranked by the relevance of the best few of those, times the square of how blind they are."""
OBSCURITY = 0.3
"""A film to start on is on the familiar side."""


class BlindSpot(NamedTuple):
    theme: Wedge
    start: Recommendation


def find_blind_spots(wheel: Wheel, record: Record, steered: Steered, most: int) -> tuple[BlindSpot, ...]:
    """A theme that they have tried and rate low, or have muted, is no blind spot. No film starts two of them."""
    themes, steering = record.themes, steered.steering
    exposure = record.has.mean(axis=0) / np.maximum(themes.usual_reach, 1e-12)
    blind = (exposure < RARELY) & (themes.usual_reach > 0) & ~(record.mean_ratings < LOW)
    blind &= record.has.sum(axis=0) <= max(FEW_FILMS, FEW_SHARE * len(record.has))
    blind[[*steering.muted_themes, *(wedge.id for wedge in wheel.themes[:ON_THE_WHEEL])]] = False

    method = find_method(EXPLORE, obscurity=OBSCURITY)
    relevance = np.exp(method.fallback(steered.batch)[0], dtype=np.float64) * steered.candidates()
    central = {theme: _starting_points(themes, theme) for theme in np.flatnonzero(blind).tolist()}

    def promise(theme: int) -> float:
        return float(np.sort(relevance[central[theme]])[-PROMISING_FILMS:].sum() * (1 - exposure[theme]) ** 2)

    found: list[BlindSpot] = []
    for theme in sorted(central, key=promise, reverse=True):
        if len(found) == most:
            break
        hidden = (*steering.hidden, *(spot.start.item for spot in found))
        wish = replace(steering, among=tuple(central[theme].tolist()), hidden=hidden)
        films = make_list(steered.resteer(wish), method, 1)
        found += [BlindSpot(wheel.theme(theme), film) for film in films]
    return tuple(found)


def _starting_points(themes: Themes, theme: int) -> np.ndarray:
    films = themes.films(theme)[:CENTRAL_FILMS]
    return films[np.argsort(themes.standing[films], kind="stable")[2 * len(films) // 3 :]]
