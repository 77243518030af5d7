"""HTML from the templates, in which every value is escaped."""

from typing import Any

from babel import Locale
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from core.history.exports import MOST_UPLOAD_BYTES
from core.wording import counted

_environment = Environment(
    loader=PackageLoader("dashboard"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def blocks(template: str, **values: Any) -> dict[str, str]:
    """Each block of a page's template, by the id of its region."""
    page = _environment.get_template(template)
    return {name.replace("_", "-"): "".join(block(page.new_context(values))) for name, block in page.blocks.items()}


class _Components:
    """``ui.cards.row(...)`` calls the macro ``row`` of templates/components/cards.html, from a template or Python."""

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, _environment.get_template(f"components/{name}.html").module)


ui = _Components()


def listed(words: list[str], last: str = "and") -> Markup:
    """ "a, b and c"."""
    return Markup(f" {last} ").join(filter(None, [Markup(", ").join(words[:-1]), *words[-1:]]))


def language_name(code: str) -> str:
    """TMDb writes "cn" for Cantonese, which has no code of two letters."""
    return Locale("en").languages.get("yue" if code == "cn" else code, code.upper())


_environment.globals.update(ui=ui, counted=counted, listed=listed, MOST_UPLOAD_BYTES=MOST_UPLOAD_BYTES)
_environment.filters["language_name"] = language_name
_environment.filters["percent"] = lambda share, digits=0: f"{share:.{digits}%}"
