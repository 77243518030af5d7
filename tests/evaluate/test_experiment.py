import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import core
from core import TasteWheelError
from core.evaluate import evaluate, tabulate, trial
from core.evaluate.figures import curves, paper_figure
from core.evaluate.folds import split
from core.evaluate.metrics import METRICS
from core.evaluate.paper import B_VALUES
from core.evaluate.statistics import holm


@pytest.fixture
def work(monkeypatch):
    """The fold and the methods of each job that is run."""
    jobs, run = [], trial.Trial.run

    def recorded(self, fold, variants, *progress):
        jobs.append((fold, [variant.method.name for variant in variants]))
        return run(self, fold, variants, *progress)

    monkeypatch.setattr(trial.Trial, "run", recorded)
    return jobs


def popularity(train):
    return lambda histories: np.tile((train > 0).sum(axis=0) - 1000.0, (histories.shape[0], 1))


def test_precision_coverage_and_gini_are_those_of_a_plain_loop(tiny):
    ratings, means, covered, uneven = tiny.catalogue.ratings.copy(), [], [], []
    ratings.data[ratings.indices == 0] = 0  # the film without a genre
    ratings.eliminate_zeros()
    for fold in range(3):
        train, test = (part.toarray() for part in split(ratings, fold, 3, seed=4))
        counts, users = (train > 0).sum(axis=0), np.flatnonzero(test.any(axis=1))
        lists = [[i for i in np.argsort(-counts, kind="stable") if counts[i] and not train[u, i]][:5] for u in users]
        means.append(np.mean([(test[u, items] >= 4).sum() / 5 for u, items in zip(users, lists, strict=True)]))
        covered.append(len(set().union(*lists)) / len(set(ratings.indices)))
        places = np.array([sum(film in items for items in lists) for film in set(ratings.indices)])
        uneven.append(np.abs(places - places[:, None]).mean() / places.mean() / 2)
    (row,) = evaluate(tiny, methods="popular", folds=3, seed=4, n=5).rows
    assert [row["precision"], row["coverage"], row["gini"]] == pytest.approx(np.mean([means, covered, uneven], axis=1))
    assert row["intervals"]["precision"][0] < row["precision"] < row["intervals"]["precision"][1]


def test_sweeps_reach_only_the_methods_that_read_them(tiny):
    results = evaluate(tiny, methods="IB, ease,ia-ib-b,mmr", k="3,5", b=["1-2", 2], lambda_=0.2, first_folds=1)
    assert [row["label"] for row in results.rows] == [
        *("IB (k 3)", "IB (k 5)", "EASE"),
        *(f"IA-IB b, EASE relevance (k {k}, b {b})" for k in (3, 5) for b in (1, 2)),
        *("MMR (k 3, lambda 0.2)", "MMR (k 5, lambda 0.2)"),
    ]
    same = results.row("ia-ib-b", k=5, b=1)  # with b = 1 it is IB, at its own k
    assert same["p_values"] == dict.fromkeys(METRICS, 1)
    assert not any(same["differences"].values())
    assert results.row("ib", k=5)["p_values"] == {}
    assert [len(curve.rows) for curve in curves(results, "b") if curve.method == "ia-ib-b"] == [2, 2]


def test_p_values_are_corrected_over_the_whole_table(tiny, monkeypatch):
    corrected = evaluate(tiny, methods="popular,mmr", folds=2).rows
    monkeypatch.setattr(tabulate, "holm", lambda raw: raw)
    raw = [list(row["p_values"].values()) for row in evaluate(tiny, methods="popular,mmr", folds=2).rows]
    assert [list(row["p_values"].values()) for row in corrected] == holm(np.array(raw)).tolist() != raw


def test_the_figures_of_the_paper(tiny):
    results = evaluate(tiny, methods="ib,ia-ib-w,ia-ib-b,ia-ib-wb", b=B_VALUES, first_folds=1)
    shapes = [
        [(curve.method, [row.get("b") for row in curve.rows]) for curve in paper_figure(results, n)] for n in (1, 2)
    ]
    over_b = [1, 2, 5, 10, 20]
    assert shapes == [
        [("ib", [None]), ("ia-ib-b", over_b)],
        [("ib", [None]), ("ia-ib-w", [None]), ("ia-ib-wb", over_b)],
    ]


def test_a_sample_of_one_user_has_no_interval(tiny):
    assert evaluate(tiny, methods="ease", sample=1, first_folds=1).rows[0]["intervals"]["ndcg"] == [None, None]


def test_progress_rises_to_one(tiny):
    shares = []
    evaluate(tiny, methods="ease", folds=3, progress=lambda step, share: shares.append(share))
    assert shares == sorted(shares) and shares[0] == 0 and shares[-1] == 1


