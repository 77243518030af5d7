"""One module for each page, which names it ``PAGE``."""

from importlib import import_module

from dashboard.page import Page

_MODULES = ("explore", "compare", "topics", "experiments", "my_films", "data")

PAGES: list[Page] = [import_module(f"{__name__}.{name}").PAGE for name in _MODULES]
"""In the header's order."""
