"""The paper's Table 1 on ML-1M, on half of the first fold's users. benchmarks/paper_tables.py runs it all."""

import pytest

import core
from core.evaluate import evaluate, paper
from core.evaluate.metrics import PAPER_METRICS


@pytest.fixture(scope="module")
def results(shared):
    model = core.load(shared / "data/ml-1m")
    return evaluate(model, methods="ib,xquad,mmr,ia-ib-wb,balanced", first_folds=1, sample=3000)


def test_the_table_reproduces_and_balanced_beats_it(results):
    for method in ("ib", "xquad", "mmr"):
        assert {m: results.row(method)[m] for m in PAPER_METRICS} == pytest.approx(paper.TABLE[method], rel=0.05)
    aware = results.row("ia-ib-wb")
    assert [m for m in PAPER_METRICS if aware[m] < 0.88 * paper.TABLE["ia-ib-wb"][m]] == []
    assert aware["precision"] >= results.row("ib")["precision"]
    assert [m for m in PAPER_METRICS if results.row("balanced")[m] <= paper.BEST[m]] == []
