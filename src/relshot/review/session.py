"""A review: what is stored, the classifier that follows from it, and the pool under its scores."""

import re
import threading
import warnings
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import msgspec

from relshot.documents import NONE, Document, Relation, Span
from relshot.errors import RelshotError, RelshotWarning
from relshot.extraction.extractor import Extractor
from relshot.extraction.fitting import Lesson, Options
from relshot.extraction.run import capitalised
from relshot.extraction.task import Task
from relshot.extraction.threshold import choose
from relshot.finders.interface import Finder
from relshot.parallel import cores, in_order
from relshot.progress import Progress, silent
from relshot.review import pool, ranking
from relshot.review.pool import Pairs, Sentence
from relshot.review.ranking import Scores
from relshot.review.store import Answer, Store
from relshot.runtime.model import Model
from relshot.schema import RelationType, Schema, label_key
from relshot.text.passages import Passage, pair_spans

Key = tuple[int, Span, Span]
"""A sentence's number, and two spans in it in the order of the text."""
_SWEPT_AT_ONCE = 10_000
"""A pool with more pairs than this is scored again in the background."""


class Conflict(RelshotError):
    """Someone else changed the same thing first."""


def key_of(sentence: int, head: Span, tail: Span) -> Key:
    return sentence, min(head, tail), max(head, tail)


