import codecs
import gzip
import json

import pytest
from helpers import doc
from hypothesis import given
from hypothesis import strategies as st

from relshot import Document, Entity, Relation, RelshotError, read, write

GOOD = json.dumps({"id": "a", "text": "It rained."})
ENTITIES = [{"id": "a", "start": 0, "end": 1}, {"id": "b", "start": 2, "end": 3}]


@st.composite
def documents(draw):
    text = draw(st.text(min_size=2))
    types = st.none() | st.text()
    entities = [Entity(0, 0, 1, draw(types), draw(types)), Entity("b", 1, len(text))]
    score, label = st.none() | st.floats(0, 1), st.text(min_size=1).filter(str.strip)
    edge = st.builds(Relation, st.just(0), st.just("b"), label, score, symmetric=st.booleans())
    relations = draw(st.none() | st.lists(edge, max_size=2))
    extra = draw(st.dictionaries(st.sampled_from(["url", "meta"]), st.none() | st.text()))
    return Document(draw(st.text()), text, entities, relations, draw(st.booleans()), extra=extra)


@given(st.lists(documents(), max_size=3), st.sampled_from(["a.jsonl", "a.jsonl.gz"]))
def test_round_trip(tmp_path_factory, documents, name):
    path = tmp_path_factory.getbasetemp() / name
    write(documents, path)
    assert list(read(path)) == documents


def test_a_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "A.JSONL.GZ"
    path.write_bytes(gzip.compress(codecs.BOM_UTF8 + f"{GOOD}\r\n\r\n  \r\n{GOOD}".encode()))
    assert list(read(path)) == [Document("a", "It rained.")] * 2


def test_a_file_as_a_data_frame_writes_it(tmp_path):
    entity = '{"id": "0", "start": 0.0, "end": "2", "type": NaN}'
    (tmp_path / "a.jsonl").write_text(f'{{"id": "07", "text": "null", "entities": [{entity}]}}')
    assert list(read(tmp_path / "a.jsonl")) == [Document("07", "null", [Entity("0", 0, 2)])]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ("{oops", "not one JSON object"),
        ({"text": "", "note": "\ud83d"}, "half of a surrogate pair"),
        ({"id": 1}, "missing required field `text`"),
        ({"text": "ab", "entities": ENTITIES}, r"'b' at \[2,3\) lies outside its text"),
        ({"text": "ab", "entities": [{"id": 0, "start": 1, "end": 1}]}, "is empty"),
        ({"text": "a b", "entities": ENTITIES[:1] * 2}, "two entities have the id 'a'"),
        (
            {"text": "a b", "relations": [{"head": "a", "tail": "b", "label": "r"}]},
            "'a', names no entity",
        ),
    ],
    ids=range(7),
)
def test_a_bad_record_is_named_by_file_line_and_cause(tmp_path, record, cause):
    path = tmp_path / "in.jsonl"
    path.write_text(f"{GOOD}\n\n{record if isinstance(record, str) else json.dumps(record)}\n")
    with pytest.raises(RelshotError, match=rf"in\.jsonl:3: .*{cause}"):
        list(read(path))


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def failing():
        yield doc("New.")
        raise RelshotError("stop")

    path = tmp_path / "out.jsonl"
    path.write_text("old")
    with pytest.raises(RelshotError):
        write(failing(), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
