"""A training run, as its YAML config gives it. ``docs/training.md`` explains each setting."""

from typing import Annotated, Literal

import msgspec

from relshot.encoders.pretrained import Count, Rate
from relshot.formats.yaml_file import YamlFile
from relshot.methods.hdn.model import HDNConfig
from relshot.storage import PathLike

Natural = Annotated[int, msgspec.Meta(ge=0)]


class Corpus(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal["fewrel", "docred", "jsonl"]
    files: list[str]
    weight: Annotated[float, msgspec.Meta(gt=0)] = 1.0


class DataConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    corpora: list[Corpus]
    descriptions: str | None = None
    exclude: list[str] = []
    hold_out: list[str] = []
    min_sentences: Count = 12


class BatchConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    ways: Annotated[int, msgspec.Meta(ge=2)] = 24
    sentences: Count = 3
    shots: Annotated[list[Natural], msgspec.Meta(min_length=1)] = msgspec.field(
        default_factory=lambda: [0, 1, 1, 2]
    )
    other_pairs: Natural = 10
    decoys: Natural = 2
    name_only_rate: Rate = 0.3
    undescribed_rate: Rate = 0.25

    def __post_init__(self) -> None:
        if max(self.shots) >= self.sentences:
            raise ValueError("`sentences` must exceed every value of `shots`, to leave a query")


class ValidationConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    ways: Annotated[int, msgspec.Meta(ge=2)] = 5
    shots: Natural = 1
    episodes: Annotated[int, msgspec.Meta(ge=2)] = 2000
    instances: Count = 150


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    data: DataConfig
    steps: Count
    hdn: HDNConfig = HDNConfig()
    batch: BatchConfig = BatchConfig()
    validation: ValidationConfig = ValidationConfig()
    seed: Natural = 0
    warm_up: Rate = 0.1
    weight_decay: Rate = 0.01
    clip_norm: Annotated[float, msgspec.Meta(gt=0)] = 1.0
    checkpoint_every: Count = 100
    precision: Literal["auto", "float32", "bfloat16", "float16"] = "auto"


def read_config(path: PathLike) -> Config:
    return YamlFile(path).convert(Config)
