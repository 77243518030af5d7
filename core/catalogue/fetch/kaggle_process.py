"""The script that runs kagglehub for one file. It prints the outcome as JSON, and ends when its input closes."""

import json
import os
import sys
import threading
import zipfile
from pathlib import Path
from typing import Any


def download(handle: str, name: str) -> dict[str, Any]:
    import kagglehub
    import requests
    from kagglehub.exceptions import DataCorruptionError
    from kagglesdk import kaggle_env

    if address := os.environ.get("TASTEWHEEL_KAGGLE_URL"):  # kagglehub has no setting for this
        kaggle_env._env_to_endpoint[kaggle_env.get_env()] = address.rstrip("/")
    try:
        path = Path(kagglehub.dataset_download(handle, name))
        if zipfile.is_zipfile(path):  # killed after the last byte, kagglehub neither checks nor unpacks it next time
            path = Path(kagglehub.dataset_download(handle, name, force_download=True))
        with path.open("rb") as file:
            if b"id" not in file.readline(1000).strip().split(b","):
                path.unlink()
                return {"cause": "it sent something else for the table, as a network's sign-in page would"}
        return {"path": str(path)}
    except (DataCorruptionError, zipfile.BadZipFile):
        return {"damaged": True}
    except requests.HTTPError as error:
        return {"status": error.response.status_code if error.response is not None else 500}
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            return {"errno": error.errno}
        # The innermost cause, because the outer ones quote the signed address of the file.
        cause: BaseException = error
        while inner := cause.__cause__ or cause.__context__:
            cause = inner
        return {"cause": str(cause)}


def end_with_the_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=end_with_the_parent, daemon=True).start()
    print("\noutcome", json.dumps(download(*sys.argv[1:])), flush=True)
