"""Regenerate the tables in docs/research.md from nothing saved, and print their time and peak memory.

python -m benchmarks.paper_tables --shared ../shared [TABLE]...
"""

import argparse
import os
import platform
import re
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import core
from core.evaluate import evaluate, paper
from core.evaluate.metrics import LABELS, PAPER_METRICS
from core.evaluate.neighbourhoods import QUALITIES, analyse_neighbourhoods

PAGE = Path(__file__).parents[1] / "docs/research.md"
TMDB = "tmdb/movies.jsonl.gz"
BRIEF = "ib,xquad,mmr,ia-ib-wb,ease,balanced"


def genres(data: Path) -> str:
    results = evaluate(core.load(data / "ml-1m"), aspects="genres", relevance="ease,ib")
    lines, placed = [], set()
    for row, cells in zip(results.rows, results.cells(), strict=True):
        if row["method"] in paper.TABLE and row["method"] not in placed:
            placed.add(row["method"])
            name = re.sub(r", \w+ relevance| \(.*", "", row["label"])
            lines.append(
                [f"*{name}, paper*", *(f"*{value:.4f}*" for value in paper.TABLE[row["method"]].values()), "", ""]
            )
        lines.append(cells)
    lead = (f"{results.row('balanced')[metric] / paper.BEST[metric] - 1:+.1%}" for metric in PAPER_METRICS)
    lines.append(["**Balanced against the paper's best**", *lead, "", ""])
    return _table(LABELS.values(), lines)


def topics(data: Path) -> str:
    results = evaluate(core.load(data / "ml-1m", data / TMDB), aspects="topics", relevance="ease,ib")
    return _table(LABELS.values(), results.cells())


def small(data: Path) -> str:
    return _table(LABELS.values(), evaluate(core.load(data / "ml-latest-small"), methods=BRIEF).cells())


def lastfm(data: Path) -> str:
    return _table(LABELS.values(), evaluate(core.load(data / "lastfm-2k"), aspects="topics", methods=BRIEF).cells())


def neighbourhoods(data: Path) -> str:
    rows = analyse_neighbourhoods(core.load(data / "ml-1m"), methods="ib,divib,ia-ib-w,ia-ib-wb")
    return _table(
        map(str.title, QUALITIES), ([row["label"], *(f"{row[name]:.2f}" for name in QUALITIES)] for row in rows)
    )


def _table(columns: Iterable[str], rows: Iterable[Sequence[str]]) -> str:
    head = ["Method", *columns]
    lines = (head, ["---", *["--:"] * (len(head) - 1)], *rows)
    return "\n".join("| " + " | ".join(cell.strip() for cell in line) + " |" for line in lines)


def _measured(make: Callable[[Path], str], data: Path) -> tuple[str, str]:
    """The table, and a sentence on its cost."""
    started, working = time.perf_counter(), time.process_time()
    table = make(data)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cost = f"{time.perf_counter() - started:.0f} s ({time.process_time() - working:.0f} s of CPU)"
    machine = f"{os.cpu_count()} {platform.machine()} cores"
    return table, f"Made in {cost} on {machine}; the process's peak memory by then was {peak / 1e9:.1f} GB."


def main() -> None:
    tables = {make.__name__: make for make in (genres, topics, small, lastfm, neighbourhoods)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True, help="the folder that holds data/ml-1m and the others")
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(tables)} (default: all)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["TASTEWHEEL_HOME"] = home
        for name in options.tables or tables:
            table, cost = _measured(tables[name], options.shared / "data")
            print(f"{name}\n{table}\n{cost}\n", flush=True)
            before, start, rest = PAGE.read_text("utf-8").partition(f"<!-- table: {name} -->\n")
            PAGE.write_text(f"{before}{start}{table}\n\n{cost}\n{rest[rest.index('<!-- end -->') :]}", "utf-8")


if __name__ == "__main__":
    main()
