"""The rows of an experiment: each method at each combination of the swept settings."""

from itertools import product
from typing import Any

from core.errors import TasteWheelError
from core.evaluate.settings import ExperimentSettings
from core.recommend.methods import METHODS, label, with_defaults
from core.recommend.settings import MethodName, MethodSettings

MOST_VARIANTS = 200


def variants(settings: ExperimentSettings) -> list[MethodSettings]:
    found: dict[MethodSettings, None] = {}
    for method in dict.fromkeys(settings.methods):
        swept = [name for name in METHODS[method].parameters if getattr(settings, name)]
        for values in product(*(dict.fromkeys(getattr(settings, name)) for name in swept)):
            found[_variant(method, **dict(zip(swept, values, strict=True)))] = None
            if len(found) > MOST_VARIANTS:
                raise TasteWheelError(f"These sweeps make more than {MOST_VARIANTS} combinations. Give fewer values.")
    return list(found)


def baseline(variant: MethodSettings | str) -> MethodSettings:
    """The IB that a row is tested against: at the row's own k, or at the default."""
    return _variant("ib") if isinstance(variant, str) else _variant("ib", k=variant.k)


def describe(variant: MethodSettings | str) -> dict[str, Any]:
    """``method``, ``label`` and the parameters that the method reads. Text is the name of someone's own recommender."""
    if isinstance(variant, str):
        return {"method": variant, "label": variant}
    parameters = {name.strip("_"): getattr(variant, name) for name in METHODS[variant.method].parameters}
    usual = {"k": MethodSettings().k, "relevance": variant.relevance}
    shown = ", ".join(f"{name} {value:g}" for name, value in parameters.items() if value != usual.get(name))
    return {"method": variant.method, "label": label(variant) + (f" ({shown})" if shown else ""), **parameters}


def _variant(method: MethodName, **parameters: Any) -> MethodSettings:
    return with_defaults(MethodSettings(method=method, **parameters))
