"""Splits, own files and tuning, and that nothing fitted or chosen sees the test."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import core
from core import TasteWheelError
from core.evaluate import evaluate, export_split
from core.evaluate.metrics import METRICS, WITHOUT_RATINGS
from core.evaluate.settings import ExperimentSettings
from core.evaluate.tuning import best
from tests.planted import random_ratings

ROWS = {"methods": "ib,ease,balanced"}


def figures(results, metrics=METRICS):
    return np.array([[row[metric] for metric in metrics] for row in results.rows])


def files(folder):
    return {"train": folder / "train.csv", "test": folder / "test.csv"}


@pytest.mark.parametrize("split", [{"first_folds": 1}, {"split": "time"}, {"split": "last", "latest": 2}])
def test_an_exported_split_gives_the_same_figures_as_own_files(tiny, tmp_path, split):
    export_split(tiny, tmp_path, **split)
    own = evaluate(tiny, **ROWS, **files(tmp_path))
    np.testing.assert_allclose(figures(own), figures(evaluate(tiny, **ROWS, **split)), rtol=1e-5)
    assert own.protocol == "own training and test files"


def test_several_folds_are_numbered_and_share_out_the_ratings(tiny, tmp_path):
    names = [path.name for path in export_split(tiny, tmp_path / "new", folds=2, aspects="topics")]
    assert names == ["train-1.csv", "test-1.csv", "train-2.csv", "test-2.csv"]
    assert (tmp_path / "new/train-1.csv").read_text() == (tmp_path / "new/test-2.csv").read_text()
    assert sum(len(pd.read_csv(tmp_path / "new" / name)) for name in names[:2]) == tiny.catalogue.ratings.nnz


@pytest.mark.parametrize(
    ("heading", "factor", "flags"), [("plays", 20, {}), ("rating", 2, {"rating_scale": "10"}), ("seen", 0, {})]
)
def test_counts_other_scales_and_clicks_survive_the_files(tmp_path, empty_home, heading, factor, flags):
    ratings = random_ratings(1, stars=True).tocoo()
    table = pd.DataFrame({"user": ratings.row, "item": ratings.col, heading: ratings.data * factor, "genre": "a"})
    table.to_csv(tmp_path / "all.csv", index=False)
    model = core.load(tmp_path / "all.csv", **flags)
    export_split(model, tmp_path, first_folds=1)
    own, ours = (evaluate(model, methods="ease", **split) for split in (files(tmp_path), {"first_folds": 1}))
    np.testing.assert_allclose(figures(own), figures(ours), rtol=1e-5)


def test_own_files_may_be_saved_differently_and_say_what_was_dropped(tiny, tmp_path):
    export_split(tiny, tmp_path, split="last")
    clean = evaluate(tiny, methods="ib", **files(tmp_path))
    test = pd.read_csv(tmp_path / "test.csv").rename(columns={"user": "User ID", "item": "movieId"})
    test.loc[len(test)] = [1, 999, 5, 0]
    test.sample(frac=1).to_csv(tmp_path / "test.csv", sep=";", decimal=",", index=False, encoding="utf-16")
    untidy = evaluate(tiny, methods="ib", **files(tmp_path))
    assert untidy.rows == clean.rows
    assert any("1 interaction with items that the catalogue lacks" in note for note in untidy.notes)


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("user,item,rating\n1,3,4\n1,2,4\n", "share 1 of their pairs"),
        ("user,item\n1,3\n", "must both have ratings"),
        ("user,item,rating\n9,3,4\n", "nobody to test on"),
        ("user,item,rating\n1,3,good\n", "test.csv, line 2"),
    ],
)
def test_an_unusable_split_is_refused(tiny, tmp_path, test, message):
    (tmp_path / "train.csv").write_text("user,item,rating\n1,2,5\n2,2,3\n")
    (tmp_path / "test.csv").write_text(test)
    with pytest.raises(TasteWheelError, match=message):
        evaluate(tiny, methods="ib", **files(tmp_path))


def test_a_split_is_not_exported_onto_a_file(tiny, tiny_folder):
    with pytest.raises(TasteWheelError, match="is a file"):
        export_split(tiny, tiny_folder / "movies.csv")


def test_the_share_that_is_held_out_is_said_as_it_was_given():
    assert ExperimentSettings(split="time", test_share=0.004).protocol == "the latest 0.4% of all ratings"
    assert ExperimentSettings(split="last", test_share=0.07).protocol == "each user's latest 7%"


def test_a_split_by_time_needs_times(tiny):
    with pytest.raises(TasteWheelError, match="no times"):
        evaluate(core.load(replace(tiny.catalogue, times=None)), split="time")


def test_nothing_that_is_fitted_or_chosen_depends_on_the_test(tmp_path, empty_home):
    """Plays and listeners' tags: with other test items, counts and tags, every method gives the same lists."""
    plays = random_ratings(2, 40, 40, 0.4).tocoo()
    rows = pd.DataFrame({"user": plays.row, "item": plays.col, "plays": (plays.data * 100).round()})
    train, test = rows[rows.index % 5 > 0], rows[rows.index % 5 == 0]
    train.to_csv(tmp_path / "train.csv", index=False)
    items, found = {"id": range(50), "title": [f"Band {item}" for item in range(50)]}, []

    def last_first(train):
        return lambda histories: np.indices(histories.shape)[1]

    for held in (test, test.assign(item=test.groupby("user").cumcount() + 40, plays=9000)):
        held.to_csv(tmp_path / "test.csv", index=False)
        tags = [train.assign(tag="style " + (train["item"] % 6).astype(str)), held.assign(tag="style 0")]
        model = core.load(pd.concat([train, held]), items=items, tags=pd.concat(tags).drop(columns="plays"))
        settings = {"lambda_": "0.1,0.5,0.9", "tune": "alpha_ndcg", "methods": "ia-ib-wb,ia-ib-taste,xquad,balanced"}
        found.append(evaluate(model, {"mine": last_first}, **settings, **files(tmp_path)))
    np.testing.assert_array_equal(*(figures(each, WITHOUT_RATINGS) for each in found))
    assert [row.get("tuned") for row in found[0].rows] == [row.get("tuned") for row in found[1].rows]
    assert not np.array_equal(*map(figures, found))


