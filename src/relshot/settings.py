"""The building blocks of training configs."""

from typing import Annotated

import msgspec

Rate = Annotated[float, msgspec.Meta(ge=0, le=1)]
Positive = Annotated[float, msgspec.Meta(gt=0)]
Natural = Annotated[int, msgspec.Meta(ge=0)]
Count = Annotated[int, msgspec.Meta(ge=1)]
Several = Annotated[int, msgspec.Meta(ge=2)]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt setting is an error."""
