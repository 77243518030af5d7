"""Other people's recommenders: precomputed lists, functions that know the ids, and implicit's ALS."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import core
from core import TasteWheelError
from core.evaluate import evaluate, export_split
from core.evaluate.metrics import METRICS
from core.recommend.methods import registry
from dashboard.cli import main


def popular_lists(train):
    """As another program would make them, with the seen films left in."""
    counts = pd.read_csv(train)["item"].value_counts()
    order = sorted(counts.index, key=lambda item: (-counts[item], item))
    return pd.DataFrame(
        [(user, item, rank) for user in range(1, 61) for rank, item in enumerate(order)], columns=COLUMNS
    )


COLUMNS = ["user", "item", "rank"]


@pytest.fixture
def by_fold(tiny, tmp_path):
    export_split(tiny, tmp_path, folds=2)
    return pd.concat(popular_lists(tmp_path / f"train-{fold}.csv").assign(fold=fold) for fold in (1, 2))


def test_lists_are_measured_like_the_method_that_made_them_and_can_be_reranked(tiny, by_fold, tmp_path):
    by_fold.sample(frac=1).to_csv(tmp_path / "mine.csv", index=False)
    lists = {"Mine": tmp_path / "mine.csv"}
    results = evaluate(tiny, methods="popular,mmr", lists=lists, baseline="mine", base="mine", folds=2)
    assert [results.row("mine")[m] for m in METRICS] == [results.row("popular")[m] for m in METRICS]
    assert set(results.row("popular")["p_values"].values()) == {1}
    assert results.row("mmr")["eild"] > results.row("mine")["eild"]
    assert "that the user has in the training data" in results.notes[0]
    assert evaluate(tiny, **results.about["settings"]).rows == results.rows


def test_scores_repeats_and_gaps_in_a_file(tiny, tmp_path):
    first, second = (film.id for film in tiny.recommend(1, method="popular", n=2))
    rows = [f"1;{first};0,5", f"1;{second};0,9", f"1;{second};0,1", "1;999;1", "77;2;1"]
    (tmp_path / "mine.csv").write_text("\n".join(["userId;movieId;prediction", *rows]), "utf-8-sig")
    registry.register_lists(f"mine={tmp_path / 'mine.csv'}")
    listed = [[film.id for film in tiny.recommend(who, method="mine") if not film.filled] for who in (1, 2, {2: 5})]
    assert listed == [[second, first], [], []]
    notes = " ".join(evaluate(tiny, methods="mine", split="last").notes)
    assert all(text in notes for text in ("whose user is unknown", "whose item is unknown", "0 for 59 missing lists"))


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        (lambda rows: rows.drop(columns="fold"), {}, "cannot be tested on 2 random folds"),
        (lambda rows: rows[rows["fold"] == 1], {}, "no rows for fold 2"),
        (lambda rows: rows.assign(fold=0), {}, "counts from 1"),
        (lambda rows: rows.assign(item="tt1"), {}, "not one of the data set's item ids"),
        (lambda rows: rows.assign(rank=None), {}, "is not a number"),
        (lambda rows: rows, {"base": "mine", "lambda_": "0,1", "tune": "ndcg"}, "Cannot tune over the lists"),
    ],
)
def test_lists_that_cannot_be_trusted_are_refused(tiny, by_fold, tmp_path, change, settings, message):
    change(by_fold).to_csv(tmp_path / "mine.csv", index=False)
    with pytest.raises(TasteWheelError, match=message):
        evaluate(tiny, methods="mmr", lists=f"mine={tmp_path / 'mine.csv'}", folds=2, **settings)


def test_a_function_is_given_the_ids(tiny):
    asked = []

    def recommender(train, user_ids, item_ids):
        assert (user_ids, item_ids) == (list(range(1, 61)), list(range(1, 51)))

        def score(histories, user_ids):
            asked.extend(user_ids)
            if None not in user_ids:
                assert (histories != train[[user - 1 for user in user_ids]]).nnz == 0
            return np.ones(histories.shape)

        return score

    results = evaluate(tiny, {"mine": recommender}, methods=[], sample=5, first_folds=1)
    assert sorted(asked) == results.per_user["user"].to_pylist()
    core.register(core.Scorer(name="mine", label="Mine", recommender=recommender))
    for who in (7, {2: 5}):
        tiny.recommend(who, method="mine")
    assert asked[-2:] == [7, None]


def test_als_keeps_the_contract_and_is_steered_from_a_plugin_file(tiny, tiny_folder, capsys):
    pytest.importorskip("implicit", reason="needs implicit, which has no wheels for the newest Python")
    file = Path(__file__).parents[2] / "examples/als.py"
    flags = [f"--data={tiny_folder}", f"--plugin={file}", "--json"]
    assert main(["recommend", *flags, "--user=1", "--method=mmr", "--base=als", "--topic=horror", "-n=3"]) == 0
    assert [film["id"] % 5 for film in json.loads(capsys.readouterr().out)["items"]] == [2, 2, 2]
    assert main(["evaluate", *flags, "--methods=als", "--first-folds=1"]) == 0
    assert json.loads(capsys.readouterr().out)["results"][0]["precision"] > 0
    core.check_method(registry.METHODS["als"])
