"""The work of the jobs that Experiments starts, and the neighbourhoods that one of them saves."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from core.catalogue.source import Source
from core.evaluate.experiment import Experiment
from core.evaluate.neighbourhoods import analyse_neighbourhoods
from core.evaluate.runs import Run
from core.evaluate.settings import ExperimentSettings
from core.model import Model
from core.progress import Progress
from core.recommend.methods.method import NeighbourhoodMethod
from core.recommend.methods.registry import METHODS
from core.storage.atomic import write_whole
from core.storage.folders import data_folder, writable_data_folder
from core.topics.settings import TopicSettings


def run_experiment(
    source: Source, topics: TopicSettings, run_id: str, settings: ExperimentSettings, progress: Progress
) -> None:
    writable_data_folder("experiments")  # the page learns the results from their record
    experiment = Experiment(Model(source, topics, progress), settings)
    experiment.id = run_id  # with a method of the user's own, each process would draw another
    experiment.run()


def with_neighbourhoods(run: Run) -> list[str]:
    """Those of the run's methods that have neighbourhoods. It may have others that this server does not know."""
    return [name for name in run.about["settings"]["methods"] if isinstance(METHODS.get(name), NeighbourhoodMethod)]


def measure_neighbourhoods(source: Source, topics: TopicSettings, run: Run, progress: Progress) -> None:
    """Analyse the run's methods, on the paper's number of users whatever the run's sample, and keep the rows."""
    writable_data_folder("neighbourhoods")
    settings = run.about["settings"] | {"methods": with_neighbourhoods(run), "constant": (), "sample": None}
    rows = analyse_neighbourhoods(Model(source, topics, progress), **settings)
    write_whole(_neighbourhoods_file(run), orjson.dumps(rows))


def measured_neighbourhoods(run: Run) -> list[dict[str, Any]] | None:
    with suppress(OSError, orjson.JSONDecodeError):  # a damaged file is measured again
        return orjson.loads(_neighbourhoods_file(run).read_bytes())
    return None


def _neighbourhoods_file(run: Run) -> Path:
    return data_folder("neighbourhoods") / f"{run.id}.json"


def forget_neighbourhoods(run: Run) -> None:
    _neighbourhoods_file(run).unlink(missing_ok=True)
