"""Other tools' formats: their traps, and round trips."""

import json

import pytest
from helpers import doc
from hypothesis import given
from hypothesis import strategies as st

from relshot import Document, Entity, Relation, RelshotError, RelshotWarning, read, write, writing
from relshot.formats.offsets import Utf16

ROCKET = "🚀 Kestrel bought Oakmere."
BOUGHT = [("Kestrel", "acquired", "Oakmere")]
WHOLE = ["jsonl", "label-studio", "doccano", "prodigy", "brat"]
BY_PAIR = ["csv", "tsv", "xlsx", "tacred", "opennre", "semeval", "fewrel", "docred", "pubtator"]
WORDS = [
    "Kestrel",
    "🚀",
    "é",
    "東京",
    "=1",
    "'=",
    "a,b",
    'say "x"',
    "(",
    ";",
    "<b>",
    "\n",
    "\t",
    "IL-2",
]


@pytest.fixture
def load(tmp_path):
    def load(content, name="in.json", **options):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_bytes(text.encode())
        return list(read(tmp_path / name, **options))

    return load


@st.composite
def documents(draw):
    before, between, after = (
        " ".join(draw(st.lists(st.sampled_from(WORDS), max_size=4))) for _ in "abc"
    )
    names = [draw(st.sampled_from([w for w in WORDS if w.strip()])) for _ in "ab"]
    text = f"{before} {names[0]} {between} {names[1]} {after}".replace("\n \n", "\n")
    first, second = text.index(f" {names[0]} ") + 1, text.rindex(f" {names[1]} ") + 1
    entities = [
        Entity("a", first, first + len(names[0]), "ORG"),
        Entity("b", second, second + len(names[1])),
    ]
    return Document("d", text, entities, [Relation(*draw(st.permutations("ab")), "works_for")])


def facts(documents, exact):
    if exact:
        return [
            (d.text, h.span, h.type, r.label, t.span, t.type)
            for d in documents
            for h, r, t in d.edges()
        ]
    return [["".join(part.split()) for part in triple] for d in documents for triple in d.triples()]


@pytest.mark.parametrize("format", WHOLE + BY_PAIR)
@given(document=documents())
def test_what_is_written_is_recognised_and_read_back(tmp_path_factory, format, document):
    name = f"out.{format}" if format in ("csv", "tsv", "xlsx") else "out"
    path = tmp_path_factory.mktemp("round") / name
    write([document], path, format)
    assert facts(read(path), format in WHOLE) == facts([document], format in WHOLE)


@pytest.mark.parametrize("format", writing.FORMATS)
def test_empty_results_go_through_every_writer(extractor, tmp_path, format):
    results = list(extractor.extract(["", "   ", "It rained.", "Kestrel grew."]))
    assert [result.relations for result in results] == [[]] * 4
    write(results, tmp_path / "out", format)
    if format in WHOLE:
        assert [d.text for d in read(tmp_path / "out", format)] == [r.text for r in results]
    elif format in BY_PAIR:
        assert [t for d in read(tmp_path / "out", format) for t in d.triples()] == []
    else:
        assert (tmp_path / "out").exists()


@given(st.text(st.sampled_from("a🚀é𝔘")), st.data())
def test_utf16_offsets(text, data):
    point = data.draw(st.integers(0, len(text)))
    units = len(text[:point].encode("utf-16-le")) // 2
    assert (Utf16(text).units(point), Utf16(text).point(units)) == (units, point)


def studio(spans, direction="right", texts=None, labels=("acquired",), **annotation):
    result = [
        {
            "id": n,
            "type": "labels",
            "value": {"start": a, "end": b, "labels": ["ORG"], "text": text},
        }
        for n, ((a, b), text) in enumerate(zip(spans, texts or [None, None], strict=True))
    ]
    link = {"type": "relation", "from_id": 0, "to_id": 1, "direction": direction, "labels": labels}
    data = {"source": "a long web address that is longer than the text", "body": ROCKET}
    return {"data": data, "annotations": [{"result": [*result, link], **annotation}]}