def test_an_interrupted_run_resumes_and_only_missing_parts_are_computed(tiny, work, empty_home):
    def interrupt(step, share):
        if step.startswith("Testing fold 2"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evaluate(tiny, methods="ib,mmr", folds=3, progress=interrupt)
    work.clear()
    resumed = evaluate(tiny, methods="ib,mmr", folds=3)
    evaluate(tiny, methods="mmr,ease", folds=3, first_folds=1)
    assert work == [(1, ["ib", "mmr"]), (2, ["ib", "mmr"]), (0, ["ease"])]
    shutil.rmtree(empty_home)
    assert evaluate(tiny, methods="ib,mmr", folds=3) == resumed


def test_damaged_parts_are_computed_again(tiny, work, empty_home):
    whole = evaluate(tiny, methods="ib", folds=3)
    flipped, cut, _ = empty_home.glob("models/outcome-*/values.npy")
    flipped.write_bytes(flipped.read_bytes()[:-4] + b"\0\0\0\x7f")
    cut.write_bytes(b"")
    assert evaluate(tiny, methods="ib", folds=3) == whole
    assert len(work) == 3 + 2


def test_parts_are_not_reused_for_other_settings_data_or_code(tiny, tiny_folder, work, tmp_path, monkeypatch):
    changes = [{}, {"seed": 1}, {"n": 5}, {"folds": 4}, {"sample": 9}, {"k": 3}]
    for change in changes:
        evaluate(tiny, methods="ib", first_folds=1, **change)
    ratings = shutil.copytree(tiny_folder, tmp_path / "other") / "ratings.csv"
    ratings.write_text(ratings.read_text().replace(",5.0,", ",4.0,"))
    evaluate(core.load(ratings.parent), methods="ib", first_folds=1)
    monkeypatch.setattr(trial, "code_of", lambda *_: ["edited"])
    evaluate(tiny, methods="ib", first_folds=1)
    assert len(work) == len(changes) + 2


def test_an_own_recommender_is_measured_alike_and_never_served_stale(tiny):
    results = evaluate(tiny, {"mine": popularity}, methods="mine,popular", folds=2)
    assert [results.row("mine")[m] for m in METRICS] == [results.row("popular")[m] for m in METRICS]
    silent = {"mine": lambda train: lambda histories: np.full(histories.shape, -np.inf)}
    assert evaluate(tiny, silent, methods=[], folds=2).row("mine")["s_recall"] == 0


def test_an_own_recommender_cannot_spoil_the_other_methods(tiny, empty_home):
    def careless(train):
        train.data[:] = 1

        def score(histories):
            histories.data[:] = 0
            return histories

        return score

    beside = evaluate(tiny, {"careless": careless}, methods="ib", folds=2).row("ib")
    shutil.rmtree(empty_home)
    assert beside == evaluate(tiny, methods="ib", folds=2).row("ib")


def test_the_recommender_in_the_docs(capsys):
    page = (Path(__file__).parents[2] / "docs/research.md").read_text()
    code, *_ = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names = {}
    exec(code, names)
    assert names["results"].row("svd")["ndcg"] > names["results"].row("popular")["ndcg"]
    assert "svd" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"methods": "ib,knn"}, "Cannot use 'knn' for methods"),
        ({"methods": ""}, "at least one method"),
        ({"k": "5,0"}, "Cannot use 0 for k"),
        ({"lambda_": "nan"}, "for lambda"),
        ({"folds": 1}, "for folds"),
        ({"first_folds": 6}, "first 6 of 5"),
        ({"seed": -1}, "for seed"),
        ({"k": range(1, 100)}, "at most 50 values"),
        ({"k": range(1, 50), "b": range(1, 50)}, "more than 200 combinations"),
        ({"b": "1-500"}, "at most 50 values"),
        ({"baseline": "knn"}, "Cannot use 'knn' for baseline"),
        ({"base": "mmr"}, "Cannot use 'mmr' for base"),
        ({"tune": "ndcg"}, "nothing to tune"),
        ({"tune": "speed"}, "he metrics are"),
        ({"at_least": "eild=0.7"}, "needs --tune"),
        ({"tune": "ndcg", "at_least": "eild=high"}, "not a number"),
        ({"constant": "mix.hedge"}, "equals sign"),
        ({"constant": "mix.edge=1"}, "Theirs are"),
        ({"latest": 1}, "needs --split last"),
        ({"test_share": 0.5}, "needs --split time or last"),
        ({"train": "train.csv"}, "both files"),
        ({"train": "no.csv", "test": "none.csv"}, "no file"),
        ({"lists": "mine=no.csv"}, "no file"),
        ({"lists": "my lists=no.csv"}, "only letters"),
        ({"boost": 4}, "for boost"),
        ({"intents": "profile", "aspects": "genres"}, "wheel weighs topics"),
        ({"fold": 2}, "no setting 'fold'"),
        ({"recommenders": {"ib": popularity}}, "built-in"),
    ],
)
def test_bad_input_is_named(tiny, arguments, message):
    with pytest.raises(TasteWheelError, match=message):
        evaluate(tiny, **arguments)


@pytest.mark.parametrize(
    ("recommender", "message"),
    [
        (lambda train: None, "must return a function"),
        (lambda train: lambda histories: np.ones(3), "scores of shape"),
        (lambda train: lambda histories: np.full(histories.shape, np.nan), "gave NaN"),
    ],
)
def test_a_broken_recommender_is_named(tiny, recommender, message):
    with pytest.raises(TasteWheelError, match=message):
        evaluate(tiny, {"mine": recommender}, methods=[])


def test_a_cluster_of_two_processes_gives_equal_results(tiny, empty_home, work):
    distributed = pytest.importorskip("distributed")
    studies = [{"methods": "ib", "k": "2,5", "folds": 2}, {"methods": "ib,mmr", "first_folds": 1}]
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        there = [evaluate(tiny, {"mine": popularity}, cluster.scheduler_address, **study) for study in studies]
    assert not work
    shutil.rmtree(empty_home)
    assert there == [evaluate(tiny, {"mine": popularity}, **study) for study in studies]
