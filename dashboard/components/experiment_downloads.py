"""What Experiments gives to download."""

import base64
import io
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from core.errors import TasteWheelError
from core.evaluate import export_split
from core.evaluate.results import FORMATS
from core.evaluate.runs import Run, per_user
from core.evaluate.settings import ExperimentSettings
from core.model import Model
from core.tables.export import table_writer
from dashboard.web.page import csv_download

MOST_SPLIT_ROWS = 6_000_000
MOST_USER_ROWS = 300_000

_TYPES = {".json": "application/json", ".csv": "text/csv", ".tex": "application/x-tex"}


def results_download(run: Run, ending: str) -> dict[str, Any]:
    if run.results is None or ending not in FORMATS:
        raise TasteWheelError("There are no such results to download.")
    text = FORMATS[ending](run.results)
    return {"download": {"name": f"tastewheel-{run.id}{ending}", "text": text, "type": _TYPES[ending]}}


def per_user_download(run: Run) -> dict[str, Any]:
    table = per_user(run.id)
    if table is None:
        raise TasteWheelError("This run was saved without its users' values. Run it again to get them.")
    if table.num_rows > MOST_USER_ROWS:
        raise TasteWheelError(
            f"A page gives at most {MOST_USER_ROWS:,} rows, and this run has {table.num_rows:,}. "
            "Add --per-user FILE to its command."
        )
    with TemporaryDirectory() as folder:
        path = Path(folder, f"tastewheel-{run.id}-users.csv")
        table_writer(path)(table)
        return csv_download(path.name, path.read_bytes().decode())


def split_download(model: Model, settings: ExperimentSettings) -> dict[str, Any]:
    """A zip of each fold's training and test ratings."""
    rows = model.catalogue.ratings.nnz * len(settings.tested_folds)
    if rows > MOST_SPLIT_ROWS:
        raise TasteWheelError(
            f"A page exports at most {MOST_SPLIT_ROWS:,} rows, and this split has {rows:,}. "
            "Use the command evaluate, with --export-split FOLDER."
        )
    packed = io.BytesIO()
    with TemporaryDirectory() as folder, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in export_split(model, folder, **dict(settings)):
            archive.write(path, path.name)
    data = base64.b64encode(packed.getvalue()).decode()
    return {"download": {"name": "tastewheel-split.zip", "data": data, "type": "application/zip"}}