class Session:
    """Threads may share it. Whoever reads its fields holds its ``lock``."""

    def __init__(
        self, store: Store, model: Model, finder: Finder | None = None, progress: Progress = silent
    ) -> None:
        self.store, self.model, self._finder = store, model, finder or capitalised
        self.lock = threading.RLock()
        self.documents: list[Document] = []
        self.sentences: list[Sentence] = []
        self.answers: dict[Key, Answer] = {}
        """The last answer on each pair, with offsets into its sentence."""
        self.lesson: Lesson | None = None
        self.task: Task | None = None
        self.scores = Scores.join([])
        self.swept: Task | None = None
        """The task that gave the whole pool's scores. It may lag behind."""
        self.shortlist: Pairs | None = None
        self._sweeper: threading.Thread | None = None
        self._seeds, self._names = store.documents("examples"), set[str]()
        answered = defaultdict(list)
        for _, number, head, tail, _ in store.answers():
            answered[number].append((min(head + tail), max(head + tail)))
        documents = enumerate(store.documents())
        self._extend([(d, pool.split(d, self._finder, answered[n])) for n, d in documents])
        self.update(progress)

    def add_documents(self, documents: Iterable[Document], progress: Progress = silent) -> int:
        """How many were new. The relations that they come with are not read."""
        with self.lock:
            known, new = {(d.id, d.text) for d in self.documents}, []
            for document in documents:
                if (document.id, document.text) not in known:
                    known.add((document.id, document.text))
                    new.append(
                        (replace(document, relations=None), pool.split(document, self._finder))
                    )
            added = (sentence for _, found in new for _, sentence in found)
            pool.check_size([*(sentence.marked for sentence in self.sentences), *added])
            self.store.add_documents(document for document, _ in new)
            self._extend(new)
            self.update(progress)
            return len(new)

    def add_relation(self, relation: RelationType) -> None:
        with self.lock:
            for other in self.store.relations():
                if label_key(other.name) == label_key(relation.name):
                    raise Conflict(f"there is a relation {other.name!r} already")
            self.store.add_relations([relation])
            self.update()

    def answer(self, sentence: int, head: Span, tail: Span, label: str, seen: int | None) -> int:
        """Store an answer, refit, and give its id. ``seen`` is that of the answer it replaces."""
        with self.lock:
            if not 0 <= sentence < len(self.sentences):
                raise RelshotError(f"there is no sentence {sentence}")
            if label != NONE and label not in {r.name for r in self.store.relations()}:
                raise RelshotError(f"there is no relation {label!r}")
            earlier, at = self.answers.get(key_of(sentence, head, tail)), self.sentences[sentence]
            if seen != (earlier and earlier.id):
                raise Conflict("this pair was answered in another tab")
            self._check(at, Answer(0, at.document, head, tail, label))
            head, tail = ((at.start + start, at.start + end) for start, end in (head, tail))
            stored = self.store.add_answer(at.document, head, tail, label)
            self.update()
            return stored.id

    def undo(self, id: int) -> None:
        with self.lock:
            if id not in {answer.id for answer in self.answers.values()}:
                raise Conflict("this answer was changed or undone in another tab")
            self.store.undo(id)
            self.update()

    def examples(self) -> list[Document]:
        """Those that the review began with, and a sentence for each one with answers."""
        grouped = defaultdict(list)
        for (number, _, _), answer in self.answers.items():
            grouped[number].append(answer)
        return self._seeds + [
            _example(self.sentences[number], self.sentences[number].marked, answers)
            for number, answers in grouped.items()
        ]

    def extractor(self, threshold: float | None = None) -> Extractor:
        """Fitted to the end, where the steps after each answer only come close."""
        with self.lock:
            if not (self.lesson and self.task):
                raise RelshotError("there is nothing to fit yet: mark or describe a relation")
            lesson, rules, examples = self.lesson, self.task.rules, self.examples()
        rules = msgspec.structs.replace(
            rules, threshold=rules.threshold if threshold is None else threshold
        )
        task = Task(self.model, rules, *lesson.classifiers())
        return Extractor(task, examples, Options(rules.threshold))

    def settle(self) -> None:
        """Wait until the whole pool is scored by the newest classifier."""
        while sweeper := self._sweeper:
            sweeper.join()

    def _check(self, sentence: Sentence, answer: Answer) -> None:
        """Nothing is stored that could not be fitted."""
        for start, end in (answer.head, answer.tail):
            if not 0 <= start < end <= len(sentence.found.text):
                raise RelshotError(f"[{start},{end}) is no span of this sentence")
        if answer.head == answer.tail:
            raise RelshotError("the head and the tail are the same words")
        example = _example(sentence, sentence.with_marks(answer[2:4], None), [answer])
        Schema(
            [r for r in self.store.relations() if r.name == answer.label], [example]
        ).check_types()
        passage = Passage(example.text, [pair_spans(answer.head, answer.tail)])
        self.model.tokenizer.windows(passage)

    def _extend(self, documents: list[tuple[Document, list[tuple[int, Document]]]]) -> None:
        for document, sentences in documents:
            for start, found in sentences:
                unread = replace(found, entities=[])
                place = len(self.documents), start
                self.sentences.append(Sentence(len(self.sentences), *place, found, unread))
            self.documents.append(document)
        self._names.add("")  # so that every sentence is looked at

    def update(self, progress: Progress = silent) -> None:
        """Bring everything into line with the store."""
        before, self.answers = self.answers, {}
        for answer in self.store.answers():
            place = answer.document, min(answer.head + answer.tail)
            number = bisect_right(self.sentences, place, key=lambda s: (s.document, s.start)) - 1
            start = self.sentences[number].start
            head, tail = ((low - start, high - start) for low, high in answer[2:4])
            self.answers[key_of(number, head, tail)] = answer._replace(head=head, tail=tail)
        self._reread({key[0] for key in before.keys() ^ self.answers.keys()}, progress)
        self._refit()
        if sum(len(s.pairs.keys) for s in self.sentences if s.pairs) <= _SWEPT_AT_ONCE:
            self._sweep_once()
        elif not self._sweeper:
            self._sweeper = threading.Thread(target=self._sweep, daemon=True)
            self._sweeper.start()

    def _reread(self, changed: set[int], progress: Progress) -> None:
        """Encode the sentences whose entities are no longer those that they were read with."""
        marks: dict[int, set[Span]] = defaultdict(set)
        names: set[str] = set()
        for number, *spans in self.answers:
            found = self.sentences[number].found
            marks[number] |= set(spans)
            names |= {found.text[a:b] for a, b in set(spans) - {e.span for e in found.entities}}
        if news := names ^ self._names:
            changed |= {s.number for s in self.sentences if any(n in s.found.text for n in news)}
        longest_first = "|".join(map(re.escape, sorted(names, key=lambda name: (-len(name), name))))
        pattern = re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)") if names else None
        self._names = names

        def read(number: int) -> Sentence:
            sentence = self.sentences[number]
            raw = not self.documents[sentence.document].marked
            marked = sentence.with_marks(marks.get(number, ()), pattern if raw else None)
            return sentence if marked == sentence.marked else sentence.read(self.model, marked)

        workers = cores() if len(changed) > 8 else 1
        for done, sentence in enumerate(in_order(read, sorted(changed), workers), 1):
            self.sentences[sentence.number] = sentence
            progress("Reading sentences", done, len(changed))

    def _refit(self) -> None:
        examples = self.examples()
        shown = {edge.label for example in examples for _, edge, _ in example.edges()}
        describable = [r for r in self.store.relations() if r.description and self.model.describes]
        relations = [r for r in self.store.relations() if r.name in shown or r in describable]
        if not relations:
            self.lesson = self.task = None
            return
        same = self.lesson and self.lesson.rules.relations == relations
        with warnings.catch_warnings(action="ignore", category=RelshotWarning):
            earlier = self.lesson if same else None
            self.lesson = Lesson.of(examples, relations, self.model, None, earlier=earlier)
        calibration, lowest = choose(None, self.lesson.guessed, None)
        rules = msgspec.structs.replace(
            self.lesson.rules, threshold=lowest, calibration=calibration
        )
        self.task = Task(self.model, rules, *self.lesson.classifiers(self.task if same else None))

    def _sweep_once(self) -> None:
        def give_way() -> None:
            with self.lock:
                pass

        with self.lock:
            task, sentences = self.task, list(self.sentences)
        found = ranking.sweep(task, sentences, give_way) if task else (Scores.join([]), None)
        with self.lock:
            if self.task is task or self.swept is not self.task:
                (self.scores, self.shortlist), self.swept = found, task

    def _sweep(self) -> None:
        try:
            while True:
                self._sweep_once()
                with self.lock:
                    if self.swept is self.task:
                        self._sweeper = None
                        return
        except BaseException:
            self._sweeper = None
            raise


def _example(sentence: Sentence, marked: Document, answers: list[Answer]) -> Document:
    ids = {entity.span: entity.id for entity in marked.entities}
    edges = [Relation(ids[answer.head], ids[answer.tail], answer.label) for answer in answers]
    edges += [Relation(edge.tail, edge.head, NONE) for edge in edges if edge.is_none]
    return replace(marked, id=f"{marked.id}@{sentence.start}", relations=edges, complete=False)
