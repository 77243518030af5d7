"""TasteWheel's engine. ``core.load()`` opens a model; docs/python.md shows what it can do."""

from typing import TYPE_CHECKING, Any

from core.errors import TasteWheelError

if TYPE_CHECKING:
    from core.model import Model, load

__all__ = ["Model", "TasteWheelError", "load"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """Import numba and the rest only when a model is wanted, so that ``--help`` answers at once."""
    if name not in __all__:
        raise AttributeError(name)
    from core import model

    return getattr(model, name)
