"""The commands' inputs, outputs, bad records and limits."""

import gzip
import json
import subprocess

import networkx
import pytest
from helpers import EXAMPLES, command, doc, one

from relshot import Document, Entity, RelshotError, RelshotWarning, limits, read

SHEET = EXAMPLES / "relations.csv"
TEXT = "Café Zoë is based in Leeds.\r\n"


def test_a_folder_and_a_spreadsheet_give_a_graph_and_a_report(cli, tmp_path):
    outputs = "-o", tmp_path / "g.graphml", "-o", tmp_path / "r.html", "-o", tmp_path / "neo"
    assert cli("extract", EXAMPLES / "news", "--examples", SHEET, *outputs, "--to", "neo4j")[0] == 0
    graph = networkx.read_graphml(tmp_path / "g.graphml")
    names = {graph.nodes[head]["name"] for head, _ in graph.edges()}
    assert "Norcross Media" in names and "Norcross Media" in (tmp_path / "r.html").read_text(
        "utf-8"
    )
    assert (tmp_path / "neo/nodes.csv").exists()


@pytest.mark.filterwarnings("ignore::relshot.RelshotWarning")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_files_keep_their_line_ends_in_any_usual_encoding(tmp_path, encoding):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(TEXT.encode(encoding)))
    assert [document.text for document in read(tmp_path)] == [TEXT]


def test_other_encodings_are_never_guessed_silently(tmp_path):
    (tmp_path / "a.txt").write_bytes("Москва".encode("cp1251"))
    with pytest.warns(RelshotWarning, match="read as windows-1252"):
        list(read(tmp_path))
    assert next(read(tmp_path, encoding="cp1251")).text == "Москва"
    with pytest.raises(RelshotError, match="is not text in utf-8"):
        list(read(tmp_path, encoding="utf-8"))
    (tmp_path / "a.jsonl").write_bytes('{"text": "é"}'.encode("utf-16"))
    assert next(read(tmp_path / "a.jsonl")).text == "é"
    (tmp_path / "a.jsonl").write_bytes('{"text": "a"}\n{"text": "é"}'.encode("cp1252"))
    with pytest.raises(RelshotError, match=r"a\.jsonl:2: is not UTF-8"):
        list(read(tmp_path / "a.jsonl"))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_wrapped_lines_are_one_sentence_and_paragraphs_are_two(extractor, end):
    result = one(extractor, doc(f"About [Tessel]{end}{end}[Veldt] bought{end}[Solmar]."))
    assert (len(result.relations), result.not_scored) == (1, {"different sentences": 4})


def test_a_folder_is_read_in_order_and_says_what_it_leaves(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("sub/b.TXT", "a.txt", "c.pdf", ".hidden.txt"):
        (tmp_path / name).write_text("It rained.")
    with pytest.warns(RelshotWarning, match=r"passed over 1, such as c\.pdf"):
        assert [document.id for document in read(tmp_path)] == ["a.txt", "sub/b.TXT"]


@pytest.mark.parametrize(
    "data", [TEXT.encode(), gzip.compress(json.dumps({"text": TEXT}).encode())], ids="ab"
)
def test_standard_input(data):
    done = subprocess.run(command("convert", "-"), input=data, capture_output=True, check=True)
    assert json.loads(done.stdout)["text"] == TEXT


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no entity"),
        ("Sales at Kestrel grew.", "no two"),
        ("So Veldt and Solmar ignored us.", "threshold"),
    ],
)
def test_an_empty_result_has_a_reason(cli, tmp_path, text, reason):
    (tmp_path / "a.txt").write_text(text)
    status, _, err = cli("extract", tmp_path / "a.txt", "--examples", SHEET)
    assert status == 0 and reason in err.splitlines()[-1]


def test_a_term_list_from_the_command_line(cli, tmp_path):
    (tmp_path / "t.csv").write_text("name,type,key\nToronto,GPE,Q172\nNorcross Media,ORG,\n")
    options = "--terms", tmp_path / "t.csv", "--map-type", "GPE=PLACE", "--to", "turtle"
    _, out, err = cli(
        "extract", EXAMPLES / "news", "--examples", EXAMPLES / "relations.yaml", *options
    )
    assert "relation:based_in> <urn:relshot:node:key:Q172>" in out and "GPE to PLACE" in err


def test_input_past_a_limit_is_refused(extractor, tmp_path):
    with pytest.raises(RelshotError, match="more than 10,000,000 characters"):
        Document(1, "x" * (limits.DOCUMENT_CHARACTERS + 1))
    crowded = Document(1, "a b", [Entity(n, 0, 1) for n in range(limits.WINDOW_ENTITIES + 1)])
    with pytest.raises(RelshotError, match="document 1: more than 1,000 entities"):
        one(extractor, crowded)
    refused = []
    results = extractor.extract([crowded, "It rained."], on_error=lambda _, d: refused.append(d))
    assert (len(list(results)), refused) == (1, [crowded])
    for depth in (limits.NESTING, 100_000):
        (tmp_path / "a.jsonl").write_text('{"text": "", "x": ' + "[" * depth + "]" * depth + "}")
        with pytest.raises(RelshotError, match=r"a\.jsonl:1: is nested more than 100 deep"):
            list(read(tmp_path / "a.jsonl"))
