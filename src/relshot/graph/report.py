"""One HTML page that loads nothing: the graph, and each fact's sentences with arrows."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from itertools import pairwise

import numpy as np

from relshot.graph import layout
from relshot.graph.model import Edge, Evidence, Graph

DRAWN_EDGES = 100
LISTED_EDGES = 2000
LISTED_EVIDENCE = 20
_NAME_CHARACTERS = 22
_COLOURS = 8


def render(graph: Graph) -> Iterator[str]:
    style, script = (
        files(__package__).joinpath(f"report.{e}").read_text("utf-8") for e in ("css", "js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    edges = sorted(graph.edges, key=lambda edge: (-len(edge.evidence), -(edge.score or 0)))
    labels = Counter(edge.label for edge in edges)
    colours = {label: f"c{number % _COLOURS}" for number, label in enumerate(sorted(labels))}
    yield f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Relations</title><style>{style}</style></head><body>
<h1>Relations</h1>
<p class="note">Facts: {len(edges):,} · Entities: {len(graph.nodes):,} · \
Documents: {graph.documents:,}</p><p>"""
    for label in sorted(labels):
        yield f'<span class="tag {colours[label]}">{escape(label)} · {labels[label]:,}</span> '
    yield "</p>\n"
    if edges:
        yield f'<h2>Graph</h2><p class="note">{_part(DRAWN_EDGES, len(edges))}'
        yield "Click an edge for its evidence.</p>\n"
        yield from _drawing(graph, edges[:DRAWN_EDGES], colours)
        yield f'<h2>Evidence</h2><p class="note">{_part(LISTED_EDGES, len(edges))}</p>\n'
    else:
        yield "<p>No relation was found.</p>\n"
    for number, edge in enumerate(edges[:LISTED_EDGES]):
        yield from _fact(graph, edge, number, colours[edge.label])
    yield f"<script>{script}</script></body></html>\n"


def _part(shown: int, total: int) -> str:
    return f"The {shown:,} best-supported facts of {total:,}. " if shown < total else ""


def _drawing(graph: Graph, edges: list[Edge], colours: dict[str, str]) -> Iterator[str]:
    ids = list(dict.fromkeys(id for edge in edges for id in (edge.head, edge.tail)))
    ends = [(ids.index(edge.head), ids.index(edge.tail)) for edge in edges]
    points = layout.positions(len(ids), ends)
    names = [graph.nodes[id].name for id in ids]
    shown = [n if len(n) <= _NAME_CHARACTERS else f"{n[: _NAME_CHARACTERS - 1]}…" for n in names]
    halves = np.array([(3.6 * len(name) + 11, 13) for name in shown])
    width, height = points.max(axis=0) + (100, 40)  # noqa: RUF005
    yield f'<svg class="graph" viewBox="0 0 {width:.0f} {height:.0f}" '
    yield f'style="max-width:{width:.0f}px">'
    seen: Counter[frozenset[int]] = Counter()
    for number, (edge, (head, tail)) in enumerate(zip(edges, ends, strict=True)):
        rank = seen[frozenset((head, tail))]
        seen[frozenset((head, tail))] += 1
        along = points[max(head, tail)] - points[min(head, tail)]
        across = np.array([-along[1], along[0]]) / max(1, float(np.hypot(*along)))
        bend = (points[head] + points[tail]) / 2 + across * 44 * ((rank + 1) // 2) * (-1) ** rank
        bend = bend if head != tail else bend - (0, 60)
        start, end = (_rim(points[node], halves[node], bend) for node in (head, tail))
        path = "M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(*start, *bend, *end)
        x, y = (start + end) / 4 + bend / 2
        tip = "" if edge.symmetric else _tip(end, end - bend)
        yield (
            f'<a href="#fact-{number}" class="{colours[edge.label]}"><path d="{path}"/>{tip}'
            f'<text x="{x:.0f}" y="{y - 5:.0f}">{escape(edge.label)}</text></a>\n'
        )
    for (x, y), (w, h), name, short in zip(points, halves, names, shown, strict=True):
        yield (
            f'<g><title>{escape(name)}</title><rect x="{x - w:.0f}" y="{y - h:.0f}" '
            f'width="{2 * w:.0f}" height="{2 * h:.0f}" rx="13"/>'
            f'<text x="{x:.0f}" y="{y + 4:.0f}">{escape(short)}</text></g>\n'
        )
    yield "</svg>\n"


def _rim(centre: np.ndarray, half: np.ndarray, towards: np.ndarray) -> np.ndarray:
    """Where a line from a node's centre leaves its box."""
    way = towards - centre
    return np.asarray(centre + way / max(1.0, float((np.abs(way) / (half + 2)).max())))


def _tip(at: np.ndarray, way: np.ndarray) -> str:
    angle = np.degrees(np.arctan2(way[1], way[0]))
    place = f"translate({at[0]:.0f} {at[1]:.0f}) rotate({angle:.0f})"
    return f'<polygon points="1,0 -9,-4.5 -9,4.5" transform="{place}"/>'


def _fact(graph: Graph, edge: Edge, number: int, colour: str) -> Iterator[str]:
    head, tail = (escape(graph.nodes[id].name) for id in (edge.head, edge.tail))
    label = f"{escape(edge.label)} {'↔' if edge.symmetric else '→'}"
    yield f'<section id="fact-{number}" class="{colour}{" both" * edge.symmetric}">'
    yield f'<h3><bdi>{head}</bdi> <span class="tag">{label}</span> <bdi>{tail}</bdi></h3>\n'
    best = sorted(edge.evidence, key=lambda item: -(item.score or 0))
    for item in best[:LISTED_EVIDENCE]:
        score = "" if item.score is None else f" · score {item.score:.2f}"
        yield f'<p class="sentence">{_marked(item)}</p>\n'
        place = f"{escape(str(item.document))}, at character {item.sentence_start:,}"
        yield f'<p class="note">{place}{score}</p>\n'
    if len(best) > LISTED_EVIDENCE:
        yield f'<p class="note">And {len(best) - LISTED_EVIDENCE:,} more.</p>\n'
    yield "</section>\n"


def _marked(item: Evidence) -> str:
    """The two entities may overlap, so the sentence is cut at all four ends."""
    spans = {
        role: (start - item.sentence_start, end - item.sentence_start)
        for role, (start, end) in (("head", item.head), ("tail", item.tail))
    }
    pieces = []
    for low, high in pairwise(sorted({0, len(item.sentence), *spans["head"], *spans["tail"]})):
        roles = " ".join(role for role, (start, end) in spans.items() if start <= low < end)
        text = escape(item.sentence[low:high])
        pieces.append(f'<mark class="{roles}">{text}</mark>' if roles else text)
    return "".join(pieces)