@pytest.mark.parametrize("texts", [None, ["Kestrel", "Oakmere"]])
@pytest.mark.parametrize("spans", [[(3, 10), (18, 25)], [(2, 9), (17, 24)]])
def test_label_studio_in_either_unit(load, spans, texts):
    (document,) = load([studio(spans, texts=texts)])
    assert (document.text, [e.span for e in document.entities]) == (ROCKET, [(2, 9), (17, 24)])


def test_label_studio_directions_and_what_is_not_gold(load):
    spans = [(2, 9), (17, 24)]
    predicted = {"data": {"text": ROCKET}, "predictions": studio(spans)["annotations"]}
    left, both, cancelled, guess = load(
        [studio(spans, "left"), studio(spans, "bi"), studio(spans, was_cancelled=True), predicted]
    )
    assert left.triples() == [("Oakmere", "acquired", "Kestrel")]
    assert both.triples() == BOUGHT + left.triples()
    assert cancelled.relations is None and guess.relations is None
    with pytest.warns(RelshotWarning, match="has no label"):
        assert not load([studio(spans, labels=[])])[0].complete
    with pytest.raises(RelshotError, match="record 1: is a JSON-MIN export"):
        load([{"text": ROCKET, "label": [], "annotator": 1, "annotation_id": 1}])


def test_predictions_go_back_as_predictions(tmp_path):
    relations = [Relation("e0", "e1", label, 0.9) for label in ("founded", "leads")]
    predicted = doc("[Ana] founded [Kestrel].", relations=relations)
    for format in ("label-studio", "prodigy"):
        write([predicted], tmp_path / format, format)
        assert [document.relations for document in read(tmp_path / format)] == [None]
    (task,) = json.loads((tmp_path / "label-studio").read_text())
    assert [item.get("labels") for item in task["predictions"][0]["result"][2:]] == [
        ["founded", "leads"]
    ]


def test_doccano(load):
    entities = [
        {"id": 9, "start_offset": 18, "end_offset": 25, "label": "ORG"},
        {"id": 4, "start_offset": 3, "end_offset": 10, "label": "ORG"},
    ]
    relations = [{"id": 1, "from_id": 4, "to_id": 9, "type": "acquired"}]
    rows = [
        {"text": "Unread.", "entities": [], "relations": [], "Comments": []},
        {"text": ROCKET, "entities": entities, "relations": relations},
    ]
    unread, done = load("\n".join(map(json.dumps, rows)), "all.jsonl")
    assert (unread.relations, done.triples()) == (None, BOUGHT)
    assert [entity.span for entity in done.entities] == [(17, 24), (2, 9)]


def test_only_accepted_prodigy_records_are_labelled(load):
    head, child = {"start": 2, "end": 9, "label": "ORG"}, {"start": 17, "end": 24}
    relation = {"head": 1, "child": 3, "head_span": head, "child_span": child, "label": "acquired"}
    record = {"text": ROCKET, "spans": [head], "relations": [relation]}
    lines = [json.dumps(record | {"answer": answer}) for answer in ("accept", "reject", "ignore")]
    accepted, *others = load("\n".join(lines), "in.jsonl")
    assert accepted.triples() == BOUGHT and [d.relations for d in others] == [None, None]


def test_tacred_and_opennre(load):
    tokens = ["Kestrel", "Inc", "-LRB-", "US", "-RRB-"]
    spans = {"subj_start": 0, "subj_end": 1, "obj_start": 3, "obj_end": 3}
    related, unrelated = load(
        [{"token": tokens, "relation": r} | spans for r in ("in", "no_relation")]
    )
    assert (related.text, related.triples()) == (
        "Kestrel Inc ( US )",
        [("Kestrel Inc", "in", "US")],
    )
    assert unrelated.relations[0].is_none and not unrelated.complete
    rows = [
        {"token": tokens, "h": {"pos": [0, 2]}, "t": {"pos": [3, 4]}, "relation": "Other"},
        {"text": ROCKET, "h": {"pos": [2, 9]}, "t": {"pos": [17, 24]}, "relation": "acquired"},
    ]
    other, by_characters = load("\n".join(map(json.dumps, rows)), "train.txt")
    assert other.relations[0].is_none and by_characters.triples() == BOUGHT


