"""The corpora of a run, as sentences with labelled pairs, and its held-out relations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import numpy as np

from relshot.documents import Document
from relshot.errors import RelshotError
from relshot.evaluation.episodes import Split
from relshot.formats import docred, fewrel, jsonl
from relshot.formats.files import gzipped_or_not
from relshot.methods.batches import EntityPairsConfig
from relshot.text.passages import PairSpans, Passage, pair_spans
from relshot.text.windows import Tokenizer
from relshot.training.config import Config, Corpus


@dataclass(frozen=True, eq=False)
class Sentence:
    text: str
    labels: dict[PairSpans, frozenset[str]]
    """Every labelled pair. An empty set is none."""

    def holding(self, label: str) -> list[PairSpans]:
        return [pair for pair, held in self.labels.items() if label in held]


@dataclass(frozen=True)
class TrainingData:
    sentences: dict[str, dict[Sentence, float]]
    """The sentences that hold each relation, each with the weight of its corpus."""
    names: dict[str, tuple[str, str]]
    symmetric: frozenset[str]
    validation: Split | None

    def probe(self, relations: int, instances: int) -> Split:
        """A fixed sample of the training relations, with as many instances of each."""
        order = np.random.default_rng(0).permutation(list(self.sentences)).tolist()
        chosen = {label: list(self.sentences[label])[:instances] for label in order[:relations]}
        size = min(map(len, chosen.values()))
        return Split(
            {
                label: [Passage(s.text, s.holding(label)[:1]) for s in chosen[label][:size]]
                for label in sorted(chosen)
            },
            self.names,
        )


def reverse(pair: PairSpans) -> PairSpans:
    return pair[2], pair[3], pair[0], pair[1]


def load(config: Config, root: Path, tokenizer: Tokenizer) -> TrainingData:
    """Read the corpora under ``root``. Pairs of excluded or held-out relations are dropped."""
    data = config.data
    names = (
        fewrel.read_descriptions(gzipped_or_not(root / data.descriptions))
        if data.descriptions
        else {}
    )
    batch = config.method.batch
    by_entities = isinstance(batch, EntityPairsConfig)
    barred = {*data.exclude, *data.hold_out}
    by_relation: dict[str, dict[Sentence, float]] = defaultdict(dict)
    held: list[Document] = []
    for corpus in data.corpora:
        for document in _documents(corpus, root, barred):
            useful = len(document.entities) > 1 if by_entities else document.edges()
            if not (useful and _readable(document, tokenizer)):
                continue
            if any(relation.label in data.hold_out for relation in document.relations or ()):
                held.append(document)
            if not corpus.train:
                continue
            sentence = _sentence(document, barred)
            if by_entities:
                sentence = _by_entities(document, sentence)
            for label in sorted(frozenset().union(*sentence.labels.values())):
                by_relation[label][sentence] = corpus.weight
    least = max(0 if by_entities else data.min_sentences, batch.sentences)
    kept = {label: found for label, found in sorted(by_relation.items()) if len(found) >= least}
    if len(kept) < batch.ways:
        kind = "pairs of entities" if by_entities else "relations"
        raise RelshotError(
            f"`ways` is {batch.ways}, but only {len(kept)} {kind} "
            f"have {least} or more training sentences"
        )
    return TrainingData(kept, names, _symmetric(kept), _validation(held, names, config))


def _documents(corpus: Corpus, root: Path, barred: set[str]) -> Iterator[Document]:
    for path in (gzipped_or_not(root / name) for name in corpus.files):
        if corpus.format == "docred":
            yield from docred.read_sentences(path, barred)
        else:
            yield from (fewrel if corpus.format == "fewrel" else jsonl).read(path)


def _readable(document: Document, tokenizer: Tokenizer) -> bool:
    """Whether the text fits one window, and each entity holds a token."""
    tokens = tokenizer(document.text)
    spans = tokens.locate(np.array([entity.span for entity in document.entities]))
    return len(tokens.ids) <= tokens.size and bool((spans[:, 0] < spans[:, 1]).all())


def _sentence(document: Document, barred: set[str]) -> Sentence:
    spans = {entity.id: entity.span for entity in document.entities}
    labels: dict[PairSpans, frozenset[str]] = {}
    if document.complete:
        labels = {pair_spans(h, t): frozenset() for h, t in permutations(spans.values(), 2)}
    for relation in document.relations or ():
        pair = pair_spans(spans[relation.head], spans[relation.tail])
        added = set() if relation.is_none else {relation.label}
        labels[pair] = labels.get(pair, frozenset()) | added
    dropped = {p for pair, held in labels.items() if held & barred for p in (pair, reverse(pair))}
    return Sentence(document.text, {p: held for p, held in labels.items() if p not in dropped})


def _by_entities(document: Document, sentence: Sentence) -> Sentence:
    """Each pair is labelled with its two entities: their keys if those are text, else their names.

    Where a document has labels, only its labelled pairs count, so that barred ones stay out.
    """
    names = {
        e.span: e.key
        if isinstance(e.key, str)
        else " ".join(document.mention(e).casefold().split())
        for e in document.entities
    }
    every = (pair_spans(head, tail) for head, tail in permutations(names, 2))
    return Sentence(
        document.text,
        {
            pair: frozenset([f"{names[pair[:2]]}\t{names[pair[2:]]}"])
            for pair in (every if document.relations is None else sentence.labels)
            if names[pair[:2]] != names[pair[2:]]
        },
    )


def _symmetric(sentences: dict[str, dict[Sentence, float]]) -> frozenset[str]:
    """Relations that mostly hold both ways, where both ways are labelled."""
    votes: Counter[str] = Counter()
    for label, found in sentences.items():
        for sentence in found:
            for pair, held in sentence.labels.items():
                if label in held and reverse(pair) in sentence.labels:
                    votes[label] += 1 if label in sentence.labels[reverse(pair)] else -1
    return frozenset(+votes)


def _validation(
    held: Iterable[Document], names: dict[str, tuple[str, str]], config: Config
) -> Split | None:
    labels = sorted(set(config.data.hold_out))
    if not labels:
        return None
    split = Split.of(held, names)
    if missing := [label for label in labels if label not in split.instances]:
        raise RelshotError(f"`hold_out` names {missing[0]!r}, which no FewRel or JSONL corpus has")
    return split.only(labels, config.validation.instances)
