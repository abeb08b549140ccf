"""Entities from other libraries' models."""

from collections.abc import Iterator
from typing import Any

from relshot.errors import RelshotError
from relshot.finders.interface import Mention
from relshot.text.sentences import sentence_spans

_PIECE_CHARACTERS = 50_000


class TransformerFinder:
    """A Hugging Face token classifier, by id or folder, such as ``dslim/bert-base-NER``."""

    def __init__(self, name: str) -> None:
        import torch  # noqa: F401  # so that its absence is named
        import transformers

        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        try:
            model, loading = transformers.AutoModelForTokenClassification.from_pretrained(
                name, use_safetensors=True, trust_remote_code=False, output_loading_info=True
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise RelshotError(f"cannot be loaded: {str(error).splitlines()[0]}", name) from None
        if loading["missing_keys"]:
            raise RelshotError("is not a trained token classifier", name)
        most = min(
            tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", 512)
        )
        tokenizer.model_max_length, tokenizer.split_special_tokens = most, True
        self._pipeline: Any = transformers.pipeline(
            "token-classification",
            model,
            tokenizer=tokenizer,
            aggregation_strategy="first",
            stride=most // 4,
        )

    def __call__(self, text: str) -> Iterator[Mention]:
        for start, end in sentence_spans(text):
            for found in self._pipeline(text[start:end]):
                yield Mention(start + found["start"], start + found["end"], found["entity_group"])


class SpacyFinder:
    """A spaCy pipeline, by name or folder, or one that is loaded."""

    def __init__(self, pipeline: Any) -> None:
        import spacy

        try:
            self._nlp = pipeline if callable(pipeline) else spacy.load(pipeline)
        except OSError:
            raise RelshotError(
                "is no installed spaCy pipeline, nor a folder of one", pipeline
            ) from None

    def __call__(self, text: str) -> Iterator[Mention]:
        """spaCy's memory grows with a text, so a long one goes in runs of whole sentences."""
        start = 0
        ends = [end for _, end in sentence_spans(text)] if len(text) > _PIECE_CHARACTERS else []
        for end in [*ends, len(text)]:
            while end - start >= _PIECE_CHARACTERS or start < end == len(text):
                stop = min(end, start + 2 * _PIECE_CHARACTERS)
                for span in self._nlp(text[start:stop]).ents:
                    at = start + span.start_char, start + span.end_char
                    yield Mention(*at, span.label_, span.kb_id_ or span.id_ or None)
                start = stop
