"""Counts and lists in the sentences that people read."""

from collections.abc import Iterable


def counted(count: int, one: str, many: str | None = None) -> str:
    """ "1 film", or "1,200 films"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def named(names: Iterable[str], most: int = 12) -> str:
    """ "a, b and 3 more"."""
    shown = [name[:80] for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")
