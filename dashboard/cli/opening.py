"""Opening the model that the flags name. For the app, what was chosen on the Data page fills in the rest."""

import argparse
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.catalogue.source import Source
from core.errors import TasteWheelError
from core.evaluate.sweeps import by_name
from core.progress import Progress
from core.storage.outputs import spare_inputs
from core.topics.settings import TopicSettings
from dashboard.cli.flags import given
from dashboard.cli.output import print_report

if TYPE_CHECKING:
    from core.model import Model


@contextmanager
def importing() -> Iterator[None]:
    """Modules live as long as the process, so the garbage collector need not search them, now or later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def open_model(options: argparse.Namespace, progress: Progress) -> "Model":
    """The model, with lines on standard error that say how its data was read and what was dropped."""
    with importing():
        from core import load

    model = load(progress=progress, **given(options, Source, TopicSettings))
    _spare_inputs(options, model.source)
    print_report(model.catalogue.about.report)
    return model


def _spare_inputs(options: argparse.Namespace, source: Source) -> None:
    """Any file that another flag names is an input, so a new flag is safe without being listed here."""
    values = {name: value if isinstance(value, list) else [value] for name, value in vars(options).items()}
    outputs = filter(None, [*values.pop("output", ()), *values.pop("per_user", ())])
    values["lists"] = list(by_name(values.get("lists", ())).values())
    named = [value for each in values.values() for value in each if isinstance(value, str | Path)]
    for output in outputs:
        spare_inputs(Path(output), [*source.files(), *named])


def open_served(options: argparse.Namespace, progress: Progress, local: bool) -> tuple["Model", str | None]:
    """The prepared model, and a sentence for the pages if it is not the one that was chosen.

    Only a ``local`` server adds the films that were looked up, since they tell what someone has seen. And only
    that one is ready before the research pages are, since a group's visitors must start no long work.
    """
    from core.catalogue.fetch.by_name import localise
    from core.catalogue.fetch.lookup import with_found
    from core.model import Model
    from dashboard.app import prepare
    from dashboard.building import is_large, open_large
    from dashboard.web.chosen import recall, reopen

    def open_with(source: Source, topics: dict[str, Any]) -> Model:
        source = localise(with_found(source) if local else source, progress)
        settings = TopicSettings(**given(options, TopicSettings) | topics)
        if is_large(source):
            model = open_large(source, settings, prepare, research=not local, progress=progress)
        else:
            model = prepare(Model(source, settings, progress), research=not local)
        print_report(model.catalogue.about.report)
        return model

    flags, chosen = given(options, Source), recall()
    flagged = Source(**flags)
    topics = {name: value for name, value in chosen.topics.items() if name not in given(options, TopicSettings)}
    reopens = bool(chosen.source) and not flags
    if not (reopens or topics):
        return open_with(flagged, {}), None
    print("Opening what was chosen on the Data page. Flags, such as --data starter, overrule that.", file=sys.stderr)
    try:
        return open_with(reopen(chosen, progress) if reopens else flagged, topics), None
    except TasteWheelError as error:
        trouble = f"What was chosen on the Data page could not be opened. {error}"
    model = open_with(flagged, {})
    print_report([trouble])
    return model, trouble
