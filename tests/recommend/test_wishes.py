"""Lists by theme, by a film, by a person, within a list, and for two."""

import json
from dataclasses import replace

import numpy as np
import pytest

from core import TasteWheelError
from core.profile.settings import ProfileSettings
from core.recommend import listing
from core.recommend.listing import make_list
from core.recommend.methods.registry import DEFAULT, EXPLORE, METHODS
from core.recommend.settings import ListSettings
from core.recommend.steering import Steering
from core.recommend.together import take_fairly
from core.recommend.tonight import pick_one
from dashboard import cli
from dashboard.cli import recommend as command
from tests.recommend.cinema import films_of, history, items, kind_of, share

HORROR_FAN = history((films_of("Horror")[:10], 5), (films_of("Western")[:2], 3.5))
WESTERN_FAN = history((films_of("Western")[:10], 5))


def steered(model, who, **steering):
    return model.steer(who, Steering(**steering), ListSettings(), ProfileSettings())


@pytest.mark.parametrize("method", [EXPLORE, DEFAULT])
def test_a_theme_gives_its_films_because_of_its_seen_films(cinema, method):
    (theme,) = cinema.find_themes("sheriff")
    found = cinema.recommend(HORROR_FAN, themes=["sheriff"], method=method, browsing=True)
    assert len(found) == 10
    for film in found:
        assert film.selected_themes == film.themes[:1] == (theme,)
        assert all(theme in cinema.themes.labels.of(item) for item in (film.item, *film.reasons))


def test_films_with_a_theme_and_a_topic_come_before_those_with_one(cinema):
    found = cinema.recommend(HORROR_FAN, ["ghost"], themes=["ghost"], n=30)
    counts = [len(film.selected) + len(film.selected_themes) for film in found]
    assert counts[0] == 2
    assert counts == sorted(counts, reverse=True)


def test_boosted_themes_rise_and_muted_ones_go(cinema):
    space, horror = cinema.find_themes("astronaut"), cinema.find_themes("ghost")
    boosted = make_list(steered(cinema, HORROR_FAN, boosted_themes=space), METHODS[EXPLORE], 9)
    assert share(boosted[::3], "Sci-Fi") == 1
    muted = make_list(steered(cinema, HORROR_FAN, muted_themes=horror), METHODS[EXPLORE], 9)
    assert len(muted) == 9
    assert not any(horror[0] in film.themes for film in muted)


def test_many_boosts_share_one_ranking(cinema, monkeypatch):
    calls, ranked = [], listing._Lister._ranked
    monkeypatch.setattr(listing._Lister, "_ranked", lambda *given: calls.append(1) or ranked(*given))
    boosted = cinema.find_topics(["astronaut", "alien", "planet"]) * 100
    found = make_list(steered(cinema, HORROR_FAN, boosted=boosted), METHODS[EXPLORE], 9)
    assert share(found[::3], "Sci-Fi") == 1
    assert len(calls) == 2


@pytest.mark.parametrize("method", [EXPLORE, "ib"])
def test_more_like_a_film_follows_that_film_although_it_is_unseen(cinema, method):
    found = cinema.recommend(HORROR_FAN, like="Sci-Fi no. 5 (2005)", method=method)
    assert found == cinema.recommend(HORROR_FAN, like=[5], method=method)
    assert share(found, "Sci-Fi") >= 0.8
    assert 5 not in items(found)
    assert {film.because for film in found} == {(5,)}


def test_more_like_a_film_is_fitted_to_the_person(cinema):
    recent = history((films_of("Sci-Fi", new=True)[:5], 5))
    assert items(cinema.recommend(recent, like=5)) != items(cinema.recommend(WESTERN_FAN, like=5))


def test_a_director_s_or_an_actor_s_films(cinema):
    assert set(items(cinema.recommend(HORROR_FAN, person="regisseur  3", n=50))) == set(range(33, 150, 15))
    assert set(items(cinema.recommend(HORROR_FAN, person="Player 2", to_year=2010))) == set(range(2, 120, 21))
    assert steered(cinema, HORROR_FAN, person="Régisseur 3").seen().tolist() == [3, 18]


def test_the_watchlist_and_any_other_list_are_ranked_by_taste(cinema, tmp_path):
    titles = "".join(f"{cinema.catalogue.titles[film]},{2000 + film % 10}\n" for film in (0, 50, 51, 52))
    programme = tmp_path / "programme.csv"
    programme.write_text("Title,Year\n" + titles)
    found = cinema.recommend(HORROR_FAN, among=programme)
    assert found[0].item == 51
    assert sorted(items(found)) == [50, 51, 52]
    assert found == cinema.recommend(HORROR_FAN, among=[52, 51, 50])
    assert cinema.recommend(HORROR_FAN, among=[]) == []

    (tmp_path / "watchlist.csv").write_text("Date,Name,Year,Letterboxd URI\n2024-01-01,Horror no. 30,2000,x\n")
    person = replace(cinema.read_history(tmp_path / "watchlist.csv"), history=HORROR_FAN)
    assert items(cinema.recommend(person, among="saved")) == [30]
    assert 30 in items(cinema.recommend(person, browsing=True, n=40))
    assert 30 not in items(cinema.recommend(person, browsing=True, n=40, hide_saved=True))


