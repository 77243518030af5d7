"""How long work reports what it is doing."""

from collections.abc import Callable

Progress = Callable[[str, float | None], None]
"""Called with the name of the current step and the finished share of it, or None when that is unknown."""


def silent(step: str, share: float | None) -> None:
    """Report nothing."""
