"""A training run, as its YAML config gives it. ``docs/training.md`` explains each setting."""

from typing import Literal

from relshot.methods.catalogue import MethodConfig
from relshot.settings import Count, Natural, Positive, Rate, Settings, Several


class Corpus(Settings, frozen=True):
    format: Literal["fewrel", "docred", "jsonl"]
    files: list[str]
    weight: Positive = 1.0
    train: bool = True
    """If not, it only supplies the held-out relations."""


class DataConfig(Settings, frozen=True):
    corpora: list[Corpus]
    descriptions: str | None = None
    exclude: list[str] = []
    hold_out: list[str] = []
    min_sentences: Count = 12


class ValidationConfig(Settings, frozen=True):
    ways: Several = 5
    shots: Natural = 1
    episodes: Several = 2000
    instances: Count = 150


class OptimiserConfig(Settings, frozen=True):
    name: Literal["adamw", "sgd"] = "adamw"
    warm_up: Rate = 0.1
    decay: bool = True
    weight_decay: Rate = 0.01
    clip_norm: Positive = 1.0


class Config(Settings, frozen=True):
    data: DataConfig
    method: MethodConfig
    steps: Count
    start: str | None = None
    """A trained model's folder, beside this run's, whose encoder it starts from."""
    batches: Count | None = None
    """In each step. The default is one for each process."""
    optimiser: OptimiserConfig = OptimiserConfig()
    validation: ValidationConfig = ValidationConfig()
    separation: bool = False
    seed: Natural = 0
    checkpoint_every: Count = 100
    precision: Literal["auto", "float32", "bfloat16", "float16"] = "auto"

    def __post_init__(self) -> None:
        if self.separation and self.method.__struct_config__.tag not in ("hdn", "proto"):
            raise ValueError("`separation` is measured at entity markers, so needs hdn or proto")
