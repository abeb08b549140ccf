"""The library's front door: fit, extract, save, load."""

import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Literal

from relshot import limits
from relshot.documents import Document
from relshot.errors import OnError, RelshotError, RelshotWarning, located
from relshot.extraction import saving
from relshot.extraction.checks import TypeCheck
from relshot.extraction.estimates import Estimate, estimate
from relshot.extraction.fitting import Lesson, Options
from relshot.extraction.nearest import explained
from relshot.extraction.run import Run, default_finder
from relshot.extraction.task import Rules, Task
from relshot.finders.interface import Finder, type_map
from relshot.finders.learned import LearnedFinder
from relshot.parallel import in_order
from relshot.progress import Progress, silent
from relshot.runtime.loading import load_model
from relshot.runtime.model import Device, Model
from relshot.runtime.onnx_model import OnnxModel
from relshot.schema import RelationType, Schema, check_threshold
from relshot.storage import PathLike

Entities = Finder | Literal["auto", "input", "examples"]


class Extractor:
    """Finds the relations that it was shown or told of. Make one with `fit` or `load`.

    Its results never change once it is made, and threads may share it.
    """

    def __init__(self, fitted: Task, examples: list[Document], options: Options) -> None:
        self._task, self._examples, self._options = fitted, examples, options
        self._finder: Finder | None = None
        self._lock = threading.Lock()
        self._type_maps: dict[Finder, dict[str, str]] = {}

    @classmethod
    def fit(
        cls,
        examples: Iterable[Document] | Schema = (),
        relations: Iterable[RelationType] = (),
        *,
        model: Model | PathLike | None = None,
        threshold: float | None = None,
        precision: float | None = None,
        sentence_gap: int | None = None,
        progress: Progress = silent,
    ) -> "Extractor":
        """Fit to example documents, to described ``relations``, or to both.

        ``model`` is a folder made by ``relshot train``; the default is the bundled model.
        ``threshold`` and ``sentence_gap`` are chosen from the examples unless they are given.
        With a ``precision`` from 0 to 1, the threshold is chosen to reach it.
        """
        _check(threshold, sentence_gap)
        if precision is not None and (threshold is not None or not 0 < precision < 1):
            raise RelshotError("a precision lies between 0 and 1, and takes a threshold's place")
        given = examples if isinstance(examples, Schema) else Schema([], _documents(examples))
        schema = Schema.merge([given, Schema(list(relations))])
        resolved, options = schema.resolved(), Options(threshold, sentence_gap, precision)
        lesson = Lesson.of(schema.examples, resolved, load_model(model), sentence_gap, progress)
        extractor = cls(lesson.task(options, progress), schema.examples, options)
        extractor._lesson = lesson
        return extractor

    def extract(
        self,
        documents: Iterable[Document | str],
        *,
        entities: Entities = "auto",
        types: Mapping[str, str] | None = None,
        threshold: float | None = None,
        sentence_gap: int | None = None,
        check_types: bool = True,
        on_error: OnError | None = None,
        nearest: int = 0,
        workers: int = 1,
        device: Device = "cpu",
    ) -> Iterator[Document]:
        """Each document, or text, with the relations found in it: lazily, and in the order given.

        ``entities`` come from the ``"input"``, from a finder learned from the ``"examples"``, or
        from a finder of your own. ``"auto"`` takes the input's, and finds those of raw text.
        ``types`` renames entity types. A finder's other types are matched by `type_map`.

        A relation's own threshold wins over ``threshold``. With ``check_types``, the end of the
        run raises an error if the entities' types are so unlike the schema's that no pair could
        be scored. A document past a limit raises an error, or is given to ``on_error``.

        Each edge names its ``nearest`` examples in its ``extra``. Several ``workers`` are threads,
        which read a few documents ahead.
        """
        if isinstance(documents, Document | str):
            raise TypeError("extract takes many documents, such as [document] or read(path)")
        if workers < 1:
            raise RelshotError(f"workers start at 1, not at {workers}")
        run = self.runner(entities, types, threshold, sentence_gap, nearest, device)
        given = (Document(n, d) if isinstance(d, str) else d for n, d in enumerate(documents))

        def results() -> Iterator[Document]:
            check = TypeCheck(self.rules)
            for document, result in in_order(lambda d: (d, run(d)), given, workers):
                if isinstance(result, Document):
                    check.add(result)
                    yield result
                elif on_error:
                    on_error(result, document)
                else:
                    raise result
            if check_types:
                check.finish()

        return results()

    def runner(
        self,
        entities: Entities = "auto",
        types: Mapping[str, str] | None = None,
        threshold: float | None = None,
        sentence_gap: int | None = None,
        nearest: int = 0,
        device: Device = "cpu",
    ) -> Callable[[Document], Document | RelshotError]:
        """What `extract` does to one document. It returns its error, and threads may share it."""
        _check(threshold, sentence_gap)
        if isinstance(entities, str) and entities not in ("auto", "input", "examples"):
            raise RelshotError(f"entities are auto, input, examples or a finder, not {entities!r}")
        renamed = {} if isinstance(entities, str) else self.type_map(entities)
        task = (
            self._task
            if device == "cpu"
            else replace(self._task, model=self._task.model.on(device))
        )
        run = Run(task, renamed | dict(types or {}), threshold, sentence_gap)

        def apply(document: Document) -> Document:
            if not isinstance(entities, str):
                return run.with_finder(document, entities)
            if entities == "input" or (entities == "auto" and document.marked):
                return run.as_marked(document)
            return run.with_finder(document, self.finder)

        def attempt(document: Document) -> Document | RelshotError:
            try:
                with located(document.where):
                    result = apply(document)
                    return explained(self._lesson, result, nearest) if nearest else result
            except RelshotError as error:
                return error

        return attempt

    def estimate(self) -> Estimate | None:
        """Each relation's precision and recall by cross-validation, and the doubtful examples.

        Nothing, if fewer than three texts hold examples.
        """
        return estimate(self._lesson, self._task.rules)

    @cached_property
    def _lesson(self) -> Lesson:
        return Lesson.of(self._examples, self.relations, self._task.model, self.sentence_gap)

    def type_map(self, finder: Finder) -> dict[str, str]:
        """The examples' name for each of a finder's types, found by running it on them."""
        if finder not in self._type_maps:
            self._type_maps[finder] = type_map(finder, self._examples)
        return dict(self._type_maps[finder])

    @property
    def finder(self) -> Finder:
        """Finds the entities of raw text, as the examples taught it."""
        with self._lock:
            self._finder = self._finder or default_finder(self._task.model, self._examples)
        return self._finder

    def save(self, path: PathLike) -> None:
        """Write a folder that can be moved anywhere. It keeps the examples."""
        learns = isinstance(self._task.model, OnnxModel) and any(e.entities for e in self._examples)
        weights = (
            finder.weights if learns and isinstance(finder := self.finder, LearnedFinder) else None
        )
        saving.save(path, self._task, self._examples, self._options, weights)

    @classmethod
    def load(cls, path: PathLike) -> "Extractor":
        """Open a folder or a Hub id. If its weights are out of date, it is fitted again."""
        saved = saving.load(path)
        if saved.task:
            extractor = cls(saved.task, saved.examples, saved.options)
            if saved.finder is not None and isinstance(saved.model, OnnxModel):
                extractor._finder = LearnedFinder(saved.model, saved.examples, saved.finder)
            return extractor
        message = (
            f"{path}: was saved by another release, or changed since, so it is fitted again "
            "from its examples; save it to skip this step"
        )
        warnings.warn(message, RelshotWarning, stacklevel=2)
        return cls.fit(
            saved.examples,
            saved.rules.relations,
            model=saved.model,
            threshold=saved.options.threshold,
            precision=saved.options.precision,
            sentence_gap=saved.options.sentence_gap,
        )

    @property
    def rules(self) -> Rules:
        return self._task.rules

    @property
    def model(self) -> Model:
        return self._task.model

    @property
    def fingerprint(self) -> str:
        return saving.identity(self._task, self._examples)

    @property
    def relations(self) -> list[RelationType]:
        """In the order of their names."""
        return list(self._task.rules.relations)

    @property
    def examples(self) -> list[Document]:
        return list(self._examples)

    @property
    def threshold(self) -> float:
        """The lowest score reported, for relations that have no threshold of their own."""
        return self._task.rules.threshold

    @property
    def sentence_gap(self) -> int:
        """How many sentences apart two entities may be. At 0, they share a sentence."""
        return self._task.rules.sentence_gap


def _documents(examples: Iterable[Document]) -> list[Document]:
    documents = list(examples)
    if not all(isinstance(document, Document) for document in documents):
        raise TypeError("fit takes documents or a schema, such as read(path) or read_schema(path)")
    return documents


def _check(threshold: float | None, sentence_gap: int | None) -> None:
    if threshold is not None:
        check_threshold(threshold)
    if sentence_gap is not None and not 0 <= sentence_gap <= limits.SENTENCE_GAP:
        raise RelshotError(f"a sentence gap is from 0 to {limits.SENTENCE_GAP}, not {sentence_gap}")
