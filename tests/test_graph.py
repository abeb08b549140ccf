"""The graph, read back by other libraries, and the report."""

import json
from dataclasses import replace

import networkx
import pyarrow.csv
import pytest
import rdflib
from bs4 import BeautifulSoup
from helpers import doc

from relshot import Graph, Relation, write
from relshot.graph import layout

HOSTILE = ["=SUM(A1)", "<script>alert(1)</script>", "'); DROP", 'a "b" \\ & c', "🚀\x01é"]


def scored(marked, *edges, **fields):
    relations = [Relation(f"e{h}", f"e{t}", label, score) for h, label, t, score in edges]
    return doc(marked, relations=relations, **fields)


@pytest.fixture
def hostile():
    return [
        scored(f"[{name}|ORG] bought\n[Oakmere].", (0, name, 1, 0.5), id=name) for name in HOSTILE
    ]


def test_mentions_merge_and_a_fact_keeps_all_its_evidence():
    text = "[Kestrel] bought [Oakmere]. [Kestrel] bought [Pinefold]."
    first = scored(text, (0, "acquired", 1, 0.6), (2, "acquired", 3, 0.7), id=1)
    second = scored("It rained. [The KESTREL’s] deal for [Oakmere].", (0, "acquired", 1, 0.9), id=2)
    graph = Graph.of([first, second])
    assert [node.name for node in graph.nodes.values()] == ["Kestrel", "Oakmere", "Pinefold"]
    assert [(edge.score, len(edge.evidence)) for edge in graph.edges] == [(0.9, 2), (0.7, 1)]
    item = graph.edges[0].evidence[1]
    assert (item.document, item.head, item.sentence_start) == (2, (11, 24), 11)
    assert item.sentence == "The KESTREL’s deal for Oakmere."


def test_keys_join_and_part_mentions():
    document = doc("[IBM] [Big Blue] [Paris] [Paris]", (0, "in", 2), (1, "in", 3))
    keys = ["Q1", "Q1", "fr", "tx"]
    keyed = replace(
        document, entities=[replace(e, key=k) for e, k in zip(document.entities, keys, strict=True)]
    )
    assert list(Graph.of([keyed]).nodes) == ["key:Q1", "key:fr", "key:tx"]


def test_a_symmetric_fact_is_one_edge():
    relations = [Relation("e0", "e1", "spouse", symmetric=True), Relation("e1", "e0", "none")]
    graph = Graph.of(
        doc(text, relations=relations) for text in ("[Ana] wed [Bo].", "[Bo] wed [Ana].")
    )
    assert [[item.head for item in edge.evidence] for edge in graph.edges] == [[(0, 3), (7, 10)]]


def test_graphml(hostile, tmp_path):
    write(hostile, tmp_path / "g.graphml")
    graph = networkx.read_graphml(tmp_path / "g.graphml")
    found = [
        (graph.nodes[h]["name"], e["label"], graph.nodes[t]["name"])
        for h, t, e in graph.edges(data=True)
    ]
    assert found == [(name, name, "Oakmere") for name in (n.replace("\x01", " ") for n in HOSTILE)]
    for document, (_, _, edge) in zip(hostile, graph.edges(data=True), strict=True):
        assert (edge["score"], edge["symmetric"]) == (0.5, False)
        assert json.loads(edge["evidence"])[0]["sentence"] == document.text


def test_turtle(hostile, tmp_path):
    write(hostile, tmp_path / "g.ttl")
    rows = (
        rdflib.Graph()
        .parse(tmp_path / "g.ttl")
        .query(
            """SELECT ?name ?score ?sentence WHERE {
          ?head ?relation ?tail ; rdfs:label ?name . ?tail rdfs:label "Oakmere" .
          [] rdf:subject ?head ; rdf:predicate ?relation ; rs:score ?score ;
             rs:evidence [ rs:sentence ?sentence ] }"""
        )
    )
    found = {(str(name), float(score), str(sentence)) for name, score, sentence in rows}
    assert found == {(document.id, 0.5, document.text) for document in hostile}


def test_neo4j(hostile, tmp_path):
    for _ in range(2):
        write(hostile, tmp_path / "neo", "neo4j")
    nodes, edges = (
        pyarrow.csv.read_csv(tmp_path / f"neo/{n}.csv").to_pylist()
        for n in ("nodes", "relationships")
    )
    names = {node["id:ID"]: node["name"] for node in nodes}
    assert [names[edge[":START_ID"]] for edge in edges] == ["'=SUM(A1)", *HOSTILE[1:]]
    assert {(names[edge[":END_ID"]], edge["score:float"]) for edge in edges} == {("Oakmere", 0.5)}
    assert json.loads(edges[0]["evidence"])[0]["document"] == "=SUM(A1)"


def test_the_report_holds_text_as_text_and_loads_nothing(hostile, tmp_path):
    write(hostile, tmp_path / "r.html")
    page = BeautifulSoup((tmp_path / "r.html").read_text("utf-8"), "html.parser")
    assert [mark.text for mark in page.select("mark.head")] == HOSTILE
    assert [p.text for p in page.select(".sentence")] == [document.text for document in hostile]
    assert len(page.select("script")) == 1 and not page.select("[src], link")
    assert (
        all(page.select(link["href"]) for link in page.select("a")) and len(page.select("a")) == 5
    )


def test_no_two_nodes_are_drawn_in_one_place():
    points = layout.positions(9, [(0, 1), (0, 2), (0, 3), (1, 2), (4, 5), (6, 7), (8, 8)])
    gaps = abs(points[:, None] - points)
    assert ((gaps[..., 0] > 150) | (gaps[..., 1] > 30)).sum() == 9 * 8
