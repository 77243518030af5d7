"""Make the tables of docs/findings.md again from nothing saved, and print the CPU time of each.

python -m benchmarks.paper_tables --shared ../shared [TABLE]...
"""

import argparse
import os
import re
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import core
from benchmarks import ease_study, neighbourhood_study
from core.evaluate import evaluate, paper
from core.evaluate.metrics import ALL_LABELS, PAPER_METRICS
from core.evaluate.neighbourhoods import QUALITIES, analyse_neighbourhoods
from core.evaluate.results import Results
from core.recommend.methods.ease_peers import Signals
from core.recommend.methods.method import Method
from core.recommend.methods.registry import DEFAULT, EXPLORE, METHODS, register_file

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs/findings.md"
TMDB = "tmdb/movies.jsonl.gz"
OVER_TOPICS = f"ib,xquad,mmr,{DEFAULT},ease,balanced"
WITH_RELEVANCE = "precision,ndcg,alpha_ndcg,err_ia,dng,eild_rel"
BY_TIME = ("precision", "ndcg", "alpha_ndcg", "s_recall", "eild")


def headline(data: Path) -> str:
    rivals = (
        core.Scorer(name="ease-3", label="EASE ×3", recommender=ease_study.with_thrice_the_penalty),
        METHODS["blend"].replace(name="blend-3", label="Blend over EASE ×3", base="ease-3"),
        METHODS["blend"].replace(name="blend-peers", label="Blend over EASE + peers", base="ease-peers"),
    )
    with _registered(rivals):
        results = evaluate(
            core.load(data / "ml-1m"),
            methods="ease,blend,blend-3,blend-peers,balanced",
            baseline="blend-3",
            first_folds=1,
            tune=WITH_RELEVANCE,
            at_least={name: paper.BEST[name] for name in ("s_recall", "eild")},
            lambda_="0.45,0.475,0.5,0.525,0.55,0.575,0.6,0.625,0.65,0.7",
            spread="0.55,0.6,0.65,0.7,0.75,0.8",
            constant="mix.distance=0.25,0.28,0.31,0.34,0.37,0.4",
        )
    ours = results.row("balanced")
    theirs = {name: max(results.row(blend)[name] for blend in ("blend", "blend-3")) for name in PAPER_METRICS}
    lead = ["**Balanced against the better blend over EASE**"]
    lead += [f"{ours[name] / theirs[name] - 1:+.1%}" for name in PAPER_METRICS]
    best = ["*The paper's best in each column*", *(f"*{value:.4f}*" for value in paper.BEST.values())]
    table = _table(PAPER_METRICS, [best, *results.cells(PAPER_METRICS), lead])
    return "\n".join([table, "", *(f"- {note}" for note in results.notes)])


def temporal(data: Path) -> str:
    lines, notes = [], []
    for name, split in (("ml-100k", "random"), ("ml-100k", "time"), ("ml-100k", "last"), ("ml-latest-small", "last")):
        run = partial(evaluate, _with_tmdb(data, name), split=split, first_folds=1, baseline="ease")
        results = run(methods=f"popular,ib,{DEFAULT},ease,blend,balanced")
        lines += [_heading(results, BY_TIME), *results.cells(BY_TIME)]
        if split != "random":
            tuned = run(methods="balanced", recency="0,0.25,0.5,0.75", trend="0,0.5,1", tune="alpha_ndcg")
            lines += tuned.cells(BY_TIME)
            notes.append("recency {recency:g} and trend {trend:g}".format(**tuned.rows[0]["tuned"][0]))
    return f"{_table(BY_TIME, lines)}\n\nIn that order, tuning chose {'; '.join(notes)}."


def signals(data: Path) -> str:
    none = Signals(centred=0, content=0, rarity=0)
    changes: dict[str, dict[str, Any]] = {
        "With the peers": {},
        **{f"and {name}": {"signals": none._replace(**{name: getattr(Signals(), name)})} for name in none._fields[1:]},
        "and all three, the default": {"signals": Signals()},
        "and those, with recency 0.5": {"signals": Signals(), "recency": 0.5},
        "and those, with trend 1": {"signals": Signals(), "trend": 1},
    }
    variants = [
        METHODS["ease-peers"].replace(**{"name": f"signals-{place}", "label": label, "signals": none} | change)
        for place, (label, change) in enumerate(changes.items())
    ]
    methods = ["ease", *(variant.name for variant in variants)]
    run = partial(evaluate, methods=methods, baseline="ease", first_folds=1, sample=2000)
    studies = ("ml-1m", "random"), ("ml-100k", "time"), ("ml-100k", "last"), ("ml-latest-small", "last")
    with _registered(variants):
        columns = [
            [ndcg for _, ndcg in run(_with_tmdb(data, name), split=split).cells(["ndcg"])] for name, split in studies
        ]
    rows = zip(["EASE", *changes], *columns, strict=True)
    return _table([f"{name}, {split}" for name, split in studies], rows)


