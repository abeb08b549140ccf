"""Fixed-size word vectors: GloVe's, or the input embeddings of a transformer."""

from itertools import islice
from typing import Annotated

import msgspec
import numpy as np
import tokenizers
import torch
from tokenizers import models, normalizers, pre_tokenizers, processors
from torch import Tensor

from relshot.encoders import pretrained
from relshot.encoders.interface import Source
from relshot.errors import RelshotError
from relshot.formats import files
from relshot.settings import Count, Settings
from relshot.storage import PathLike
from relshot.text.windows import Tokenizer

_SPECIAL = ["[UNK]", "[CLS]", "[SEP]"]


class WordsConfig(Settings, frozen=True):
    glove: str | None = None
    transformer: str | None = None
    vocabulary: Count = 400_000
    freeze: bool = False
    window: Annotated[int, msgspec.Meta(ge=8)] = 256

    def __post_init__(self) -> None:
        if (self.glove is None) == (self.transformer is None):
            raise ValueError("word vectors come from either `glove` or `transformer`")


def load(config: WordsConfig, source: Source) -> tuple[Tokenizer, Tensor]:
    """The tokenizer, and a vector for each of its ids."""
    if source.saved:
        table = source.tensor("words.weight")
        return Tokenizer((source.saved / "tokenizer.json").read_text("utf-8"), config.window), table
    if config.transformer:
        wanted = pretrained.PretrainedConfig(config.transformer, config.window)
        tokenizer, transformer, _ = pretrained.load(wanted, source)
        table = transformer.get_input_embeddings().weight.detach()
        # As long as GloVe's vectors, for which the networks' starting weights are right.
        return tokenizer, table * 5 / table.norm(dim=1).mean()
    words, vectors = read_glove(source.data / str(config.glove), config.vocabulary)
    table = torch.from_numpy(
        np.vstack([np.zeros((len(_SPECIAL), vectors.shape[1]), "f4"), vectors])
    )
    return Tokenizer(_word_tokenizer(words), config.window), table


def read_glove(path: PathLike, limit: int) -> tuple[list[str], np.ndarray]:
    """The first words of a GloVe text file. A word may hold spaces, as some in GloVe 840B do."""
    found: dict[str, np.ndarray] = {}
    width = 0
    for number, line in islice(files.lines(path), limit):
        if not line.strip():
            continue
        width = width or line.rstrip().count(" ")
        word, *values = line.rstrip().rsplit(" ", width)
        try:
            found.setdefault(word, np.array(values, dtype=np.float32).reshape(max(2, width)))
        except ValueError:
            raise RelshotError("is not a word and its vector", f"{path}:{number}") from None
    words = [word for word in found if word not in _SPECIAL]
    if not words:
        raise RelshotError("holds no word vectors", path)
    return words, np.stack([found[word] for word in words])


def _word_tokenizer(words: list[str]) -> str:
    ids = {word: id for id, word in enumerate([*_SPECIAL, *words])}
    tokenizer = tokenizers.Tokenizer(models.WordLevel(ids, "[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    pattern = tokenizers.Regex(r"'s\b|\w+|[^\w\s]")
    tokenizer.pre_tokenizer = pre_tokenizers.Split(pattern, "removed", invert=True)
    tokenizer.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]", special_tokens=[("[CLS]", 1), ("[SEP]", 2)]
    )
    return str(tokenizer.to_str())