@pytest.mark.parametrize("split", [{"first_folds": 1}, {"split": "last"}])
def test_tuning_chooses_what_is_best_on_the_inner_split(tiny, tiny_folder, tmp_path, split):
    sweep = {"methods": "mmr", "lambda_": "0,0.5,1", "base": "ib,ease", "k": "2,20"}
    tuned = evaluate(tiny, **sweep, **split, tune="eild_rel")
    export_split(tiny, tmp_path, **split)
    training = core.load(tmp_path / "train.csv", items=tiny_folder / "movies.csv")
    inner = evaluate(training, **sweep, **split, seed=1).rows
    winner = max(inner, key=lambda row: row["eild_rel"])
    ((chosen,),) = (row["tuned"] for row in tuned.rows)
    assert chosen.items() <= winner.items()
    assert (tuned.rows[0]["label"], tuned.rows[0]["tried"], len(inner)) == ("MMR (tuned)", 9, 9)
    assert tuned.rows[0]["ndcg"] == evaluate(tiny, **sweep, **split).row("mmr", **chosen)["ndcg"]
    assert f"lambda {chosen['lambda']}" in tuned.notes[-1]


def test_constants_are_swept_within_the_budget(tiny):
    constant = {"mix.distance": [0, 1, 5], "mix.hedge": [0.1, 0.2]}
    swept = evaluate(tiny, methods="balanced", constant="mix.distance=0,5", first_folds=1).rows
    assert swept[1]["label"] == "Balanced (lambda 0.5, mix.distance 5)"
    assert swept[0]["eild"] < swept[1]["eild"]
    (row,) = evaluate(tiny, methods="balanced", constant=constant, tune="eild", budget=5, folds=2).rows
    assert (row["tried"], [chosen["mix.distance"] for chosen in row["tuned"]]) == (5, [5, 5])


def test_floors_come_before_the_metric():
    def choice(ndcg, eild, miscalibration=1):
        return [{"ndcg": ndcg, "eild": eild, "miscalibration": miscalibration}.get(name, 1) for name in METRICS]

    means = np.array([choice(0.5, 0.1), choice(0.3, 0.7), choice(0.2, 0.9), choice(0.1, 0.8, 0.5)])
    wishes = [{"tune": "ndcg", "at_least": f"eild={floor}"} for floor in (0, 0.6, 1)]
    wishes += [{"tune": "miscalibration"}, {"tune": "ndcg,eild"}]
    assert [best(means, ExperimentSettings(**wish)) for wish in wishes] == [0, 1, 2, 3, 1]
