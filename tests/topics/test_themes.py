from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from core.errors import TasteWheelError
from core.storage.store import Store
from core.topics import nesting
from core.topics.algebra import leading_directions, ridge
from core.topics.build import build_topics
from core.topics.contexts import MEANING, context_vectors
from core.topics.lexicon import HINT, cues
from core.topics.settings import TopicSettings
from core.topics.topics import Topics
from tests.topics.made_up import THEMES, catalogue, filmlike, groups, labels, planted, random_tags

EXTRA = [
    (["slasher", "heist", "bank robbery", "con artist", "city 0"], ["Comedy"], "A tale of a heist."),
    ([], ["Crime"], "A tale of a bank robbery."),
    ([], [], None),
    *[(["rape", "Vampires", "werewolf", "suicide"], ["Drama"], None)] * 5,
]
FILMS, NAMES = filmlike(extra=EXTRA)
STRAY, DESCRIBED, UNKNOWN = range(len(NAMES), len(NAMES) + 3)


@pytest.fixture(scope="module")
def topics():
    return build_topics(FILMS, TopicSettings())


def names_of(topics, film):
    return [topics.themes.names[theme] for theme in topics.themes.of(film)]


def test_films_get_the_named_themes_that_their_tags_bear_out(topics):
    assert sorted(topics.themes.names) == sorted(set(NAMES))
    assert [names_of(topics, film)[0] for film in range(len(NAMES))] == NAMES


def test_a_stray_tag_gives_no_theme_and_comes_last_in_its_topic(topics):
    assert names_of(topics, STRAY) == ["Heists and capers"]
    assert topics.films(topics.find("slasher"))[-1] == STRAY
    assert STRAY not in topics.themes.films(topics.find_theme("Slashers"))


def test_a_film_without_tags_gets_inferred_themes_if_anything_is_known_of_it(topics):
    assert names_of(topics, DESCRIBED) == ["Heists and capers"]
    assert names_of(topics, UNKNOWN) == []
    assert np.flatnonzero(topics.themes.inferred).tolist() == [DESCRIBED]


def test_a_tag_that_is_no_cue_follows_its_films_or_is_loose(topics):
    assert topics.find_theme("prop 2") == topics.find_theme("slashers")
    assert topics.fit[topics.find("prop 2")] > 0
    assert topics.fit[topics.find("city 1")] == 0


def test_each_sensitive_subject_is_a_topic_of_its_own(topics):
    assert {frozenset({"rape"}), frozenset({"suicide"})} <= groups(topics)
    assert np.flatnonzero(topics.sensitive).tolist() == sorted(map(topics.find, ("rape", "suicide")))
    assert topics.search("rap")[0][1] == "rape"
    assert topics.name(topics.find("rape")) == "mature subjects"
    with pytest.raises(TasteWheelError, match=r"'rapr'\.$"):
        topics.find("rapr")


def test_plurals_are_one_tag_in_look_ups_and_search(topics):
    assert "vampires" not in topics.tags.names
    assert topics.find("VAMPIRES") == topics.find("vampire")
    assert topics.search("werewolves") == [(topics.find("werewolf"), "werewolf")]
    assert topics.search_themes("capers") == topics.search_themes("bank robberies") == [topics.find_theme("heist")]
    assert topics.knows_theme("heists and capers") and not topics.knows_theme("heist")
    with pytest.raises(TasteWheelError, match="Did you mean 'Heists and capers'"):
        topics.find_theme("heists and")


def test_a_theme_has_the_same_colour_in_another_catalogue(topics):
    other = build_topics(filmlike(kinds=14, each=8)[0], TopicSettings()).themes
    assert set(zip(other.names, other.colours, strict=True)) < set(
        zip(topics.themes.names, topics.themes.colours, strict=True)
    )


def test_moods_shape_themes():
    tags = [[FILMS.tags.names[tag] for tag in FILMS.tags.of(film)] for film in range(len(NAMES))]
    moods = [[]] * len(tags) + [["slow", "minimalist", "stylish"]] * 6
    topics = build_topics(catalogue(tags + [["city 0"]] * 6, moods=moods), TopicSettings())
    assert names_of(topics, len(tags)) == ["Quiet, everyday lives"]
    assert topics.knows("slow") and not topics.knows("stylish")


def test_an_unknown_vocabulary_gets_themes_named_after_its_own_tags():
    topics = build_topics(catalogue([[f"x{tag}" for tag in film] for film in planted()]), TopicSettings())
    assert sorted(topics.themes.names) == ["Xcourt", "Xcowboy", "Xspace"]
    for number, tags in enumerate(THEMES):
        (theme,) = {topics.find_theme(f"x{tag}") for tag in tags}
        assert sorted(topics.themes.films(theme)) == list(range(20 * number, 20 * number + 20))


