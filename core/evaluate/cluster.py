"""Where an experiment's jobs run: in this process, or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib import parallel_config

from core.errors import TasteWheelError


@contextmanager
def workers_at(scheduler: str | None) -> Iterator[int]:
    """Point joblib at a cluster or at this process, where one fold at a time uses every core. Yields their number."""
    if scheduler is None:
        with parallel_config("sequential"):
            yield 1
        return
    try:
        from distributed import Client

        client = Client(scheduler, timeout=10, set_as_default=False)
    except ImportError:
        raise TasteWheelError("A scheduler needs Dask: install tastewheel[cluster].") from None
    except (OSError, ValueError) as error:
        raise TasteWheelError(f"Cannot reach a Dask scheduler at {scheduler!r:.80}: {error}") from None
    with client, parallel_config("dask", client=client, n_jobs=-1):
        yield max(1, len(client.nthreads()))
