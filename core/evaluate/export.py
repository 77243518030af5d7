"""Writing an experiment's split as files, for other programs to train on."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from core.catalogue.catalogue import Catalogue
from core.catalogue.source import Source
from core.errors import TasteWheelError
from core.evaluate.protocol import Protocol
from core.evaluate.settings import ExperimentSettings
from core.model import Model
from core.settings import share_out
from core.storage.outputs import spare_inputs
from core.tables.export import table_writer


def export_split(model: Model, folder: str | PathLike, **settings: Any) -> list[Path]:
    """Write the training and test ratings that ``evaluate`` uses with these settings, and return the files.

    They are ``train.csv`` and ``test.csv`` or, for several folds, ``train-1.csv`` and so on.
    """
    (checked,) = share_out(settings, ExperimentSettings)
    protocol, folds = Protocol.of(model, checked), checked.tested_folds
    source = model.origin if isinstance(model.origin, Source) else None
    inputs = [*(source.files() if source else ()), *filter(None, (checked.train, checked.test))]
    home = Path(folder).expanduser()
    endings = [f"-{fold + 1}.csv" if len(folds) > 1 else ".csv" for fold in folds]
    pairs = [(home / f"train{ending}", home / f"test{ending}") for ending in endings]
    files = [path for pair in pairs for path in pair]
    for path in files:
        spare_inputs(path, inputs)
    if home.is_file():
        raise TasteWheelError(f"{home} is a file. Name a folder for the split.")
    home.mkdir(parents=True, exist_ok=True)
    for fold, paths in zip(folds, pairs, strict=True):
        _write(protocol.catalogue, protocol.held(fold), paths, rescaled=bool(source and source.scale))
    return files


def _write(catalogue: Catalogue, held: np.ndarray, paths: tuple[Path, Path], rescaled: bool) -> None:
    """The training and the test ratings. With ``rescaled``, the heading says that they are no longer on their scale."""
    users, items = catalogue.ratings.tocoo().coords
    columns = {"user": catalogue.users["id"].take(users), "item": catalogue.items["id"].take(items)}
    if catalogue.counts is not None:
        columns["count"] = catalogue.counts.data
    elif catalogue.about.feedback == "ratings":
        columns["rating (0.5-5)" if rescaled else "rating"] = catalogue.ratings.data
    if catalogue.times is not None:
        columns["timestamp"] = pa.array(catalogue.times.data, mask=catalogue.times.data == 0)
    for path, rows in zip(paths, (~held, held), strict=True):
        table_writer(path)(pa.table(columns).filter(rows))
