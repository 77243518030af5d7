"""What can be set about an experiment."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, field_validator, model_validator
from pydantic.fields import FieldInfo

from core.errors import TasteWheelError
from core.evaluate.metrics import LOWER_IS_BETTER, METRICS
from core.evaluate.sweeps import as_number, as_pairs, as_values, by_name
from core.recommend.methods.registry import BASELINE, METHODS, owner_of, parameter_fields
from core.recommend.settings import AspectName, RelevanceName
from core.settings import Settings

MOST_VARIANTS = 200
TEST_SHARE = 0.2
TARGETS = 3
"""How many of a person's themes steering, boosts and mutes are tried on."""
CONTROLS = ("intents", "dial", "steer", "boost", "mute")

Share = Annotated[float, Field(ge=0, le=1)]
Targets = Annotated[int, Field(ge=0, le=TARGETS)]


class ExperimentSettings(Settings):
    """A sweep is a list, or text with commas. Each method runs at every combination of the sweeps that it reads.

    The paper's parameters are fields. Any other parameter of a method can be swept under its own name.
    """

    model_config = ConfigDict(extra="allow")

    methods: tuple[str, ...] = Field(default_factory=lambda: tuple(METHODS), description="methods to compare")
    lists: tuple[str, ...] = Field(default=(), description="NAME=FILE: your own user,item,rank lists, as a method")
    baseline: str = Field(default=BASELINE, description="the method that the others are tested against")

    relevance: tuple[RelevanceName, ...] = Field(default=(), description="whose scores IA-IB is built on")
    k: tuple[int, ...] = Field(default=(), description="neighbours of each seen film, such as 5,10,20 (default: 10)")
    b: tuple[int, ...] = Field(default=(), description="values of b, such as 1,2,5,10,20 (default: each method's own)")
    lambda_: tuple[float, ...] = Field(default=(), description="values of lambda (default: each method's own)")
    base: tuple[str, ...] = Field(default=(), description="what re-rankers re-rank (default: each method's own)")
    constant: tuple[str, ...] = Field(
        default=(), description="NAME=VALUES: sweep a method's inner constant, such as mix.hedge=0.2,0.3"
    )
    aspects: AspectName | None = Field(
        default=None, description="what lists diversify over (default: genres, as in the paper, where there are any)"
    )
    n: int = Field(default=10, ge=1, le=100, description="length of the lists")

    split: Literal["random", "time", "last"] = Field(
        default="random", description="random folds, one cut in time, or each user's latest ratings"
    )
    folds: int = Field(default=5, ge=2, le=20, description="parts that the ratings are split into at random")
    first_folds: int | None = Field(default=None, ge=1, description="test on only this many of them")
    test_share: float = Field(default=TEST_SHARE, gt=0, lt=1, description="the share that a split by time holds out")
    latest: int | None = Field(default=None, ge=1, le=1000, description="with --split last, hold out this many instead")
    train: str | None = Field(default=None, description="your own file of training ratings")
    test: str | None = Field(default=None, description="your own file of test ratings")
    sample: int | None = Field(default=None, ge=1, description="test on this many random users (default: all)")
    seed: int = Field(default=0, ge=0, lt=2**32, description="decides the folds and every sample (default: 0)")

    tune: tuple[str, ...] = Field(
        default=(), description="choose among the sweeps by this metric, or these, inside the training data"
    )
    at_least: tuple[str, ...] = Field(default=(), description="METRIC=VALUE: a figure that tuning must reach first")
    budget: int = Field(
        default=MOST_VARIANTS, ge=1, le=2000, description="the most combinations that tuning tries for one method"
    )

    intents: tuple[Literal["counts", "profile"], ...] = Field(default=(), description="counted intents, or the wheel's")
    dial: tuple[Share, ...] = Field(default=(), description="positions of the wheel's dial, from 0 to 1")
    steer: tuple[Targets, ...] = Field(default=(), description="how many of a person's themes to select, up to 3")
    boost: tuple[Targets, ...] = Field(default=(), description="how many of them to boost")
    mute: tuple[Targets, ...] = Field(default=(), description="how many of them to mute")
    reasons: bool = Field(default=False, description="also measure how faithful the reasons are")

    @classmethod
    def fields(cls) -> dict[str, FieldInfo]:
        sweeps = {
            name: FieldInfo(annotation=tuple[Any, ...], default=(), description=f"{field.description}; a sweep")
            for name, field in parameter_fields().items()
            if name not in cls.model_fields
        }
        return cls.model_fields | sweeps

    @model_validator(mode="before")
    @classmethod
    def _as_lists(cls, values: dict[str, Any]) -> dict[str, Any]:
        listed = {"methods", "tune", *CONTROLS, *parameter_fields()}
        return {name: as_values(value) if name in listed else value for name, value in values.items()}

    @field_validator("lists", "constant", "at_least", mode="before")
    @classmethod
    def _as_pairs(cls, given: Any) -> tuple[str, ...]:
        return as_pairs(given)

    @field_validator("train", "test", mode="before")
    @classmethod
    def _whole_path(cls, path: Any) -> Any:
        return os.path.realpath(os.path.expanduser(path)) if isinstance(path, str | os.PathLike) else path  # noqa: PTH111

    @field_validator("tune")
    @classmethod
    def _metrics(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if not set(names) <= set(METRICS):
            raise ValueError(f"The metrics are {', '.join(METRICS)}")
        return names

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name in [*parameter_fields(), *(self.model_extra or ())]:
            owner = owner_of(name)
            for value in self.sweep(name):
                owner.replace(**{name: value})
        if self.first_folds and self.first_folds > self.folds:
            raise ValueError(f"Cannot test on the first {self.first_folds} of {self.folds} folds")
        if (self.train is None) != (self.test is None):
            raise ValueError("Your own split needs both files: give --train and --test")
        if self.latest and self.split != "last":
            raise ValueError("--latest counts each user's latest ratings, so it needs --split last")
        if self.test_share != TEST_SHARE and self.split == "random":
            raise ValueError("--test-share needs --split time or last. A random split holds out one of its --folds")
        if self.floors and not self.tune:
            raise ValueError("--at-least is a condition of tuning, so it needs --tune")
        if "profile" in self.intents and self.aspects == "genres":
            raise ValueError("The wheel weighs topics, so its weights cannot be the intents over genres")
        return self

    def sweep(self, parameter: str) -> tuple[Any, ...]:
        return getattr(self, parameter, ())

    @property
    def constants(self) -> dict[str, tuple[float, ...]]:
        texts = by_name(self.constant)
        return {name: tuple(as_number(name, value) for value in as_values(text)) for name, text in texts.items()}

    @property
    def floors(self) -> dict[str, float]:
        texts, raised = by_name(self.at_least), [name for name in METRICS if name not in LOWER_IS_BETTER]
        for name in texts.keys() - raised:
            raise TasteWheelError(f"Cannot use {name!r:.40} for at least: the metrics are {', '.join(raised)}.")
        return {name: as_number(name, text) for name, text in texts.items()}

    @property
    def uses_the_wheel(self) -> bool:
        """Whether lists are made one person at a time, as the app makes them."""
        return self.reasons or any(map(self.sweep, CONTROLS))

    @property
    def tested_folds(self) -> range:
        return range((self.first_folds or self.folds) if self.split == "random" and not self.test else 1)

    @property
    def protocol(self) -> str:
        return protocol_in_words(dict(self))


def protocol_in_words(settings: Mapping[str, Any]) -> str:
    """Such as "1 of 5 random folds". It reads a record's settings, whose methods may be unknown here."""
    if settings["test"]:
        return "own training and test files"
    if settings["split"] != "random":
        amount = settings["latest"] or f"{100 * settings['test_share']:g}%"
        return f"each user's latest {amount}" if settings["split"] == "last" else f"the latest {amount} of all ratings"
    tested, folds = settings["first_folds"] or settings["folds"], settings["folds"]
    return f"{folds} random folds" if tested == folds else f"{tested} of {folds} random folds"
