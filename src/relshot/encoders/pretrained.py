"""What the encoders built on a Hugging Face transformer share."""

from typing import Annotated, Any

import msgspec
import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from relshot.encoders.interface import Source
from relshot.errors import RelshotError
from relshot.settings import Natural, Rate, Settings
from relshot.text.windows import Tokenizer

CHUNK_TOKENS = 640
MARKERS = 4


class PretrainedConfig(Settings, frozen=True):
    name: str = "sentence-transformers/all-MiniLM-L6-v2"
    window: Annotated[int, msgspec.Meta(ge=8)] = 256
    dropout: Rate = 0.1
    freeze_embeddings: bool = True
    layers: tuple[Natural, ...] = ()
    """Keep only these of a BERT-like transformer's layers, counted from zero."""


def load(config: PretrainedConfig, source: Source, **options: Any) -> tuple[Tokenizer, Any, Any]:
    """The tokenizer, the transformer, and the id of its mask token if it is not a saved one."""
    options |= {"dtype": torch.float32, "trust_remote_code": False}
    local = source.data / config.name
    name = str(local) if local.is_dir() else config.name
    try:
        if source.saved:
            shape = AutoConfig.from_pretrained(source.saved, trust_remote_code=False)
            transformer = AutoModel.from_config(shape, **options)  # type: ignore[no-untyped-call]
            definition, mask_id = (source.saved / "tokenizer.json").read_text("utf-8"), None
        else:
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            transformer = AutoModel.from_pretrained(name, use_safetensors=True, **options)
            definition, mask_id = tokenizer.backend_tokenizer.to_str(), tokenizer.mask_token_id
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise RelshotError(f"cannot load the encoder: {cause}", config.name) from None
    if config.layers and not source.saved:
        _keep(transformer, config)
    most = transformer.config.max_position_embeddings - MARKERS - 2  # RoBERTa reserves two
    if config.window > most:
        raise RelshotError(f"`window` can be {most} tokens at most", config.name)
    for module in transformer.modules():
        if isinstance(module, nn.Dropout):
            module.p = config.dropout
    transformer.get_input_embeddings().requires_grad_(not config.freeze_embeddings)
    return Tokenizer(definition, config.window), transformer, mask_id


def _keep(transformer: Any, config: PretrainedConfig) -> None:
    try:
        stack = transformer.encoder.layer
        transformer.encoder.layer = nn.ModuleList(stack[number] for number in config.layers)
    except (AttributeError, IndexError):
        raise RelshotError("does not have the `layers` to be kept", config.name) from None
    transformer.config.num_hidden_layers = len(config.layers)


def pool_description(states: Tensor, mask: Tensor) -> Tensor:
    """The first token's state joined with the mean of the others (HDN, section 3.2)."""
    rest = mask[:, 1:, None].float()
    return torch.cat([states[:, 0], (states[:, 1:] * rest).sum(1) / rest.sum(1)], dim=-1)
