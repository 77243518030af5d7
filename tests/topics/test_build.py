import numpy as np
import pytest

from core.catalogue.assemble import assemble
from core.catalogue.catalogue import About
from core.catalogue.read import read_catalogue
from core.catalogue.source import Source
from core.errors import TasteWheelError
from core.topics.build import build_topics
from core.topics.clustering import cluster
from core.topics.settings import TopicSettings
from core.topics.similarity import TagVectors
from core.topics.vocabulary import kept_tags
from tests.topics.made_up import THEMES, catalogue, groups, planted, random_tags


def build(tags, genres=None, **settings):
    return build_topics(catalogue(tags, genres), TopicSettings(**settings))


@pytest.mark.parametrize("similarity", ["themes", "cooccurrence", "paper"])
@pytest.mark.parametrize("linkage", ["complete", "average", "single"])
def test_finds_planted_themes(similarity, linkage):
    topics = build(planted(), n_topics=3, tag_similarity=similarity, linkage=linkage)
    assert groups(topics) == set(map(frozenset, THEMES))
    assert topics.labels.names == ["court", "cowboy", "space"]


def test_tags_past_the_limit_join_the_topic_they_are_most_like():
    topics = build_topics(
        catalogue(planted()), TopicSettings(n_topics=3, tag_similarity="cooccurrence"), most_clustered=6
    )
    assert groups(topics) == set(map(frozenset, THEMES))


@pytest.mark.parametrize("similarity", ["themes", "cooccurrence"])
@pytest.mark.parametrize("seed", range(3))
def test_shares_are_the_literal_payoff(seed, similarity):
    films = random_tags(seed)
    topics = build(films, tag_similarity=similarity)
    kept = {tag for tag in set().union(*films) if sum(tag in film for film in films) >= 5}
    members = [{topics.tags.names[tag] for tag in topics.tags_of(topic)} for topic in range(topics.size)]
    literal = np.array([[len(film & tags) / max(len(film & kept), 1) for tags in members] for film in films])
    assert sorted(tag for tags in members for tag in tags) == sorted(kept)
    assert topics.size == max(round(len(kept) / (2 if similarity == "themes" else 4.5)), 8)
    np.testing.assert_allclose(topics.shares.toarray(), literal)
    np.testing.assert_array_equal(topics.labels.matrix.toarray(), literal > 0)
    assert topics.labels.matrix.indices.dtype == topics.topic_of_tag.dtype == np.int32


def test_the_order_of_films_does_not_matter():
    films = random_tags(1)
    np.testing.assert_array_equal(build(films).topic_of_tag, build(films[::-1]).topic_of_tag)


def test_production_notes_are_dropped_unless_kept():
    films = [[*film, "woman director"] for film in planted()]
    assert "woman director" not in build(films).tags.names
    assert "woman director" in build(films, keep_notes=True).tags.names


def test_a_small_catalogue_keeps_rarer_tags():
    films = [[f"a{film // 2}", f"b{film // 2}", f"only {film}"] for film in range(24)]
    topics = build(films, n_topics=12, tag_similarity="cooccurrence")
    assert groups(topics) == {frozenset({f"a{pair}", f"b{pair}"}) for pair in range(12)}


def test_one_tag_makes_one_topic():
    topics = build([["dog"], []])
    assert topics.shares.toarray().tolist() == [[1], [0]]
    assert not len(topics.nearest(0, 5))


@pytest.mark.parametrize("tags", [[], ["sequel"]])
def test_without_tags_each_genre_is_a_topic(tags):
    topics = build([tags] * 3, [["Drama", "Sci-Fi"], ["Sci-Fi", "IMAX"], []], n_topics=50, tag_similarity="semantic")
    assert topics.labels.names == ["sci-fi", "drama"]
    assert topics.shares.toarray().tolist() == [[0.5, 0.5], [1, 0], [0, 0]]


def test_impossible_requests_name_their_cause():
    with pytest.raises(TasteWheelError, match="no tags, genres or ratings"):
        build_topics(assemble(About("x"), {"id": [1, 2]}), TopicSettings())
    with pytest.raises(TasteWheelError, match="13 topics from 12 tags"):
        build(planted(), n_topics=13)
    with pytest.raises(TasteWheelError, match="n topics"):
        TopicSettings(n_topics=0)


@pytest.fixture(scope="module")
def twenty_million_tags(shared):
    source = Source(data=shared / "data/ml-20m-catalogue", tmdb=shared / "data/tmdb/movies.jsonl.gz")
    return kept_tags(read_catalogue(source).tags, keep_notes=True)


@pytest.mark.parametrize(
    ("as_written", "deviations"),
    [
        (False, {"complete": 4.31, "average": 6.14, "single": 102.53}),
        (True, {"complete": 4.43, "average": 4.99, "single": 103.51}),
    ],
)
def test_topic_sizes_agree_with_an_independent_implementation(twenty_million_tags, as_written, deviations):
    every = np.arange(len(twenty_million_tags.names))
    vectors = TagVectors(twenty_million_tags, every, as_written).of(every)
    for linkage, deviation in deviations.items():
        sizes = np.bincount(cluster(vectors, 1000, linkage))
        assert len(sizes) == 1000
        assert sizes.std() == pytest.approx(deviation, rel=0.1)


@pytest.mark.parametrize("similarity", ["cooccurrence", "paper"])
@pytest.mark.parametrize("linkage", ["complete", "average", "single"])
def test_the_paper_s_topics_are_those_clusters(similarity, linkage):
    topics = build(random_tags(0), n_topics=8, tag_similarity=similarity, linkage=linkage)
    every = np.arange(len(topics.tags.names))
    clusters = cluster(TagVectors(topics.tags, every, similarity == "paper").of(every), 8, linkage)
    assert len(set(zip(clusters, topics.topic_of_tag, strict=True))) == 8
