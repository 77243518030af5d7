"""Search for films, people, themes, topics and moods."""

import argparse

from dashboard.cli.opening import open_model
from dashboard.cli.output import print_json, print_table, show_progress

_FLAGS = {"film": "like"}
"""Each other kind has the flag of its own name."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", nargs="+", help="a title, a name or a word; typos are forgiven")


def run(options: argparse.Namespace) -> None:
    with show_progress() as progress:
        model = open_model(options, progress)
        hits = model.search(" ".join(options.text))
    if options.json:
        ids = [model.catalogue.ids[hit.place] if hit.kind == "film" else None for hit in hits]
        found = [{"kind": hit.kind, "name": hit.name, "id": film} for hit, film in zip(hits, ids, strict=True)]
        print_json({"hits": found})
        return
    rows = [
        (hit.name, hit.kind, "" if hit.kind == "film" else hit.films, f"--{_FLAGS.get(hit.kind, hit.kind)}")
        for hit in hits
    ]
    note = "" if hits else "Nothing has such a name."
    print_table(["Name", "Kind", f">{model.catalogue.about.nouns.capitalize()}", "For recommend"], rows, note)
