"""The game as a linear programme."""

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csr_array

from core.errors import TasteWheelError


def solve_exactly(payoff: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Optimal weights of the topics and of the films, in any scale. No row may be empty.

    HiGHS minimises sum(x) subject to Mx >= 1 and x >= 0. The dual values are the film player's strategy.
    """
    films, topics = payoff.shape
    result = linprog(np.ones(topics), A_ub=-payoff, b_ub=-np.ones(films))
    if not result.success:
        raise TasteWheelError(f"The exact solver failed ({result.message}). Use fictitious play.")
    topic_weights, film_weights = (np.where(side > 1e-9, side, 0) for side in (result.x, -result.ineqlin.marginals))
    return topic_weights, film_weights
