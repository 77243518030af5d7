"""Portraits of made-up people, whose films are drawn from the starter by their themes and credits."""

import json
import re
import tomllib
from datetime import UTC, datetime

import numpy as np
import pytest

import core
from core.catalogue.assemble import assemble
from core.catalogue.catalogue import About, History
from core.portrait import phrases
from core.portrait.overlap import Overlap
from core.topics import lexicon
from dashboard.cli import main


def central(model, theme, count, skip=0):
    return model.themes.films(model.topics.find_theme(theme))[skip : skip + count].tolist()


def history(ratings, years=None):
    items = np.array(sorted(ratings), np.int32)
    times = years and np.array([datetime(years[item], 12, 31, 23, tzinfo=UTC).timestamp() for item in items])
    return History(items, np.array([ratings[item] for item in items], np.float32), times=times)


@pytest.fixture(scope="module")
def fan(starter):
    """Loves horror and John Carpenter, and cannot stand romantic comedies."""
    horror = central(starter, "Slashers", 20) + central(starter, "Zombies and gore", 20)
    carpenter = np.flatnonzero(starter.credits.of("John Carpenter"))[:6].tolist()
    rom_coms = central(starter, "Romantic comedies", 15)
    return dict.fromkeys(horror, 4) | dict.fromkeys(carpenter, 5) | dict.fromkeys(rom_coms, 1)


def test_every_named_theme_has_one_phrase_that_can_stand_in_a_list():
    named = [pair for family in phrases._book()["families"].values() for pair in family["themes"].items()]
    assert sorted(name for name, _ in named) == sorted(tomllib.loads(lexicon.FILE.read_text(encoding="utf-8")))
    assert not [phrase for _, phrase in named if " and " in phrase or "," in phrase]


def test_the_sentence_names_the_themes_the_director_and_the_aversion(starter, fan):
    sentence = starter.portrait(history(fan)).sentence
    assert sentence.startswith("You feel most at home among")
    assert "masked killers" in sentence and "the walking dead" in sentence
    assert sentence.endswith("John Carpenter can do no wrong, and only cover your eyes for romantic comedies.")


def test_one_lesser_rating_takes_back_can_do_no_wrong(starter, fan):
    slip = next(item for item, rating in fan.items() if rating == 5)
    assert "would follow John Carpenter anywhere" in starter.portrait(history(fan | {slip: 3.5})).sentence


def test_without_ratings_nothing_is_said_to_be_loved_or_disliked(starter, fan):
    portrait = starter.portrait(history(dict.fromkeys(fan, np.nan)))
    assert "keep returning to" in portrait.sentence and "cover your eyes" not in portrait.sentence
    assert portrait.ratings is None and portrait.directors[0].mean_rating is None


def test_a_few_films_give_a_first_impression_that_names_them(starter):
    films = central(starter, "Westerns", 3) + central(starter, "Heists and capers", 2)
    portrait = starter.portrait(history(dict.fromkeys(films, 5)))
    assert portrait.sentence.startswith("It is early days")
    assert sum(starter.catalogue.titles[film] in portrait.sentence for film in films) == 2
    assert len(set(portrait.emblems) & set(films)) == 4
    assert starter.portrait(history(dict.fromkeys(films, 1))).sentence.startswith("Nothing has won you over")


def test_the_sentence_follows_a_mute(starter, fan):
    slashers = starter.topics.find_theme("Slashers")
    tags = [starter.topics.handle(topic) for topic in starter.topics.in_theme(slashers)]
    assert "masked killers" not in starter.portrait(history(fan), mute=tags).sentence


def test_any_history_gets_one_short_well_formed_sentence(starter):
    random = np.random.default_rng(0)
    themed = np.flatnonzero(starter.themes.labels.matrix.sum(axis=1))
    people = list(random.choice(starter.catalogue.user_ids.to_pylist(), 25))
    for size in (1, 2, 5, 13, 40) * 3:
        ratings = random.choice([0.5, 2, 3.5, 5, np.nan], size)
        people.append(history(dict(zip(random.choice(themed, size, replace=False), ratings, strict=True))))
    for who in people:
        sentence = starter.portrait(who).sentence
        assert re.fullmatch(r"(You|It is|Nothing).{20,230}\.", sentence)
        assert not re.search(r"  | [,;]|None|\bnan\b", sentence)


