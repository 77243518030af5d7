"""The choices that decide a person's profile."""

from typing import Literal

from pydantic import Field

from core.settings import Settings

Solver = Literal["fictitious-play", "exact"]


class ProfileSettings(Settings):
    """How the game is solved, and how much of the wheel it decides."""

    solver: Solver = Field(
        default="fictitious-play", description="How to solve the game: by play, or as a linear programme"
    )
    gap: float = Field(
        default=0.05,
        ge=0.001,
        lt=1,
        description="Fictitious play stops when its bounds differ by this share of the upper one",
    )
    specificity: float = Field(
        default=1.0,
        ge=0,
        le=1,
        description="From 0, what is watched most (tag frequency), to 1, what covers every film",
    )
