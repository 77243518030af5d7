"""Reading the values of sweeps and NAME=VALUE pairs, as flags, forms and Python give them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from core.errors import TasteWheelError

MOST_VALUES = 50


def as_values(given: Any) -> tuple[Any, ...]:
    """From one value, a list, or text with commas. In text, "1-5" stands for the whole numbers from 1 to 5."""
    values: list[Any] = []
    for part in _each(given):
        if isinstance(part, str):
            values += [value for word in part.lower().replace(",", " ").split() for value in _spelt_out(word)]
        else:
            values.append(part)
    if len(values) > MOST_VALUES:
        raise ValueError(f"Give at most {MOST_VALUES} values")
    return tuple(values)


def as_pairs(given: Any) -> tuple[str, ...]:
    """From a mapping, a list of NAME=VALUE, or one text with commas."""
    if isinstance(given, Mapping):
        given = [f"{name}={','.join(map(str, _each(value)))}" for name, value in given.items()]
    pairs = [pair.strip() for text in _each(given) for pair in re.split(r",(?=\s*[\w.-]+=)", str(text)) if pair]
    if not all(re.fullmatch(r"[^=]+=.+", pair) for pair in pairs):
        raise ValueError("Write a name, an equals sign and its value")
    return tuple(dict.fromkeys(pairs))


def by_name(pairs: Iterable[str]) -> dict[str, str]:
    return {name.strip(): value.strip() for name, _, value in (pair.partition("=") for pair in pairs)}


def as_number(name: str, text: str) -> float:
    if not re.fullmatch(r"-?(\d{1,9}\.?\d*|\.\d+)(e-\d+)?", str(text).strip()):
        raise TasteWheelError(f"Cannot use {text!r:.40} for {name:.40}: it is not a number.")
    return float(text)


def _each(value: Any) -> Iterable[Any]:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _spelt_out(word: str) -> Iterable[int | str]:
    """A range stops just beyond the limit, which is enough to refuse it."""
    if not (ends := re.fullmatch(r"(\d{1,9})[-–](\d{1,9})", word)):
        return [word]
    low, high = sorted(map(int, ends.groups()))
    return range(low, high + 1)[: MOST_VALUES + 1]
