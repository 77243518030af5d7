import numpy as np
import pytest

from core.errors import TasteWheelError
from core.profile.game import play
from core.profile.settings import ProfileSettings
from core.profile.smooth import play_smoothly
from core.profile.wheel import make_wheel
from core.topics.build import build_topics
from core.topics.settings import TopicSettings
from tests.topics.made_up import catalogue, planted, random_tags, seen

EXTRA = [["lawyer", "sheriff"], ["robot"], ["alien"], ["space travel"], ["robot"], ["space"], []]
BRIDGE, ROBOT, ALIEN, TRAVEL, SECOND_ROBOT, PLAIN_SPACE, UNTAGGED = range(60, 67)
TRIAL = 20
TOPICS = build_topics(catalogue(planted() + EXTRA), TopicSettings(n_topics=3, tag_similarity="cooccurrence"))
SPACE, COURT, COWBOY = map(TOPICS.find, ("space", "court", "cowboy"))


def wheel_of(*items, topics=TOPICS, coverage=1, **edits):
    history, settings = seen(*items), ProfileSettings(solver="exact")
    marks = play_smoothly(topics.themes, history, settings) if coverage < 1 else None
    return make_wheel(topics, history, marks, play(topics, history, settings) if coverage else None, coverage, **edits)


def test_the_dial_runs_from_the_smooth_game_to_the_papers():
    marks, between, covers = (wheel_of(0, 1, 2, TRIAL, UNTAGGED, coverage=coverage) for coverage in (0, 0.25, 1))
    assert covers.weights[[SPACE, COURT, COWBOY]] == pytest.approx([0.5, 0.5, 0])
    assert (covers.lower, covers.upper) == pytest.approx((0.5, 0.5))
    assert marks.order.tolist() == [SPACE, COURT]
    assert marks.least_covered == pytest.approx(marks.weights[COURT])
    for name in ("weights", "lower", "upper"):
        assert getattr(between, name) == pytest.approx(0.75 * getattr(marks, name) + 0.25 * getattr(covers, name))


def test_the_dial_answers_to_its_former_name():
    assert ProfileSettings().coverage == 0
    assert ProfileSettings(specificity=1).coverage == ProfileSettings(specificity=1).replace(gap=0.1).coverage == 1
    assert ProfileSettings(specificity=1, coverage=0.5).coverage == 0.5


def test_a_boosted_topic_leads_and_a_muted_one_leaves():
    wheel = wheel_of(0, 1, 2, TRIAL, coverage=0, boosted=[COWBOY])
    assert wheel.order.tolist() == [COWBOY, SPACE, COURT]
    assert wheel_of(0, TRIAL, boosted=[COURT]).weights[COURT] > 2 / 3
    muted = wheel_of(0, TRIAL, boosted=[SPACE], muted=[SPACE])
    assert muted.order.tolist() == [COURT]
    assert muted.lower == 0


def test_muting_the_whole_wheel():
    only = int(wheel_of(BRIDGE).order[0])
    assert wheel_of(BRIDGE, muted=[only]).order.tolist() == list({COURT, COWBOY} - {only})
    assert wheel_of(0, muted=[SPACE], boosted=[COURT]).order.tolist() == [COURT]
    with pytest.raises(TasteWheelError, match="muted"):
        wheel_of(0, muted=[SPACE])


def test_names_are_personal_and_ties_go_to_the_commoner_tag():
    assert wheel_of(ROBOT, SECOND_ROBOT, PLAIN_SPACE).name(SPACE) == "robot"
    assert wheel_of(ALIEN, PLAIN_SPACE).name(SPACE) == "space"
    assert wheel_of(ALIEN).name(COURT) == "court"


def test_labels_add_tags_where_one_misleads():
    assert wheel_of(0, 1, 2).label(SPACE) == ("space",)
    south = build_topics(catalogue([["atlanta"]] * 5 + [["deep south"]] * 20), TopicSettings(n_topics=1))
    assert wheel_of(0, topics=south).label(0) == ("atlanta", "deep south")
    assert wheel_of(ALIEN, TRAVEL).label(SPACE) == ("space travel", "alien")


def test_a_topic_s_films_are_the_seen_ones_that_it_covers():
    assert wheel_of(0, TRIAL, BRIDGE).films(COURT).tolist() == [TRIAL, BRIDGE]


def test_unexplored_topics_lie_next_to_own_ones():
    assert wheel_of(0, TRIAL).unexplored(5) == [(COWBOY, COURT)]
    assert wheel_of(0).unexplored(5) == wheel_of(BRIDGE).unexplored(5) == []
    assert wheel_of(0, topics=build_topics(catalogue([["dog"]]), TopicSettings())).unexplored(5) == []


@pytest.mark.parametrize("seed", range(5))
def test_look_ups_agree_with_the_films_for_every_topic(seed):
    films = random_tags(seed)
    topics = build_topics(catalogue(films), TopicSettings(n_topics=25))
    items = range(10, 22)
    wheel = wheel_of(*items, topics=topics, coverage=seed / 4)
    assert wheel.weights.sum() == pytest.approx(1)
    assert (np.diff(wheel.weights[wheel.order]) <= 0).all()
    assert wheel.lower <= wheel.upper
    for topic in range(topics.size):
        tags = {topics.tags.names[tag]: tag for tag in topics.tags_of(topic)}
        counts = {tag: sum(name in films[item] for item in items) for name, tag in tags.items()}
        assert wheel.met(topic) == {tag: count for tag, count in counts.items() if count}
        assert wheel.films(topic).tolist() == [item for item in items if films[item] & set(tags)]
        label = wheel.label(topic)
        assert label[0] == wheel.name(topic)
        assert len(label) == len(set(label) & set(tags)) <= 3
    suggestions = wheel.unexplored(3)
    assert 1 <= len(suggestions) <= 3
    for strange, own in suggestions:
        assert not wheel.met(strange)
        assert wheel.weights[own] > 0
        assert strange in topics.nearest(own, 32)