def test_ratings_shape_neither_the_themes_nor_the_topics():
    pairs = np.argwhere(np.random.default_rng(0).random((80, FILMS.size)) < 0.1)
    watched = csr_array((np.full(len(pairs), 4, np.float32), tuple(pairs.T.astype(np.int32))), shape=(80, FILMS.size))
    one, other = (build_topics(films, TopicSettings()) for films in (FILMS, replace(FILMS, ratings=watched)))
    assert one.themes.names == other.themes.names
    for name in ("topic_of_tag", "theme_of_topic", "tag_fit"):
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name))
    assert (one.themes.strengths != other.themes.strengths).nnz


@pytest.mark.parametrize("similarity", ["themes", "cooccurrence"])
@pytest.mark.parametrize("n_topics", [None, 1, 5, 20])
@pytest.mark.parametrize(
    "films", [FILMS, catalogue(random_tags(3)), catalogue([["rape", f"a{n % 20}"] for n in range(100)])]
)
def test_themes_divide_the_topics_among_them(films, n_topics, similarity):
    topics = build_topics(films, TopicSettings(n_topics=n_topics, tag_similarity=similarity))
    assert n_topics in (None, topics.size)
    held = [topics.in_theme(theme).tolist() for theme in range(topics.themes.size)]
    assert all(held)
    assert sorted(topic for own in held for topic in own) == list(range(topics.size))
    assert len(set(topics.themes.names)) == topics.themes.size
    assert topics.themes.shares.sum(axis=1).max() <= 1 + 1e-6


def test_a_theme_too_large_to_compare_in_pairs_is_still_split(monkeypatch):
    monkeypatch.setattr(nesting, "MOST_PAIRED", 2)
    assert groups(build_topics(catalogue(planted()), TopicSettings(n_topics=3))) == set(map(frozenset, THEMES))


def test_meaning_joins_the_vectors_and_makes_a_synonym_a_hint():
    tags, none = labels(planted()), labels([[]] * 60)
    embeddings = np.linalg.qr(np.random.default_rng(0).normal(size=(12, 12)))[0][np.arange(12) // 2].astype(np.float32)
    mixed, plain = (context_vectors(tags, none, given) for given in (embeddings, None))
    expected = MEANING * embeddings @ embeddings.T + (1 - MEANING) * plain @ plain.T
    np.testing.assert_allclose(mixed @ mixed.T, expected, atol=1e-5)
    heist, synonym, other = cues(["heist", "stick-up", "teapot"], embeddings[:3])
    np.testing.assert_allclose(synonym, HINT * heist)
    assert not other.any()


def test_ridge_and_directions_agree_with_dense_algebra():
    random = np.random.default_rng(0)
    dense, targets = random.random((30, 7), np.float32), random.random((30, 3), np.float32)
    known = dense[::2]
    literal = dense @ np.linalg.solve(known.T @ known + 2 * np.eye(7), known.T @ targets[::2])
    found = ridge([csr_array(dense[:, :4]), dense[:, 4:]], np.arange(0, 30, 2), targets, 2)
    np.testing.assert_allclose(found, literal, atol=1e-4)
    left, lengths, _ = np.linalg.svd(dense, full_matrices=False)
    np.testing.assert_allclose(abs(leading_directions(csr_array(dense), 3)), abs(left * lengths)[:, :3], atol=1e-3)


def test_themes_survive_the_store(topics, empty_home):
    loaded = Topics.from_stored(Store("test").part("topics", topics.to_stored))
    assert (loaded.themes.names, loaded.themes.colours) == (topics.themes.names, topics.themes.colours)
    assert loaded.themes.films(0).tolist() == topics.themes.films(0).tolist()
    assert loaded.in_theme(0).tolist() == topics.in_theme(0).tolist()


def test_real_themes_lead_with_films_that_they_are_true_of(small):
    topics, genres = small.topics, small.catalogue.items["genres"]
    assert 50 <= topics.themes.size <= 80
    for tag in ("slasher", "vampire", "zombie"):
        for films in (topics.films(topics.find(tag)), topics.themes.films(topics.find_theme(tag))):
            assert sum(bool({"Horror", "Fantasy"} & {*genres[film].as_py()}) for film in films[:10]) >= 9


def test_strengths_of_some_films_are_the_matrix_s_cells(starter):
    themes, films = starter.themes, np.random.default_rng(0).permutation(starter.catalogue.size)
    cells = themes.strengths.toarray()
    for theme in range(themes.size):
        assert np.array_equal(themes.strength(theme, films), cells[films, theme])
    assert not replace(themes, strengths=csr_array(cells.shape, dtype=np.float32)).strength(0, films).any()
