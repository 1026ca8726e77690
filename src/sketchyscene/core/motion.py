"""How one item of a Scene moves during one loop of an animation."""

from itertools import pairwise
from typing import Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

MAX_KEYFRAMES = 1000
MAX_OFFSET = 100_000

Gait: TypeAlias = Literal[
    "still", "breathe", "sway", "drift", "flap", "flutter", "glide", "walk", "hop", "wave", "drive", "swim", "float",
    "ripple", "slither", "flicker", "shine", "twinkle", "spin", "fall", "dance",
]  # fmt: skip


class Keyframe(BaseModel):
    """Where an item is at one moment, relative to where it was drawn.

    Attributes:
        time: From 0, the start of the loop, to 1, its end.
        dx: Pixels to the right.
        dy: Pixels down.
        angle: Degrees clockwise about its centre.
        scale: Its size; 1 is as drawn.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    time: float = Field(ge=0, le=1)
    dx: float = Field(default=0, ge=-MAX_OFFSET, le=MAX_OFFSET)
    dy: float = Field(default=0, ge=-MAX_OFFSET, le=MAX_OFFSET)
    angle: float = 0
    scale: float = Field(default=1, gt=0, le=10)


class Motion(BaseModel):
    """A way of bending, and optionally a journey.

    Attributes:
        gait: How the lines bend. None is the way of the item's category.
        keyframes: The journey, by rising time. Without any, the item roams as its gait does.
        strength: Multiplies the size of the movement.
        tempo: Multiplies its rate, which is then rounded so that the loop closes.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    gait: Gait | None = None
    keyframes: tuple[Keyframe, ...] = Field(default=(), max_length=MAX_KEYFRAMES, fail_fast=True)
    strength: float = Field(default=1, ge=0, le=4)
    tempo: float = Field(default=1, gt=0, le=8)

    @model_validator(mode="after")
    def _times_rise(self) -> Self:
        if any(later.time <= earlier.time for earlier, later in pairwise(self.keyframes)):
            raise ValueError("the keyframes' times must rise")
        return self
