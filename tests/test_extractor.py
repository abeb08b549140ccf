"""What holds of an extractor, whatever its model has learned."""

import random
from dataclasses import replace

import pytest
from helpers import decisions, doc, one

from relshot import (
    Document,
    Entity,
    Extractor,
    Relation,
    RelationType,
    RelshotError,
    RelshotWarning,
    Schema,
    Summary,
)
from relshot.runtime.onnx_model import OnnxModel


def scored(result):
    summary = Summary()
    summary.add(result)
    return summary.scored


def test_the_marked_mention_is_the_one_read(extractor):
    text = "Kestrel declined to comment, but Oakmere bought Kestrel."
    buyer = Entity("buyer", 33, 40, "ORG")
    second, first = (
        one(extractor, Document(1, text, [buyer, Entity("it", at, at + 7, "ORG")]), threshold=0)
        for at in (48, 0)
    )
    assert [(h.span, t.span) for h, _, t in second.edges()] == [((33, 40), (48, 55))]
    assert second.relations[0].score > first.relations[0].score


def test_a_span_need_not_end_on_a_token_boundary(extractor):
    result = one(extractor, doc("[Velo]tinib blocks [JAK2]-mediated signalling."))
    assert scored(result) == 2


def test_a_pair_after_a_long_text_keeps_its_offsets(extractor):
    late = one(extractor, doc("The market was calm. " * 400 + "[Kestrel] bought [Oakmere]."))
    alone = one(extractor, doc("[Kestrel] bought [Oakmere]."))
    ((head, edge, tail),) = late.edges()
    assert (head.span, tail.span, edge.evidence) == ((8400, 8407), (8415, 8422), (8400, 8423))
    assert edge.score == alone.relations[0].score


def test_a_pair_in_one_endless_sentence_is_read_from_a_window(extractor):
    text = "and so on " * 400 + "[Kestrel|ORG] bought [Oakmere|ORG]" + " and so on" * 400
    (edge,) = one(extractor, doc(text), threshold=0).relations
    start, end = edge.evidence
    assert start <= 4000 and 4022 <= end < start + 1200


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[Kestrel] " + "and so on " * 200 + "bought [Oakmere].", "too far apart"),
        ("[Kestrel] grew. Then [Oakmere] fell.", "different sentences"),
        ("[Kestrel] bought[ ]it.", "unreadable entity"),
        ("[Ines|PERSON] met [Omar|PERSON].", "entity types"),
    ],
)
def test_pairs_not_scored_are_counted_by_cause(extractor, text, cause):
    result = one(extractor, doc(text), threshold=0)
    assert (result.relations, result.not_scored) == ([], {cause: 2})


def test_a_sentence_gap_lets_a_pair_span_sentences(extractor):
    text = doc("[Kestrel] grew. It bought [Oakmere]. It rained. Then [Tessel] fell.")
    assert [scored(one(extractor, text, sentence_gap=gap)) for gap in range(4)] == [0, 2, 4, 6]


def test_the_sentence_gap_follows_the_examples(extractor):
    across = doc("[Kestrel] grew. It bought [Oakmere].", (0, "acquired", 1))
    assert (extractor.sentence_gap, Extractor.fit([across]).sentence_gap) == (0, 1)


@pytest.mark.parametrize("text", ["", "   ", "It rained.", "[Kestrel] grew."])
def test_nothing_to_decide_gives_an_empty_result(extractor, text):
    assert one(extractor, doc(text, marked=True)) == doc(text, relations=[], marked=True)


def test_relations_in_the_input_are_not_hints(extractor, news):
    wrong = [replace(d, relations=[Relation("e1", "e0", "acquired")], complete=False) for d in news]
    assert list(extractor.extract(wrong)) == list(extractor.extract(news))


def test_extraction_is_lazy_and_in_order(extractor, news):
    source = iter(news)
    assert next(extractor.extract(source)).id == news[0].id
    assert next(source).id == news[1].id


def test_a_sentence_is_encoded_once(extractor, monkeypatch):
    windows, read = [], OnnxModel.read
    monkeypatch.setattr(OnnxModel, "read", lambda self, w: windows.append(w) or read(self, w))
    result = one(extractor, doc(", ".join(f"[Firm {n}]" for n in range(30)) + " merged."))
    assert (len(windows), scored(result)) == (1, 30 * 29)


def test_order_company_and_refitting_change_nothing(extractor, schema, news):
    expected = decisions(extractor.extract(news, threshold=0))
    examples = [replace(example, entities=example.entities[::-1]) for example in schema.examples]
    random.Random(0).shuffle(examples)
    again = Extractor.fit(Schema(schema.relations[::-1], examples))
    assert decisions(again.extract(news, threshold=0)) == expected
    backward = [replace(document, entities=document.entities[::-1]) for document in news[::-1]]
    assert decisions(extractor.extract(backward, threshold=0))[::-1] == expected
    assert decisions([one(extractor, news[2], threshold=0)]) == [expected[2]]


