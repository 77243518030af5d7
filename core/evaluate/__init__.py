"""Splits, metrics, significance and experiments. ``evaluate`` is the way in; docs/research.md shows it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from core.evaluate.experiment import evaluate
    from core.evaluate.export import export_split

__all__ = ["evaluate", "export_split"]

_HOMES = {"evaluate": "core.evaluate.experiment", "export_split": "core.evaluate.export"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that ``tally`` and the settings can be used without loading the model."""
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(_HOMES[name]), name)
