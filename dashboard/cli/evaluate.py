"""Test the methods on held-out ratings, with the metrics of Wasilewski and Hurley (2018) and others."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import TasteWheelError
from core.evaluate.metrics import METRICS, PAPER_METRICS
from core.evaluate.settings import ExperimentSettings
from core.recommend.methods.registry import METHODS
from core.storage.outputs import check_output, writing_output
from core.tables.export import table_writer
from dashboard.cli.flags import add_settings, given
from dashboard.cli.opening import open_model
from dashboard.cli.output import plain_text, print_figures, print_json, print_report, print_table, show_progress

if TYPE_CHECKING:
    from core.evaluate.results import Results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    named_sweeps = {
        "methods": f"any of {', '.join(METHODS)}, with commas (default: all)",
        "relevance": "whose scores IA-IB is built on: ease, ib or ease,ib (default: ease)",
        "intents": "test the wheel's weights as intents: counts, profile or counts,profile",
    }
    for name, text in named_sweeps.items():
        parser.add_argument(f"--{name}", metavar="NAMES", action="append", default=argparse.SUPPRESS, help=text)
    parser.add_argument(
        "--output", metavar="FILE", type=Path, action="append", default=[], help="also write a .json, .csv or .tex file"
    )
    parser.add_argument("--per-user", metavar="FILE", type=Path, help="write each user's figures, as .csv or .parquet")
    parser.add_argument("--slices", metavar="METRIC", choices=METRICS, help="also show this metric by users' activity")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="send the work to this Dask scheduler")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--neighbourhoods", action="store_true", help="measure the neighbourhoods, not the lists")
    instead.add_argument("--export-split", metavar="FOLDER", type=Path, help="only write the training and test files")
    add_settings(parser, "experiment", ExperimentSettings, skip=[*named_sweeps, "lists"])


def run(options: argparse.Namespace) -> None:
    settings = ExperimentSettings(**given(options, ExperimentSettings))
    if not options.neighbourhoods and not options.export_split:
        _experiment(options, settings)
    elif options.output or options.per_user or options.slices or options.scheduler:
        flag = "--neighbourhoods" if options.neighbourhoods else "--export-split"
        raise TasteWheelError(f"{flag} takes none of --output, --per-user, --slices and --scheduler. It takes --json.")
    elif options.neighbourhoods:
        _neighbourhoods(options, settings)
    else:
        _export_split(options, settings)


def _experiment(options: argparse.Namespace, settings: ExperimentSettings) -> None:
    from core.evaluate.experiment import Experiment
    from core.evaluate.own import own_methods
    from core.evaluate.results import FORMATS
    from core.evaluate.variants import Plan

    Plan(settings, own_methods(settings, {}))  # so that a mistake is named before the data is read
    for path in options.output:
        check_output(path, FORMATS)
        if options.per_user and path.resolve() == options.per_user.resolve():
            raise TasteWheelError(f"--output and --per-user both name {path}. Give each a file of its own.")
    write_per_user = table_writer(options.per_user) if options.per_user else None
    with show_progress() as progress:
        results = Experiment(open_model(options, progress), settings).run(options.scheduler)
    for path in options.output:
        with writing_output(path) as draft:
            draft.write_bytes(FORMATS[path.suffix.lower()](results).encode())
    if write_per_user:
        write_per_user(results.per_user)
    if options.json:
        print_report(results.notes)
        print_json(results.to_dict())
    else:
        _print_results(results, options.slices)


def _print_results(results: "Results", sliced: str | None) -> None:
    """The paper's metrics come first, apart from the others."""
    labels, about = results.labels, results.about
    for metrics in (PAPER_METRICS, [name for name in labels if name not in PAPER_METRICS]):
        print_figures(["Method", *(labels[name] for name in metrics)], results.cells(metrics))
    if sliced:
        slices = [f"{each['name']} ({each['users']:,})" for each in results.rows[0]["slices"]]
        cells = [[row["label"], *(f"{each[sliced]:.4f}" for each in row["slices"])] for row in results.rows]
        print_figures([f"{labels[sliced]}, by history size (users)", *slices], cells)
    settings = about["settings"]
    used = [f"{name} {settings[name]}" for name in ("aspects", "n", "sample", "seed") if settings[name] is not None]
    protocol = ", ".join([results.protocol, *used])
    data = f"{about['data']} ({about['fingerprint']}): {protocol}. TasteWheel {about['version']}."
    print(plain_text("\n".join([*results.notes, results.legend, data])))


def _export_split(options: argparse.Namespace, settings: ExperimentSettings) -> None:
    from core.evaluate import export_split

    with show_progress() as progress:
        paths = export_split(open_model(options, progress), options.export_split, **dict(settings))
    files = list(map(str, paths))
    if options.json:
        print_json({"files": files})
    else:
        print(plain_text("\n".join(files)))


def _neighbourhoods(options: argparse.Namespace, settings: ExperimentSettings) -> None:
    from core.evaluate.neighbourhoods import QUALITIES, analyse_neighbourhoods

    with show_progress() as progress:
        rows = analyse_neighbourhoods(open_model(options, progress), **dict(settings))
    if options.json:
        print_json({"neighbourhoods": rows})
    else:
        cells = [[row["label"], *(f"{row[name]:.3f}" for name in QUALITIES)] for row in rows]
        print_table(["Method", *(f">{name.title()}" for name in QUALITIES)], cells)
