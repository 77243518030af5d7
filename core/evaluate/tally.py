"""The choices of blind tests, pooled into each pair of methods' win rate.

One person's choices are not independent, so the person is the unit: each has a share of wins, and the win rate is the
mean of those shares.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.errors import TasteWheelError
from core.evaluate.statistics import CONFIDENCE
from core.tables.files import File, list_files
from core.tables.read import read_table

TIE = "tie"
SIDES = ("A", "B", TIE)
"""What a person may choose."""


class Choice(NamedTuple):
    """Its fields are the columns that a file of choices needs."""

    trial: str
    person: str
    round: int
    method_a: str
    method_b: str
    choice: str

    @property
    def winner(self) -> str | None:
        return {"A": self.method_a, "B": self.method_b}.get(self.choice)


class WinRate(NamedTuple):
    """How often ``method`` was preferred to ``against``. A tie is half a win."""

    method: str
    against: str
    people: int
    wins: int
    losses: int
    ties: int
    win_rate: float
    low: float | None
    """The ends of its 95% interval. One person gives none."""
    high: float | None


def pool_choices(paths: Iterable[str | PathLike] | str | PathLike) -> list[WinRate]:
    """The win rates in files that Compare's blind test has exported, or in folders or zips of them."""
    paths = [paths] if isinstance(paths, str | PathLike) else paths
    rounds: dict[tuple[str, str, int], tuple[Choice, str]] = {}
    for file in (file for path in paths for file in list_files(Path(path).expanduser())):
        for choice in _read(file):
            first, name = rounds.setdefault((choice.trial, choice.person, choice.round), (choice, file.name))
            if first != choice:
                raise TasteWheelError(
                    f"{name} and {file.name} differ on round {choice.round} of {choice.trial:.40}. Keep one of them."
                )
    if not rounds:
        raise TasteWheelError("These files hold no choices.")
    return win_rates(choice for choice, _ in rounds.values())


def win_rates(choices: Iterable[Choice]) -> list[WinRate]:
    """One for each pair of methods, from the side of the one that was preferred."""
    pairs: dict[tuple[str, ...], list[Choice]] = defaultdict(list)
    for choice in choices:
        pairs[tuple(sorted((choice.method_a, choice.method_b)))].append(choice)
    return [
        max(_win_rate(one, other, own), _win_rate(other, one, own), key=lambda rate: rate.win_rate)
        for (one, other), own in sorted(pairs.items())
    ]


def _win_rate(method: str, against: str, choices: list[Choice]) -> WinRate:
    points = {method: 1, None: 0.5, against: 0}
    by_person: dict[str, list[float]] = defaultdict(list)
    for choice in choices:
        by_person[choice.person].append(points[choice.winner])
    shares = [float(np.mean(own)) for own in by_person.values()]
    won = Counter(choice.winner for choice in choices)
    low, high = interval(shares, len(choices)) if len(shares) > 1 else (None, None)
    return WinRate(
        method, against, len(shares), won[method], won[against], won[None], float(np.mean(shares)), low, high
    )


def interval(shares: Sequence[float], choices: int) -> tuple[float, float]:
    """Wilson's interval for the mean of people's shares, at the number of independent choices that they are worth.

    That number is p (1 - p) / the variance of the mean, shrunk by (z / t)^2 because the variance is itself estimated.
    It lies between the number of people and the number of choices. If all the shares are equal, it is the former.
    """
    from scipy import stats

    people, rate = len(shares), float(np.mean(shares))
    z, t = stats.norm.ppf((1 + CONFIDENCE) / 2), stats.t.ppf((1 + CONFIDENCE) / 2, people - 1)
    variance = np.var(shares, ddof=1) / people
    worth = np.clip(rate * (1 - rate) / variance * (z / t) ** 2, people, choices) if np.ptp(shares) > 1e-9 else people
    middle = rate + z**2 / (2 * worth)
    half = z * np.sqrt(rate * (1 - rate) / worth + z**2 / (4 * worth**2))
    low, high = np.clip(np.array([middle - half, middle + half]) / (1 + z**2 / worth), 0, 1).tolist()
    return low, high


def _read(file: File) -> Iterator[Choice]:
    table = read_table(file, {name: (name,) for name in Choice._fields}, Choice._fields)
    if table.ends_short:
        raise table.cut_off()
    for name in Choice._fields:
        table.refuse(name, [not text for text in table.columns[name].values], "is blank")
    sides, numbers = {side.lower(): side for side in SIDES}, table.numbers("round")
    table.refuse("choice", [text.lower() not in sides for text in table.columns["choice"].values], "is not A, B or tie")
    rows = zip(*map(table.text, Choice._fields), strict=True)
    for row, (trial, person, _, method_a, method_b, choice) in enumerate(rows):
        if not numbers[row].is_integer():
            raise table.fault(row, "round", "is not a whole number")
        if method_a == method_b:
            raise table.fault(row, "method_b", "is also the other list's method")
        yield Choice(trial, person, int(numbers[row]), method_a, method_b, sides[choice.lower()])
