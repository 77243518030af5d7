"""What can be set about an experiment."""

from collections.abc import Iterable
from typing import Any, Self, get_args

from pydantic import Field, field_validator, model_validator

from core.recommend.settings import AspectName, MethodName, MethodSettings, RelevanceName
from core.settings import Settings

SWEPT = ("k", "b", "lambda_", "relevance")
MOST_VALUES = 50


class ExperimentSettings(Settings):
    """A sweep is a list, or text with commas. Each method runs at every combination of the sweeps that it reads."""

    methods: tuple[MethodName, ...] = Field(default=get_args(MethodName), description="methods to compare")
    relevance: tuple[RelevanceName, ...] = Field(default=(), description="whose scores IA-IB is built on")
    k: tuple[int, ...] = Field(default=(), description="neighbours of each seen film, such as 5,10,20 (default: 10)")
    b: tuple[int, ...] = Field(default=(), description="values of b, such as 1,2,5,10,20 (default: each method's own)")
    lambda_: tuple[float, ...] = Field(default=(), description="values of lambda (default: each method's own)")
    aspects: AspectName | None = Field(
        default=None, description="what lists diversify over (default: genres, as in the paper, where there are any)"
    )
    n: int = Field(default=10, ge=1, le=100, description="length of the lists")
    folds: int = Field(default=5, ge=2, le=20, description="parts that the ratings are split into")
    first_folds: int | None = Field(default=None, ge=1, description="test on only this many of them")
    sample: int | None = Field(default=None, ge=1, description="test on this many random users (default: all)")
    seed: int = Field(default=0, ge=0, lt=2**32, description="decides the folds and every sample (default: 0)")

    @field_validator("methods", *SWEPT, mode="before")
    @classmethod
    def _as_list(cls, value: Any) -> list[Any]:
        values: list[Any] = []
        for part in value if isinstance(value, Iterable) and not isinstance(value, str) else [value]:
            values += part.lower().replace(",", " ").split() if isinstance(part, str) else [part]
        if len(values) > MOST_VALUES:
            raise ValueError(f"Give at most {MOST_VALUES} values")
        return values

    @model_validator(mode="after")
    def _in_range(self) -> Self:
        for name in SWEPT:
            for value in getattr(self, name):
                MethodSettings(**{name: value})
        if self.first_folds and self.first_folds > self.folds:
            raise ValueError(f"Cannot test on the first {self.first_folds} of {self.folds} folds")
        return self

    @property
    def tested_folds(self) -> range:
        return range(self.first_folds or self.folds)
