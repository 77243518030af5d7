"""One film for tonight."""

from collections.abc import Sequence

import numpy as np

from core.recommend.recommendation import Recommendation

DRAWN_FROM = 12


def pick_one(films: Sequence[Recommendation], draw: int) -> Recommendation | None:
    """One of a list's first films, the better ones likelier. Draws 0, 1, 2, ... give each before any comes again."""
    first = films[:DRAWN_FROM]
    if not first:
        return None
    chances = 1 / np.arange(2, len(first) + 2)
    random = np.random.default_rng([film.item for film in first])
    return first[random.choice(len(first), len(first), replace=False, p=chances / chances.sum())[draw % len(first)]]
