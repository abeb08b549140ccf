"""The graph as GraphML, as Turtle, and as the CSV files of ``neo4j-admin database import``."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from urllib.parse import quote
from xml.sax.saxutils import escape

from relshot.formats import tables
from relshot.graph.model import Edge, Graph

NEO4J_FILES = "nodes.csv", "relationships.csv"
_KEYS = {
    "node": {"name": "string", "type": "string", "key": "string"},
    "edge": {"label": "string", "score": "double", "symmetric": "boolean", "evidence": "string"},
}
_PREFIXES = """\
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rs: <urn:relshot:> .
"""


def _evidence(edge: Edge) -> str:
    """As JSON in ASCII, which any container holds unchanged."""
    return json.dumps([asdict(item) for item in edge.evidence])


def graphml(graph: Graph) -> Iterator[str]:
    def data(**values: object) -> str:
        return "".join(
            f'<data key="{key}">{escape(tables.xml_safe(str(value)))}</data>'
            for key, value in values.items()
            if value is not None
        )

    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, keys in _KEYS.items():
        for key, type in keys.items():
            yield f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{type}"/>\n'
    yield '<graph edgedefault="directed">\n'
    ids = {id: f"n{number}" for number, id in enumerate(graph.nodes)}
    for id, node in graph.nodes.items():
        yield f'<node id="{ids[id]}">{data(name=node.name, type=node.type, key=node.key)}</node>\n'
    for number, edge in enumerate(graph.edges):
        symmetric = str(edge.symmetric).lower()
        values = data(
            label=edge.label, score=edge.score, symmetric=symmetric, evidence=_evidence(edge)
        )
        ends = f'source="{ids[edge.head]}" target="{ids[edge.tail]}"'
        yield f'<edge id="e{number}" {ends}>{values}</edge>\n'
    yield "</graph>\n</graphml>\n"


def turtle(graph: Graph) -> Iterator[str]:
    """Each fact is a plain triple, and an ``rdf:Statement`` that has its score and evidence."""

    def name(kind: str, text: str) -> str:
        return f"<urn:relshot:{kind}:{quote(text, safe=':')}>"

    def properties(**values: object) -> str:
        # JSON's strings and numbers are Turtle's too.
        given = {key: value for key, value in values.items() if value is not None}
        return " ; ".join(f"rs:{k} {json.dumps(v, ensure_ascii=False)}" for k, v in given.items())

    yield _PREFIXES
    for id, node in graph.nodes.items():
        label = json.dumps(node.name, ensure_ascii=False)
        type = f" ; a {name('type', node.type)}" if node.type else ""
        yield f"\n{name('node', id)} rdfs:label {label}{type} .\n"
    for label in sorted({edge.label for edge in graph.edges if edge.symmetric}):
        yield f"\n{name('relation', label)} a owl:SymmetricProperty .\n"
    for edge in graph.edges:
        head, tail = name("node", edge.head), name("node", edge.tail)
        relation = name("relation", edge.label)
        parts = [f"rdf:subject {head}", f"rdf:predicate {relation}", f"rdf:object {tail}"]
        parts += [properties(score=edge.score)] if edge.score is not None else []
        for item in edge.evidence:
            about = properties(
                document=item.document,
                sentence=item.sentence,
                sentenceStart=item.sentence_start,
                headStart=item.head[0],
                headEnd=item.head[1],
                tailStart=item.tail[0],
                tailEnd=item.tail[1],
                score=item.score,
            )
            parts.append(f"rs:evidence [ {about} ]")
        yield (
            f"\n{head} {relation} {tail} .\n[] a rdf:Statement ;\n  "
            + " ;\n  ".join(parts)
            + " .\n"
        )


def neo4j(graph: Graph, folder: Path) -> None:
    """No cell holds a line break, which the importer refuses by default."""

    def flat(value: object) -> object:
        return " ".join(value.split()) if isinstance(value, str) else value

    ids = {id: f"n{number}" for number, id in enumerate(graph.nodes)}
    nodes: list[tuple[object, ...]] = [("id:ID", "name", "type", "key", ":LABEL")]
    nodes += [(ids[id], n.name, n.type, n.key, "Entity") for id, n in graph.nodes.items()]
    edges: list[tuple[object, ...]] = [
        (":START_ID", ":END_ID", ":TYPE", "score:float", "symmetric:boolean", "evidence")
    ]
    edges += [
        (ids[e.head], ids[e.tail], e.label, e.score, str(e.symmetric).lower(), _evidence(e))
        for e in graph.edges
    ]
    for name, rows in zip(NEO4J_FILES, (nodes, edges), strict=True):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            file.writelines(tables.delimited([*map(flat, row)] for row in rows))