def test_filters_leave_out_a_genre_or_choose_a_language(cinema):
    assert share(cinema.recommend(HORROR_FAN, without_genre=["horror"], browsing=True), "Horror") == 0
    assert share(cinema.recommend(HORROR_FAN, language=["EN"], browsing=True), "Sci-Fi") == 1


def test_a_well_known_film_without_ratings_is_not_lesser_known(cinema):
    found = items(cinema.recommend(WESTERN_FAN, lesser_known=True, from_year=2020, browsing=True, n=30))
    assert found
    assert 121 not in found


@pytest.mark.parametrize("method", [EXPLORE, DEFAULT])
def test_steering_again_gives_what_steering_afresh_does(cinema, method):
    first, steering = steered(cinema, HORROR_FAN), {"selected": cinema.find_topics("ghost"), "hidden": (30,)}
    make_list(first, METHODS[method], 10)
    again = make_list(first.resteer(Steering(**steering)), METHODS[method], 10)
    assert again == make_list(steered(cinema, HORROR_FAN, **steering), METHODS[method], 10)


def test_draws_for_tonight_do_not_repeat(cinema):
    found = cinema.recommend(HORROR_FAN, browsing=True, n=5)
    assert sorted(pick_one(found, draw).item for draw in range(5)) == sorted(items(found))
    assert pick_one(found, 7) == pick_one(found, 2)
    assert pick_one([], 0) is None


@pytest.mark.parametrize("method", [EXPLORE, "ease"])
def test_picks_for_two_are_new_to_both_with_a_reason_for_each(cinema, method):
    ours = history((films_of("Horror")[:10], 5), (films_of("Sci-Fi")[:5], 4))
    theirs = history((films_of("Western")[:10], 5), (films_of("Sci-Fi")[5:10], 4))
    found = cinema.recommend(ours, with_=theirs, method=method)
    assert len(found) == 10
    assert share(found, "Sci-Fi") >= 0.6
    assert not set(items(found)) & {*ours.items, *theirs.items}
    for film in found:
        assert film.partner.item == film.item
        assert film.reasons and set(film.reasons) <= set(ours.items)
        assert film.partner.reasons and set(film.partner.reasons) <= set(theirs.items)
    assert set(items(cinema.recommend(theirs, with_=ours, method=method))) == set(items(found))


def test_a_rewatch_is_a_film_that_one_of_the_two_liked(cinema):
    liked, disliked, both = films_of("Western")[:4], films_of("Western")[4:8], films_of("Western")[8:10]
    ours, theirs = history((liked, 5), (disliked, 2), (both, 5)), history((films_of("Western")[8:16], 5))
    found = cinema.recommend(ours, with_=theirs, rewatch=True, n=40)
    assert {film.item for film in found if film.seen} == set(liked)
    assert not set(items(found)) & {*disliked, *both}
    assert all(film.partner.reasons for film in found if film.seen)


def test_two_people_may_have_nothing_left(cinema):
    assert cinema.recommend(HORROR_FAN, with_=WESTERN_FAN, among=[0, 1]) == []


def test_the_one_who_is_behind_is_served_next():
    chances = np.array([[0.9, 0.8, 0.1, 0.3], [0.2, 0.2, 0.6, 0.1]])
    assert take_fairly(chances, 9) == [0, 2, 1, 3]


@pytest.mark.parametrize(
    ("wish", "message"),
    [
        ({"like": "Nothing of the Sort (1950)"}, "has no film with the id or title"),
        ({"like": range(13)}, "at most 12"),
        ({"person": "Regiseur 14"}, "Did you mean Régisseur 14"),
        ({"among": "saved"}, "saved nothing"),
        ({"language": ["French"]}, "commonest codes"),
        ({"without_genre": ["Opera"]}, "no genre 'Opera'"),
        ({"rewatch": True}, "second person"),
        ({"obscurity": 2}, "for obscurity"),
    ],
)
def test_bad_wishes_are_named(cinema, wish, message):
    with pytest.raises(TasteWheelError, match=message):
        cinema.recommend(HORROR_FAN, **wish)


def test_the_flags(cinema, monkeypatch, capsys):
    monkeypatch.setattr(command, "open_model", lambda *_: cinema)

    def run(*flags):
        cli.main(["recommend", "--user", "0", *flags])
        return capsys.readouterr().out

    flags = "--theme", "sheriff", "--like", "4", "--obscurity", "0.8", "--with-user", "1"
    listed = json.loads(run(*flags, "--json"))["items"]
    expected = cinema.recommend(0, themes=["sheriff"], like=4, obscurity=0.8, with_=1)
    assert [film["id"] for film in listed] == [film["partner"]["id"] for film in listed] == items(expected)
    assert {kind_of(film["id"]) for film in listed} == {"Western"}
    assert "(Régisseur 0)" in " ".join(run("--person", "Régisseur 0").split())