def test_the_parts_are_those_of_a_literal_count(starter, fan):
    portrait, films = starter.portrait(history(fan)), starter.catalogue.details(sorted(fan))
    for decade in portrait.decades:
        assert len(decade.films) == sum(f"{film['year'] // 10}0s" == decade.name for film in films)
    assert sum(len(country.films) for country in portrait.countries) == sum(bool(film["country"]) for film in films)
    assert portrait.directors[0].name == "John Carpenter"
    assert all(director.mean_rating >= 3 for director in portrait.directors)

    ratings = portrait.ratings
    assert ratings.counts == tuple(list(fan.values()).count(half / 2) for half in range(1, 11))
    others = {item: starter.catalogue.ratings[:, [item]].data for item in fan}
    gaps = {item: fan[item] - given.mean() for item, given in others.items() if len(given) >= 8}
    assert ratings.generosity == pytest.approx(np.mean(list(gaps.values())), abs=1e-4)
    assert ratings.doubts[0].item == min(gaps, key=gaps.get)


def test_a_blind_spot_is_unmet_and_starts_on_an_unseen_film_of_its_own(starter, fan):
    spots = starter.portrait(history(fan)).blind_spots
    assert len({spot.start.item for spot in spots} - set(fan)) == len(spots) == 4
    for theme, start in spots:
        assert len(theme.seen) <= 5 and theme.id in starter.themes.of(start.item)


def test_each_year_has_the_wheel_of_its_own_films(starter):
    years = dict.fromkeys(central(starter, "Westerns", 10), 2020) | dict.fromkeys(central(starter, "Anime", 10), 2023)
    years |= dict.fromkeys(central(starter, "Slashers", 3), 2024)
    liked = dict.fromkeys(years, 4)
    found = starter.portrait(history(liked, years)).years
    assert [(year, wheel.themes[0].name) for year, wheel in found] == [(2020, "Westerns"), (2023, "Anime")]
    assert not starter.portrait(history(liked)).years
    assert not starter.portrait(history(liked, dict.fromkeys(years, 2020))).years


def test_two_people_meet_and_part_where_their_films_do(starter):
    westerns = central(starter, "Westerns", 15)
    one = dict.fromkeys(westerns + central(starter, "Anime", 15), 5)
    other = dict.fromkeys(westerns + central(starter, "Slashers", 15), 5) | {westerns[0]: 1}
    one, other = (starter.portrait(history(ratings)) for ratings in (one, other))
    overlap = Overlap(one, other)
    assert re.fullmatch(
        r"You meet over westerns.*, and part ways over anime and masked killers\.", phrases.plain(overlap.words)
    )
    assert 0 < overlap.share == Overlap(other, one).share < Overlap(one, one).share == pytest.approx(1)
    assert [film.item for film in overlap.disputed] == westerns[:1]
    assert {film.item for film in overlap.agreed} == set(westerns[1:])


def test_the_command_prints_what_python_gives(starter, capfd):
    assert main(["portrait", "--user", "15", "--json"]) == 0
    result, portrait = json.loads(capfd.readouterr().out), starter.portrait(15)
    assert result["sentence"] == portrait.sentence
    assert result["directors"][0]["films"] == [starter.catalogue.ids[film] for film in portrait.directors[0].films]
    assert [year["year"] for year in result["years"]] == [year for year, _ in portrait.years] != []


def test_a_catalogue_without_ratings_gives_a_portrait_without_blind_spots():
    model = core.load(assemble(About("x"), {"id": [1, 2, 3], "genres": [["Drama"], ["Drama"], ["War"]]}))
    portrait = model.portrait({1: 5, 2: 4})
    assert portrait.blind_spots == ()
    assert [film.item for film in Overlap(portrait, model.portrait({2: 5})).agreed] == [1]
