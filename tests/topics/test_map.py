import numpy as np
import pytest

from core.topics.build import build_topics
from core.topics.map import topic_map
from core.topics.settings import TopicSettings
from tests.topics.made_up import catalogue, planted


def test_topics_of_one_theme_lie_together_and_always_in_the_same_place():
    rng = np.random.default_rng(0)
    films = [[f"{theme} {tag}" for tag in rng.choice(12, 4)] for theme in "abcd" for _ in range(60)]
    topics = build_topics(catalogue(films), TopicSettings(n_topics=48))
    points = topic_map(topics)
    themes = np.array([name[0] for name in topics.labels.names])
    nearest = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1)[:, 1]
    assert (themes[nearest] == themes).mean() > 0.9
    np.testing.assert_array_equal(points, topic_map(topics))


@pytest.mark.parametrize("size", [1, 2, 5, 6, 12])
def test_few_topics_each_get_a_point_of_their_own(size):
    points = topic_map(build_topics(catalogue(planted()), TopicSettings(n_topics=size)))
    assert np.unique(points, axis=0).shape == (size, 2)
    assert np.abs(points).max() <= 1