def test_five_two_and_no_examples(schema):
    kept = schema.examples[:7]
    extractor = Extractor.fit(kept, schema.relations)
    texts = [
        "[Veldt|ORG] bought [Solmar|ORG].",
        "[Amara Diallo|PERSON] works for [Greywell|ORG].",
        "[Greywell|ORG] has its headquarters in [Lisbon|PLACE].",
    ]
    labels = [[edge.label for edge in one(extractor, doc(text)).relations] for text in texts]
    assert labels == [["acquired"], ["works_for"], ["based_in"]]


def test_one_relation_with_positives_only_can_answer_none(schema):
    extractor = Extractor.fit(schema.examples[5:10])
    assert one(extractor, doc("[Jo Park] works for [Altair].")).triples() == [
        ("Jo Park", "works_for", "Altair")
    ]
    assert one(extractor, doc("[Ana Ruiz], [Bo Lind] and [Cy Okafor] spoke.")).relations == []


def test_direction(extractor):
    texts = ["[Veldt] bought [Solmar].", "[Solmar] was bought by [Veldt]."]
    for text in texts:
        assert one(extractor, doc(text)).triples() == [("Veldt", "acquired", "Solmar")]


def test_a_description_says_which_way_round():
    text = doc("[Kestrel] bought [Oakmere].")
    found = [
        one(Extractor.fit(relations=[RelationType("R1", description)]), text).triples()
        for description in ("head acquired tail", "tail acquired head")
    ]
    assert found == [[("Kestrel", "R1", "Oakmere")], [("Oakmere", "R1", "Kestrel")]]


def test_a_counter_example_corrects_a_described_relation():
    relations = [RelationType("R1", "head acquired tail")]
    text = "[Kestrel] nearly bought [Oakmere]."
    before, after = (
        one(Extractor.fit(examples, relations), doc(text), threshold=0).relations[0].score
        for examples in ([], [doc(text, (0, "none", 1), complete=False)])
    )
    assert after < before


def test_a_symmetric_relation_is_listed_once_and_stays_symmetric_as_an_example():
    examples = [doc("[Ana] married [Bo].", (1, "spouse", 0))]
    extractor = Extractor.fit(examples, [RelationType("spouse", symmetric=True)])
    result = one(extractor, doc("[Cy] married [Di]."))
    assert [(edge.head, edge.tail, edge.symmetric) for edge in result.relations] == [
        ("e0", "e1", True)
    ]
    assert Extractor.fit([result]).relations == [RelationType("spouse", symmetric=True)]


def test_a_pair_may_hold_several_relations():
    both = "[Ana Ruiz] founded and still leads [Kestrel]."
    examples = [
        doc(both, (0, "founded", 1), complete=False),
        doc(both, (0, "leads", 1), complete=False),
        doc("[Bo Lind] founded [Oakmere] in 1990.", (0, "founded", 1)),
        doc("[Cy Okafor] is the boss of [Tessel].", (0, "leads", 1)),
    ]
    result = one(Extractor.fit(examples), doc("[Di Marsh] founded and still leads [Veldt]."))
    assert {edge.label for edge in result.relations if edge.score > 0.5} == {"founded", "leads"}


def test_type_constraints_and_a_relations_own_threshold(schema):
    relations = [RelationType("acquired", head=("org",), tail=("org",), threshold=1)]
    extractor = Extractor.fit(schema.examples[:10], relations)
    for text in ("[Veldt|ORG] bought [Solmar|ORG].", "[Ana|PERSON] bought [Solmar|ORG]."):
        labels = {edge.label for edge in one(extractor, doc(text), threshold=0).relations}
        assert labels == {"works_for"}


def test_types_under_other_names_are_an_error_not_an_empty_success(extractor):
    text = doc("[Kestrel|Organization] bought [Oakmere|Organization].")
    with pytest.raises(RelshotError, match=r"ORG, PERSON, PLACE.*Organization"):
        one(extractor, text)
    assert one(extractor, text, check_types=False).not_scored == {"entity types": 2}


def test_types_that_partly_differ_are_a_warning(extractor):
    with pytest.warns(RelshotWarning, match=r"PERSON.*ORG, PER$"):
        one(extractor, doc("[Ana|PER] of [Kestrel|ORG] bought [Oakmere|ORG]."))


def test_types_unlike_the_examples_are_read_as_no_types(schema):
    extractor = Extractor.fit(schema.examples)
    with pytest.warns(RelshotWarning, match=r"examples have the types ORG.*Firm"):
        renamed = one(extractor, doc("[Veldt|Firm] bought [Solmar|Firm]."))
    assert decisions([renamed]) == decisions([one(extractor, doc("[Veldt] bought [Solmar]."))])


def test_an_example_that_cannot_be_read_is_reported(schema):
    far = doc("[A] " + "and so on " * 200 + "[B]", (0, "acquired", 1), source="file:3")
    with pytest.raises(RelshotError, match="file:3: no example of 'acquired' can be read"):
        Extractor.fit([far])
    with pytest.warns(RelshotWarning, match="file:3: a labelled pair is not used"):
        Extractor.fit([far, schema.examples[0]])


def test_contradictory_examples_name_both_places():
    text = "[Kestrel] bought [Oakmere]."
    examples = [
        doc(text, (0, "acquired", 1), source="a:1"),
        doc(text, (0, "None", 1), source="b:2"),
    ]
    with pytest.warns(RelshotWarning, match=r"b:2: .*'acquired' at a:1"):
        Extractor.fit(examples)