def test_semeval(load):
    text = '1\t"A "big" <e1>fire</e1>\'s cause was<e2> oil</e2>."\r\n'
    text += "Cause-Effect(e2,e1)\r\nComment:\r\n\r\n"
    text += '2\t"<e1>a</e1> <e2>b</e2>"\r\nOther\r\n3\t"<e1>a</e1> <e2>b</e2>"\r\n'
    cause, other, test = load(text, "TRAIN.TXT")
    assert cause.text == 'A "big" fire\'s cause was oil.'
    assert cause.triples() == [(" oil", "Cause-Effect", "fire")]
    assert other.relations[0].is_none and test.relations is None


def test_pubtator_makes_no_false_examples(load):
    lines = ["1|t|Foo causes rash.", "1|a|Foo and pain. Foo eased pain. Bar and rash and Zed."]
    mentions = [(0, "Foo", "C1"), (11, "rash", "D1"), (17, "Foo", "C1"), (25, "pain", "D2")]
    mentions += [(31, "Foo", "C1"), (41, "pain", "D2"), (47, "Bar", "C2"), (55, "rash", "D1")]
    mentions += [(64, "Zed", "-1")]
    lines += [f"1\t{at}\t{at + len(name)}\t{name}\tT\t{key}" for at, name, key in mentions]
    (document,) = load("\n".join([*lines, "1\tCID\tC1\tD1", "1\tCID\tC1\tD2"]), "cdr.txt")
    assert [(r.head, r.tail, r.label) for r in document.relations] == [
        ("e0", "e1", "CID"),
        ("e6", "e7", "none"),
        ("e7", "e6", "none"),
    ]
    assert document.entities[-1].key is None and len(document.extra["concept_relations"]) == 2


@pytest.mark.parametrize("saved", ["\r\n", "\n"])
def test_brat(tmp_path, saved):
    (tmp_path / "a.txt").write_bytes(f"News{saved}Kestrel{saved}Inc bought Oakmere".encode())
    lines = ["R1\tacquired Buyer:T1 Bought:T2\t", "T1\tORG 6 13;15 18\tKestrel Inc"]
    lines += [
        "T2\tORG 26 33\tOakmere",
        "*\tPartner T2 T1",
        "A1\tSure T1",
        "#1\tAnnotatorNotes T1\thm",
    ]
    (tmp_path / "a.ann").write_text("\n".join([*lines, "N1\tRef T2 Wiki:7\tOakmere"]))
    for path in (tmp_path, tmp_path / "a.ann", tmp_path / "a.txt"):
        (document,) = read(path)
        assert document.triples()[0] == ("Kestrel\r\nInc", "acquired", "Oakmere")
        assert document.relations[1].symmetric and document.entities[1].key == "Wiki:7"
    with pytest.raises(RelshotError, match="is not empty"):
        write([document], tmp_path, "brat")
    (tmp_path / "a.ann").write_text("\nT1\tORG 0 4\tOlds")
    with pytest.raises(RelshotError, match=r"a\.ann:2: the text has 'News'"):
        list(read(tmp_path))


def test_text_that_starts_like_something_else_is_text(load):
    for text in ("[Reuters] Kestrel grew.", "{sic} It rained.", '1\t"Quoted."', "relations: none"):
        assert [document.text for document in load(text, "a.txt")] == [text]
    assert load('{"text": "x"}', "a.txt", format="text")[0].text == '{"text": "x"}'
