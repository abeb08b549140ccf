"""The library's front door: fit, extract, save, load."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Literal

from relshot import limits
from relshot.documents import Document
from relshot.errors import OnError, RelshotError, RelshotWarning, set_aside
from relshot.extraction import saving, task
from relshot.extraction.checks import TypeCheck
from relshot.extraction.run import Run, default_finder
from relshot.extraction.saving import Options
from relshot.finders.interface import Finder, type_map
from relshot.progress import Progress, silent
from relshot.runtime.loading import load_model
from relshot.runtime.model import Model
from relshot.schema import RelationType, Schema, check_threshold
from relshot.storage import PathLike


class Extractor:
    """Finds the relations that it was shown or told of. Make one with `fit` or `load`.

    Its results never change once it is made, and threads may share it.
    """

    def __init__(self, fitted: task.Task, examples: list[Document], options: Options) -> None:
        self._task, self._examples, self._options = fitted, examples, options
        self._type_maps: dict[Finder, dict[str, str]] = {}

    @classmethod
    def fit(
        cls,
        examples: Iterable[Document] | Schema = (),
        relations: Iterable[RelationType] = (),
        *,
        model: Model | PathLike | None = None,
        threshold: float | None = None,
        sentence_gap: int | None = None,
        progress: Progress = silent,
    ) -> "Extractor":
        """Fit to example documents, to described ``relations``, or to both.

        ``model`` is a folder made by ``relshot train``; the default is the bundled model.
        ``threshold`` and ``sentence_gap`` are chosen from the examples unless they are given.
        """
        _check(threshold, sentence_gap)
        given = examples if isinstance(examples, Schema) else Schema([], _documents(examples))
        schema = Schema.merge([given, Schema(list(relations))])
        resolved = schema.resolved()
        fitted = task.fit(
            schema.examples, resolved, load_model(model), threshold, sentence_gap, progress
        )
        return cls(fitted, schema.examples, Options(threshold, sentence_gap))

    def extract(
        self,
        documents: Iterable[Document | str],
        *,
        entities: Finder | Literal["auto", "input", "examples"] = "auto",
        types: Mapping[str, str] | None = None,
        threshold: float | None = None,
        sentence_gap: int | None = None,
        check_types: bool = True,
        on_error: OnError | None = None,
    ) -> Iterator[Document]:
        """Each document, or text, with the relations found in it: lazily, and in the order given.

        ``entities`` come from the ``"input"``, from a finder learned from the ``"examples"``, or
        from a finder of your own. ``"auto"`` takes the input's, and finds those of raw text.
        ``types`` renames entity types. A finder's other types are matched by `type_map`.

        A relation's own threshold wins over ``threshold``. With ``check_types``, the end of the
        run raises an error if the entities' types are so unlike the schema's that no pair could
        be scored. A document past a limit raises an error, or is given to ``on_error``.
        """
        _check(threshold, sentence_gap)
        if isinstance(documents, Document | str):
            raise TypeError("extract takes many documents, such as [document] or read(path)")
        if isinstance(entities, str) and entities not in ("auto", "input", "examples"):
            raise RelshotError(f"entities are auto, input, examples or a finder, not {entities!r}")
        renamed = {} if isinstance(entities, str) else self.type_map(entities)
        run = Run(self._task, renamed | dict(types or {}), threshold, sentence_gap)

        def results() -> Iterator[Document]:
            check = TypeCheck(self._task.rules)
            for number, given in enumerate(documents):
                document = Document(number, given) if isinstance(given, str) else given
                with set_aside(on_error, document.where, document):
                    if not isinstance(entities, str):
                        result = run.with_finder(document, entities)
                    elif entities == "input" or (entities == "auto" and document.marked):
                        result = run.as_marked(document)
                    else:
                        result = run.with_finder(document, self._finder)
                    check.add(result)
                    yield result
            if check_types:
                check.finish()

        return results()

    def type_map(self, finder: Finder) -> dict[str, str]:
        """The examples' name for each of a finder's types, found by running it on them."""
        if finder not in self._type_maps:
            self._type_maps[finder] = type_map(finder, self._examples)
        return dict(self._type_maps[finder])

    @cached_property
    def _finder(self) -> Finder:
        return default_finder(self._task.model, self._examples)

    def save(self, path: PathLike) -> None:
        """Write a folder that can be moved anywhere. It keeps the examples."""
        saving.save(path, self._task, self._examples, self._options)

    @classmethod
    def load(cls, path: PathLike) -> "Extractor":
        """Open a saved extractor. If its weights are out of date, it is fitted again."""
        saved = saving.load(path)
        if saved.task:
            return cls(saved.task, saved.examples, saved.options)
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
            sentence_gap=saved.options.sentence_gap,
        )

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
