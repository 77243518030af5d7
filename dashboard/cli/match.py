"""Show which rows of a personal export match the catalogue."""

import argparse
from pathlib import Path

from dashboard.cli.opening import open_model
from dashboard.cli.output import print_json, print_report, print_table, show_progress
from dashboard.cli.person import add_reading_flags, corrections, naming_flags


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="an export, a table of titles or a saved profile")
    add_reading_flags(parser)


def run(options: argparse.Namespace) -> None:
    from core.history.exports import open_export
    from core.history.personal import account, group_of
    from core.history.reading import Reading

    with naming_flags():
        export = open_export(options.file, Reading(**corrections(options)))
    with show_progress() as progress:
        model = open_model(options, progress)
    print_report(export.report)
    catalogue = model.catalogue
    found = model.matcher.find_all(export.entries)
    groups = list(map(group_of, export.entries, found))
    rows = list(zip(export.entries, found, groups, strict=True))
    if options.json:
        listed = [
            {
                "title": entry.title,
                "year": entry.year,
                "status": group,
                "id": catalogue.ids[match.candidates[0]] if group == "matched" else None,
                "rating": entry.rating,
                "suggestions": [catalogue.ids[item] for item in match.candidates if group == "to confirm"],
            }
            for entry, match, group in rows
        ]
        print_json({"rows": listed, "report": export.report})
        return
    print_table(
        ["Title", ">Year", ">Rating", "Status", "In the catalogue"],
        [
            (e.title, e.year or "", e.rating or "", group, "; ".join(map(catalogue.dated_title, match.candidates)))
            for e, match, group in rows
        ],
        f"Read as {' and '.join(export.sources)}: {account(groups)}.",
    )
