"""Offsets through sentences, tokens and windows."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from relshot import Document, Entity
from relshot.runtime.loading import load_model
from relshot.text.candidates import Candidates
from relshot.text.passages import label_words
from relshot.text.sentences import sentence_spans
from relshot.text.windows import Tokenizer

PIECES = [
    "Kestrel",
    "bought",
    "İz",
    "é",
    "e\u0301",
    "🚀",
    "東京",
    ". ",
    "! ",
    " ",
    " ",
    "\n\n",
    "\r\n",
]
PIECES += ["\u200b", "\u00a0", "[SEP]", "Dr. ", "\0", "-", '"']


@st.composite
def documents(draw):
    text = "".join(draw(st.lists(st.sampled_from(PIECES), min_size=1, max_size=60)))
    starts = draw(st.lists(st.integers(0, len(text) - 1), max_size=7))
    spans = [(start, draw(st.integers(start + 1, min(len(text), start + 9)))) for start in starts]
    return Document("d", text, [Entity(n, *span) for n, span in enumerate(spans)])


@given(documents())
def test_sentences_hold_all_the_text_and_cut_no_entity(document):
    text = document.text
    spans = sentence_spans(text, [entity.span for entity in document.entities])
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())
    for entity in document.entities:
        words = document.mention(entity).strip()
        assert not words or any(words in text[max(a, entity.start) : b] for a, b in spans)


@given(documents(), st.integers(0, 3), st.sampled_from([10, 24, 256]))
def test_each_pair_is_read_once_from_its_own_tokens_or_counted(document, gap, window):
    tokenizer = Tokenizer(load_model().tokenizer.definition, window)
    candidates = Candidates(document, tokenizer)
    read = Counter()
    for scene in candidates.scenes(gap, lambda heads, _: np.ones(len(heads), dtype=bool)):
        assert len(scene.window.ids) <= window
        assert 1 <= scene.window.spans.min() <= scene.window.spans.max() < len(scene.window.ids)
        read.update(zip(scene.heads.tolist(), scene.tails.tolist(), strict=True))
        for index in {*scene.heads, *scene.tails}:
            entity = document.entities[index]
            assert entity.start < scene.evidence[1] and scene.evidence[0] < entity.end
    n = len(document.entities)
    assert set(read.values()) <= {1}
    assert {(tail, head) for head, tail in read} == set(read)
    assert len(read) + candidates.skipped.total() == n * (n - 1)


@given(st.lists(st.integers(0, 199), min_size=2, max_size=6, unique=True))
def test_windows_point_at_the_entities_own_tokens(places):
    words = [str(n) for n in range(200)]
    text, starts = " ".join(words), np.cumsum([0] + [len(word) + 1 for word in words])
    entities = [Entity(at, int(starts[at]), int(starts[at + 1]) - 1) for at in places]
    tokenizer = Tokenizer(load_model().tokenizer.definition, 66)
    candidates = Candidates(Document("d", text, entities), tokenizer)
    for scene in candidates.scenes(0, lambda heads, _: np.ones(len(heads), dtype=bool)):
        for head, (start, end, _, _) in zip(scene.heads, scene.window.spans, strict=True):
            assert scene.window.ids[start:end].tolist() == tokenizer(str(places[head])).ids.tolist()


def test_special_tokens_in_a_text_are_text():
    tokenizer = load_model().tokenizer
    for name in ("SEP", "MASK", "CLS", "PAD"):
        assert tokenizer(f"[{name}]").ids.tolist() == tokenizer(f"[ {name} ]").ids.tolist()


def test_labels_as_words():
    assert [label_words(label) for label in ("OrgBased_In", "works-for", "?")] == [
        "org based in",
        "works for",
        "?",
    ]
