import numpy as np
import pytest
from scipy.sparse import csr_array

from core.profile.fictitious_play import OPTIMISM, TURN_WORK, play_fictitiously


def random_game(seed):
    """Shares are eighths, so that sums are exact and ties are frequent."""
    rng = np.random.default_rng(seed)
    films, topics = rng.integers(1, 40, size=2)
    return rng.multinomial(8, rng.dirichlet(np.full(topics, 0.3), size=films)) / 8


def play_literally(payoff, gap):
    topic_plays, film_plays = np.zeros(payoff.shape[1]), np.zeros(payoff.shape[0])
    while (payoff @ topic_plays).min() <= (1 - gap) * (film_plays @ payoff).max() + 1e-6:
        film = (payoff @ topic_plays).argmin()
        film_plays[film] += 1
        topic_plays[(film_plays @ payoff + OPTIMISM * payoff[film]).argmax()] += 1
    return topic_plays, film_plays


@pytest.mark.parametrize("seed", range(25))
def test_every_turn_is_the_literal_best_answer(seed):
    payoff = random_game(seed)
    for found, literal in zip(play_fictitiously(csr_array(payoff), 0.05), play_literally(payoff, 0.05), strict=True):
        np.testing.assert_array_equal(found, literal)


def test_play_ends_when_its_work_is_spent():
    topic_plays, film_plays = play_fictitiously(csr_array(np.eye(50)), 0.05, most_work=10 * (TURN_WORK + 1))
    assert topic_plays.sum() == film_plays.sum() == 10
