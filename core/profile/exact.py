"""The game as a linear programme."""

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csr_array

from core.errors import TasteWheelError

MOST_FILMS = 5_000
MOST_SECONDS = 5
"""Size alone does not bound the time: films that spread evenly over thousands of topics take far longer."""

_OUT_OF_TIME = 1


def solve_exactly(payoff: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Optimal weights of the topics and of the films, in any scale. No row may be empty.

    HiGHS minimises sum(x) subject to Mx >= 1 and x >= 0. The dual values are the film player's strategy.
    """
    films, topics = payoff.shape
    if films > MOST_FILMS:
        raise TasteWheelError(
            f"The exact solver takes up to {MOST_FILMS:,} tagged titles, and this history has {films:,}. "
            "Use fictitious play."
        )
    result = linprog(np.ones(topics), A_ub=-payoff, b_ub=-np.ones(films), options={"time_limit": MOST_SECONDS})
    if result.status == _OUT_OF_TIME:
        raise TasteWheelError(f"The exact solver did not finish in {MOST_SECONDS} seconds. Use fictitious play.")
    if not result.success:
        raise TasteWheelError(f"The exact solver failed ({result.message}). Use fictitious play.")
    topic_weights, film_weights = (np.where(side > 1e-9, side, 0) for side in (result.x, -result.ineqlin.marginals))
    return topic_weights, film_weights
