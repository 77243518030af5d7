"""Machine code on disk, in place of numba's own files.

numba loads a damaged file unchecked, fails when it cannot write one, and misses a change to a helper in another file.
"""

import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import xxhash
from numba.core.dispatcher import Dispatcher
from numba.core.serialize import dumps

_SEAL_BYTES = 16


class SealedFiles:
    """A file for each signature of one kernel. It starts with a hash of its content and of the source behind it."""

    def __init__(self, function: Callable[..., Any], folder: str) -> None:
        self._function, self._folder = function, Path(folder)

    def load(self, key: Any) -> Any:
        """What was saved, or None, which has the kernel compiled again."""
        with suppress(OSError):
            saved = self._path(key).read_bytes()
            if saved[:_SEAL_BYTES] == self._seal(saved[_SEAL_BYTES:]):
                return pickle.loads(saved[_SEAL_BYTES:])
        return None

    def save(self, key: Any, compiled: Any) -> None:
        content, draft = dumps(compiled), self._folder / f"{uuid.uuid4().hex}.draft"
        with suppress(OSError):
            try:
                draft.write_bytes(self._seal(content) + content)
                draft.replace(self._path(key))
            finally:
                draft.unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        signature, processor, _ = key
        variant = xxhash.xxh3_64_hexdigest(repr((signature, processor, sys.implementation.cache_tag)).encode())
        return self._folder / f"{self._function.__module__}.{self._function.__qualname__}-{variant}.kernel"

    def _seal(self, content: bytes) -> bytes:
        helpers = (value.py_func for value in self._function.__globals__.values() if isinstance(value, Dispatcher))
        seal = xxhash.xxh3_128(content + numba.__version__.encode())
        for name in sorted({function.__code__.co_filename for function in (self._function, *helpers)}):
            seal.update(Path(name).read_bytes())
        return seal.digest()
