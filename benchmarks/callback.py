"""Asking for a page as the browser does, for benchmarks and tests that need no browser."""

from typing import Any

CALLBACK = "/_dash-update-component"

_OUTPUTS = (("page", "children"), ("shown", "data"), ("reply", "data"))


def page_request(address: str, **browser: Any) -> dict[str, Any]:
    """The JSON body to post to ``CALLBACK``."""
    path, _, query = address.partition("?")
    return {
        "output": ".." + "...".join(".".join(output) for output in _OUTPUTS) + "..",
        "outputs": [{"id": name, "property": value} for name, value in _OUTPUTS],
        "inputs": [{"id": "browser", "property": "data", "value": {"path": path, "query": query, **browser}}],
        "state": [{"id": "shown", "property": "data", "value": None}],
        "changedPropIds": ["browser.data"],
    }


def page_reply(answer: dict[str, Any]) -> dict[str, Any]:
    """The page's name, title, regions and figures, from the JSON answer."""
    return answer["response"]["reply"]["data"]
