"""The rows of an experiment: each method at each combination of the swept settings, or tuned over them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from core.errors import TasteWheelError
from core.evaluate.settings import MOST_VARIANTS, ExperimentSettings
from core.recommend.methods.method import Method
from core.recommend.methods.registry import BASELINE, METHODS
from core.recommend.methods.reranker import Reranker

_TOO_MANY = f"These sweeps make more than {MOST_VARIANTS} combinations. Give fewer values."


class Control(NamedTuple):
    """What the person does with their wheel. Without ``intents`` or ``dial``, a method does what it does in the app."""

    intents: str | None = None
    dial: float | None = None
    steer: int = 0
    boost: int = 0
    mute: int = 0


@dataclass(frozen=True)
class Variant:
    choices: tuple[Method, ...]
    """One method, in the settings that tuning chooses among. Without tuning there is one."""
    control: Control | None = None

    @property
    def method(self) -> Method:
        return self.choices[0]

    @property
    def built_in(self) -> bool:
        return all(method.built_in for method in self.choices)


class Plan:
    """The ``rows`` of the table. ``own`` are the user's methods that are not in the registry."""

    def __init__(self, settings: ExperimentSettings, own: Mapping[str, Method] | None = None) -> None:
        self._settings = settings
        self._own = {name.lower(): method for name, method in (own or {}).items()}
        self._known = METHODS | self._own
        self._baseline = self._find(settings.baseline.lower(), "baseline")
        methods = [self._find(name, "methods") for name in dict.fromkeys([*settings.methods, *self._own])]
        if not methods:
            raise TasteWheelError("Name at least one method to evaluate.")
        self._check_sweeps(methods)
        self.rows: list[Variant] = []
        for method in methods:
            choices = tuple(dict.fromkeys(self._swept(method)))
            groups = [choices] if settings.tune else [(choice,) for choice in choices]
            self.rows += [Variant(group, control) for group in groups for control in _controls(settings)]
            if len(self.rows) > MOST_VARIANTS:
                raise TasteWheelError(_TOO_MANY)
        if settings.tune and all(len(row.choices) == 1 for row in self.rows):
            raise TasteWheelError("There is nothing to tune. Give values to choose among, such as --lambda 0.3,0.5.")

    def baseline(self, row: Variant) -> Variant:
        """What a row is tested against: the baseline's first row with the same control and k, or else its defaults."""
        usual = self._baseline
        rivals = [each for each in self.rows if each.method.name == usual.name and each.control == row.control]
        if "k" in usual.parameters and not self._settings.tune:
            k = row.method.parameters.get("k", usual.parameters["k"])
            usual, rivals = usual.replace(k=k), [each for each in rivals if each.method.parameters.get("k") == k]
        return rivals[0] if rivals else Variant((usual,), row.control)

    def _find(self, name: str, role: str) -> Method:
        usable = {key: method for key, method in self._known.items() if role != "base" or not method.reranks}
        if name not in usable:
            raise TasteWheelError(f"Cannot use {name!r:.40} for {role}: it may be {', '.join(usable)}.")
        return usable[name]

    def _check_sweeps(self, methods: list[Method]) -> None:
        for name in self._settings.base:
            self._find(name, "base")
        known = [name for method in methods for name in _constants(method)]
        for name in self._settings.constants.keys() - known:
            those = f"Theirs are {', '.join(known)}." if known else "They have none."
            raise TasteWheelError(f"None of these methods has the constant {name!r:.40}. {those}")

    def _swept(self, method: Method) -> Iterator[Method]:
        settings = self._settings
        sweeps = {name: settings.sweep(name) for name in method.settable if settings.sweep(name)}
        sweeps |= {name: values for name, values in settings.constants.items() if name in _constants(method)}
        for values in _combinations([tuple(dict.fromkeys(each)) for each in sweeps.values()], settings):
            yield self._with(method, dict(zip(sweeps, values, strict=True)))

    def _with(self, method: Method, values: dict[str, Any]) -> Method:
        changes: dict[str, Any] = {}
        for name, value in values.items():
            group, _, constant = name.partition(".")
            if constant:
                changes[group] = changes.get(group, getattr(method, group))._replace(**{constant: value})
            else:
                changes[name] = value
        if changes.get("base") in self._own:
            changes["own_base"] = self._own[changes["base"]]
        changed = method.replace(**changes)
        unread = changed.settable - changed.parameters.keys()
        return changed.replace(**{name: getattr(method, name) for name in unread})


def _combinations(sweeps: list[tuple[Any, ...]], settings: ExperimentSettings) -> list[tuple[Any, ...]]:
    """All of them or, beyond tuning's budget, a seeded sample."""
    most = settings.budget if settings.tune else MOST_VARIANTS
    if prod(map(len, sweeps)) <= most:
        return list(product(*sweeps))
    if not settings.tune:
        raise TasteWheelError(_TOO_MANY)
    random, drawn = np.random.default_rng(settings.seed), dict[tuple[Any, ...], None]()
    while len(drawn) < most:
        drawn[tuple(values[random.integers(len(values))] for values in sweeps)] = None
    return list(drawn)


def _controls(settings: ExperimentSettings) -> list[Control | None]:
    """Steering, boosts and mutes are tried one at a time, and beside doing none of them."""
    if not settings.uses_the_wheel:
        return [None]
    acts: list[dict[str, int]] = [{}]
    acts += [{name: count} for name in ("steer", "boost", "mute") for count in settings.sweep(name) if count]
    wheels = product(settings.intents or [None], settings.dial or [None])
    return list(dict.fromkeys(Control(intents, dial, **act) for intents, dial in wheels for act in acts))


def _constants(method: Method) -> dict[str, float]:
    """A field that is a named tuple holds constants, which go by names such as ``mix.hedge``."""
    groups = {name: value._asdict() for name, value in method if hasattr(value, "_asdict")}
    return {f"{group}.{name}": value for group, values in groups.items() for name, value in values.items()}


def source_of(method: Method) -> Method:
    """The method whose scores a list starts from."""
    return method.source if isinstance(method, Reranker) else method


def chosen_settings(method: Method) -> dict[str, Any]:
    """The parameters that the method reads, and the constants that are not the usual ones."""
    usual = _constants(METHODS.get(method.name, method))
    constants = {name: value for name, value in _constants(method).items() if value != usual.get(name)}
    return {name.strip("_"): value for name, value in method.parameters.items()} | constants


def describe(method: Method, control: Control | None = None, tuned: bool = False) -> dict[str, Any]:
    """``method``, ``label``, the method's settings and the control."""
    settings = chosen_settings(method)
    done = {} if control is None else {name: value for name, value in control._asdict().items() if value is not None}
    unsaid = {"relevance": method.relevance, "base": getattr(METHODS.get(method.name), "base", None)}
    unsaid |= dict.fromkeys(("recency", "trend", "steer", "boost", "mute"), 0) | METHODS[BASELINE].parameters
    words = [
        f"{name} {value:g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in (done if tuned else settings | done).items()
        if value != unsaid.get(name)
    ]
    name = method.label if tuned else method.full_label
    shown = ", ".join(["tuned"] * tuned + words)
    label = f"{name} ({shown})" if shown else name
    return {"method": method.name, "label": label, **({} if tuned else settings), **done}