def genres(data: Path) -> str:
    results = evaluate(core.load(data / "ml-1m"), methods=[*paper.TABLE, "ease", "popular"], relevance="ease,ib")
    lines, placed = [], set()
    for row, cells in zip(results.rows, results.cells(PAPER_METRICS), strict=True):
        if row["method"] in paper.TABLE and row["method"] not in placed:
            placed.add(row["method"])
            name = re.sub(r", \w+ relevance| \(.*", "", row["label"])
            lines.append([f"*{name}, paper*", *(f"*{value:.4f}*" for value in paper.TABLE[row["method"]].values())])
        lines.append(cells)
    return _table(PAPER_METRICS, lines)


def others(data: Path) -> str:
    register_file(ROOT / "examples/als.py")
    methods = f"ib,{DEFAULT},rp3beta,als,ease,mmr,xquad,dpp,calibrated"
    results = evaluate(core.load(data / "ml-1m"), methods=methods, base="ease", first_folds=1, sample=2000)
    metrics = ("ndcg", "recall", "mrr", "eild", "novelty", "long_tail", "miscalibration", "coverage", "gini")
    return _table(metrics, results.cells(metrics))


def topics(data: Path) -> str:
    lines = []
    for model in (
        core.load(data / "ml-1m", data / TMDB, tag_similarity="cooccurrence"),
        core.load(data / "lastfm-2k", tag_similarity="cooccurrence"),
    ):
        results = evaluate(model, aspects="topics", methods=OVER_TOPICS, first_folds=1, sample=2000)
        lines += [_heading(results, PAPER_METRICS), *results.cells(PAPER_METRICS)]
    return _table(PAPER_METRICS, lines)


def wheel(data: Path) -> str:
    model, metrics = _with_tmdb(data, "ml-latest-small"), ("ndcg", "on_target", "wheel_met")
    run = partial(evaluate, model, methods=[DEFAULT, EXPLORE], baseline=DEFAULT, first_folds=1, sample=150)
    studies = run(steer=1, boost="1,3", mute="1,3"), run(intents="counts,profile", dial="0,1")
    return _table(metrics, [cells for results in studies for cells in results.cells(metrics, marks="   ")])


def reasons(data: Path) -> str:
    methods, metrics = ["ib", DEFAULT, EXPLORE, "ease", "balanced"], ("faithfulness", "by_chance")
    results = evaluate(_with_tmdb(data, "ml-latest-small"), methods=methods, reasons=True, first_folds=1, sample=150)
    return _table(metrics, results.cells(metrics, marks="   "))


def neighbourhoods(data: Path) -> str:
    model = core.load(data / "ml-1m")
    rows = analyse_neighbourhoods(model, methods=f"ib,divib,ia-ib-w,{DEFAULT}")
    lines = [[row["label"], *(f"{row[name]:.2f}" for name in QUALITIES)] for row in rows]
    return _table(map(str.title, QUALITIES), lines)


def readings(data: Path) -> str:
    rows = neighbourhood_study.readings(core.load(data / "ml-1m"))
    lines = [[name, *(f"{value:.2f}" for value in values)] for name, values in rows.items()]
    return _table(neighbourhood_study.COLUMNS, lines, "Neighbours")


def ease(data: Path) -> str:
    rows = ease_study.changes(core.load(data / "ml-1m").catalogue)
    return _table(["ndcg"], [[name, f"{value:.4f}"] for name, value in rows.items()], "EASE")


@contextmanager
def _registered(methods: Sequence[Method]) -> Iterator[None]:
    """For one table only."""
    for method in methods:
        core.register(method)
    yield
    for method in methods:
        del METHODS[method.name]


def _with_tmdb(data: Path, name: str) -> core.Model:
    return core.load(data / name, None if name == "ml-100k" else data / TMDB)


def _heading(results: Results, metrics: Sequence[str]) -> list[str]:
    users = sum(each["users"] for each in results.rows[0]["slices"])
    return [f"**{results.about['data']}, {results.protocol}, {users:,} users**", *[""] * len(metrics)]


def _table(columns: Iterable[str], rows: Iterable[Sequence[str]], first: str = "Method") -> str:
    head = [first, *(ALL_LABELS.get(name, name) for name in columns)]
    lines = (head, ["---", *["--:"] * (len(head) - 1)], *rows)
    return "\n".join("| " + " | ".join(cell.strip() for cell in line) + " |" for line in lines)


def write_table(name: str, table: str) -> None:
    marked = re.compile(rf"(?<=<!-- table: {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    PAGE.write_text(marked.sub(lambda _: table + "\n", PAGE.read_text("utf-8"), count=1), "utf-8")


def main() -> None:
    makers = headline, temporal, signals, genres, others, topics, wheel, reasons, neighbourhoods, readings, ease
    tables = {make.__name__: make for make in makers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True, help="the folder that holds data/ml-1m and the others")
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(tables)} (default: all)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["TASTEWHEEL_HOME"] = home
        for name in options.tables or tables:
            started = time.process_time()
            table = tables[name](options.shared / "data")
            print(f"{name}\n{table}\nMade in {time.process_time() - started:.0f} s of CPU.\n", flush=True)
            write_table(name, table)


if __name__ == "__main__":
    main()
