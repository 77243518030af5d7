"""What can be set about a list."""

from typing import Literal

from pydantic import Field

from core.settings import Settings

MethodName = Literal["ib", "ia-ib-w", "ia-ib-b", "ia-ib-wb", "xquad", "mmr", "divib", "ease", "popular", "balanced"]
RelevanceName = Literal["ease", "ib"]
AspectName = Literal["topics", "genres"]


class MethodSettings(Settings):
    """One method and its parameters. A method ignores those that it does not have."""

    method: MethodName = Field(default="ia-ib-wb", description="how films are ranked")
    k: int = Field(default=10, ge=1, le=200, description="neighbours of each seen film")
    b: int | None = Field(
        default=None, ge=1, le=100, description="choose the k among the b x k most similar (20; 2 for divib)"
    )
    lambda_: float | None = Field(
        default=None, ge=0, le=1, description="the weight of diversity in xquad, mmr, divib and balanced"
    )
    relevance: RelevanceName = Field(default="ease", description="whose scores IA-IB's aspect model is built on")


class ListSettings(Settings):
    """What two compared lists share."""

    n: int = Field(default=10, ge=1, le=500, description="length of the list")
    aspects: AspectName = Field(default="topics", description="what a list diversifies over")
    intents: Literal["counts", "profile"] = Field(
        default="counts", description="weigh aspects by how often they were seen, or by the wheel"
    )
