"""Machine code on disk, in place of numba's own cache.

That one loads a damaged file unchecked, fails when it cannot write one, misses a change to a helper in another file,
and imports the whole compiler before it loads anything. This leans on numba's internals, so pyproject.toml caps it.
"""

import pickle
import sys
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import xxhash
from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

_SEAL_BYTES = 16
_COMPILED: Any = Dispatcher, _Intrinsic


class KernelCache(FunctionCache):
    """A file for each signature of one kernel. It starts with a hash of its content and of the source behind it."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        """What was saved, or None, which has the kernel compiled again."""
        try:
            saved = self._path(signature, context).read_bytes()
        except OSError:
            return None
        if saved[:_SEAL_BYTES] != self._seal(saved[_SEAL_BYTES:]):
            return None
        rtsys.initialize(context)
        return self._impl.rebuild(context, pickle.loads(saved[_SEAL_BYTES:]))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not self._impl.check_cachable(compiled):
            return
        content, draft = dumps(self._impl.reduce(compiled)), Path(self.cache_path, f"{uuid.uuid4().hex}.draft")
        with suppress(OSError):
            try:
                draft.write_bytes(self._seal(content) + content)
                draft.replace(self._path(signature, compiled.target_context))
            finally:
                draft.unlink(missing_ok=True)

    def _path(self, signature: Any, context: Any) -> Path:
        variant = repr((signature, context.codegen().magic_tuple(), sys.implementation.cache_tag)).encode()
        name = f"{self._py_func.__module__}.{self._py_func.__qualname__}-{xxhash.xxh3_64_hexdigest(variant)}.kernel"
        return Path(self.cache_path, name)

    def _seal(self, content: bytes) -> bytes:
        helpers = (each.__wrapped__ for each in self._py_func.__globals__.values() if isinstance(each, _COMPILED))
        seal = xxhash.xxh3_128(content + numba.__version__.encode())
        for name in sorted({function.__code__.co_filename for function in (self._py_func, *helpers)}):
            seal.update(Path(name).read_bytes())
        return seal.digest()
