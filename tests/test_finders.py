"""Entities from raw text."""

import pytest
import spacy
import torch
from helpers import EXAMPLES, doc, one
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer, BertConfig, BertForTokenClassification

from relshot import (
    Document,
    Extractor,
    Mention,
    RelationType,
    RelshotError,
    RelshotWarning,
    SpacyFinder,
    Term,
    TermFinder,
    TransformerFinder,
    read,
)
from relshot.runtime.loading import load_model


def names(finder, text):
    return [text[mention.start : mention.end] for mention in finder(text)]


def test_terms_are_whole_words_the_longest_first():
    finder = TermFinder(
        map(Term, ["IL-2", "New York", "New York Times", "aspirin", "US", "C++", "東京"])
    )
    assert names(finder, "IL-21, XIL-2 and IL-2.5") == []
    assert names(finder, "İ IL‑2-mediated C++, 在東京都") == ["IL‑2", "C++", "東京"]  # noqa: RUF001
    assert names(finder, "New York Timeshare; the NEW\r\n YORK Times") == [
        "New York",
        "NEW\r\n YORK Times",
    ]
    assert names(finder, "Aspirin helps us in the US") == ["Aspirin", "US"]


@given(
    st.lists(st.sampled_from(["Oak mere", "🚀", "İ", "ß", " \n ", "\u00a0", "x", "Σ"]), max_size=12)
)
def test_term_offsets(pieces):
    found = names(TermFinder([Term("oak mere")]), " ".join(pieces))
    assert found == ["Oak mere"] * pieces.count("Oak mere")


def test_term_files(tmp_path):
    (tmp_path / "t.csv").write_text("Name;Type;Key\nKestrel, Inc.;ORG;Q1\n\nOslo;;\n")
    assert list(TermFinder.read(tmp_path / "t.csv")("Kestrel, Inc. of Oslo")) == [
        Mention(0, 13, "ORG", "Q1"),
        Mention(17, 21),
    ]
    (tmp_path / "t.txt").write_text("Kestrel, Inc.\r\n\r\nName\r\n Oslo \r\n")
    assert len(names(TermFinder.read(tmp_path / "t.txt"), "Kestrel, Inc. of Oslo")) == 2
    (tmp_path / "t.csv").write_text("Kestrel,ORG\n")
    with pytest.raises(RelshotError, match="no column headed 'name'"):
        TermFinder.read(tmp_path / "t.csv")


def test_the_examples_teach_a_finder_with_their_types(extractor):
    result = one(extractor, "It rained. The report says that Amara Diallo works for Greywell Labs.")
    assert [(result.mention(e), e.type) for e in result.entities] == [
        ("Amara Diallo", "PERSON"),
        ("Greywell Labs", "ORG"),
    ]
    assert result.triples() == [("Amara Diallo", "works_for", "Greywell Labs")]


@pytest.mark.parametrize("gap", [0, 1])
def test_found_entities_give_what_given_ones_give(extractor, gap):
    found = list(extractor.extract(read(EXAMPLES / "news"), threshold=0, sentence_gap=gap))
    assert list(extractor.extract(found, entities="input", threshold=0, sentence_gap=gap)) == found
    assert all(document.relations for document in found)


def test_finding_and_deciding_share_one_pass(extractor, monkeypatch):
    one(extractor, "A first text fits the finder.")
    model, passes = load_model(), []
    encoder = model._encoder
    monkeypatch.setattr(model, "_encoder", lambda *given: passes.append(1) or encoder(*given))
    result = one(extractor, "So Veldt Energy bought Solmar. Then Jo Park joined Altair Labs.")
    assert (len(passes), len(result.relations)) == (2, 2)


@given(st.text(st.sampled_from("Ab .\n🚀\u200b\u0301-'\0"), max_size=30))
def test_any_text_gives_valid_entities(extractor, text):
    result = one(extractor, text, check_types=False)
    assert result.text == text and all(result.mention(e).strip() for e in result.entities)


def test_a_small_word_is_no_mention_unless_an_example_marks_it():
    def found(*subjects):
        examples = [doc(f"[{name}] bought [Oakmere].", (0, "acquired", 1)) for name in subjects]
        result = one(Extractor.fit(examples), "It bought Solmar.")
        return [result.mention(entity) for entity in result.entities]

    assert found("Kestrel", "Tessel", "They") == ["Solmar"]
    assert found("Kestrel", "Tessel", "It") == ["It", "Solmar"]


def test_a_document_known_to_have_no_entity_gets_none(extractor):
    text = "Then Jo Park joined Altair Labs."
    assert one(extractor, Document(1, text, marked=True)).entities == []
    assert one(extractor, text, entities="input").entities == []


def test_descriptions_alone_take_capitalised_names_and_say_so():
    extractor = Extractor.fit(relations=[RelationType("acquired", "head acquired tail")])
    with pytest.warns(RelshotWarning, match="capitalised names"):
        result = one(extractor, "It rained. Kestrel bought Oakmere.")
    assert result.triples() == [("Kestrel", "acquired", "Oakmere")]


def test_a_finders_types_are_mapped_or_named(extractor):
    finder = TermFinder(Term(name, "Firm") for name in ("Kestrel", "Veldt", "Solmar"))
    assert extractor.type_map(finder) == {"Firm": "ORG"}
    assert one(extractor, "Veldt bought Solmar.", entities=finder).triples()
    strangers = TermFinder(Term(name, "Firm") for name in ("Veldt", "Solmar"))
    with pytest.raises(RelshotError, match=r"ORG.*Firm.*--map-type"):
        one(extractor, "Veldt bought Solmar.", entities=strangers)
    assert one(
        extractor, "Veldt bought Solmar.", entities=strangers, types={"firm": "ORG"}
    ).triples()
    assert one(
        extractor, doc("[Veldt|Firm] bought [Solmar|Firm]."), types={"Firm": "ORG"}
    ).triples()


def test_a_spacy_pipeline_over_a_long_text(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Kestrel", "id": "Q1"}])
    nlp.to_disk(tmp_path)
    text = "🚀 Kestrel grew and grew and grew and grew and grew and grew. " * 2000
    found = list(SpacyFinder(str(tmp_path))(text))
    assert found == [Mention(at, at + 7, "ORG", "Q1") for at in range(2, len(text), 61)]
    with pytest.raises(RelshotError, match="no installed spaCy pipeline"):
        SpacyFinder("absent_pipeline")


def test_a_token_classifier_reads_past_its_length_limit(data, tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(data / "encoder")
    shape = BertConfig.from_pretrained(data / "encoder", num_hidden_layers=0)
    shape.id2label, shape.label2id = {0: "O", 1: "B-PER"}, {"O": 0, "B-PER": 1}
    model = BertForTokenClassification(shape)
    with torch.no_grad():  # by hand: "ana" is a person, and nothing else is
        for name, parameter in model.named_parameters():
            parameter.fill_("LayerNorm.weight" in name)
        model.bert.embeddings.word_embeddings.weight[tokenizer.vocab["ana"], 0] = 1
        model.classifier.weight[1, 0], model.classifier.bias[0] = 1, 1
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    text = "🚀 Ana met Bo. Then " + "so " * 100 + "Ana left."
    found = list(TransformerFinder(str(tmp_path))(text))
    assert found == [Mention(2, 5, "PER"), Mention(319, 322, "PER")]
    with pytest.raises(RelshotError, match="not a trained token classifier"):
        TransformerFinder(str(data / "encoder"))
