"""What the studies of themes and of topics share: their data, their flags and their Markdown tables."""

import argparse
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from core.catalogue.catalogue import Catalogue
from core.catalogue.read import read_catalogue
from core.catalogue.source import Source

Table = Iterator[tuple[object, ...]]
"""A header, then rows."""


@cache
def read(shared: Path, name: str) -> Catalogue:
    return read_catalogue(Source.pick({"data": shared / "data" / name, "tmdb": shared / "data/tmdb/movies.jsonl.gz"}))


def arguments(description: str, parts: Iterable[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--shared", type=Path, required=True, help="the folder that holds data/ and papers/")
    parser.add_argument("--only", choices=list(parts), action="append", help="a part to run; by default, all")
    return parser


def print_table(caption: str | None, table: Table) -> None:
    header, *rows = table
    print(f"\n{caption}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
