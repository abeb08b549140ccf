"""The library's front door: fit, extract, save, load."""

import warnings
from collections.abc import Iterable, Iterator

from relshot.documents import Document
from relshot.errors import RelshotError, RelshotWarning, located
from relshot.extraction import saving, task
from relshot.extraction.checks import TypeCheck
from relshot.extraction.saving import Options
from relshot.progress import Progress, silent
from relshot.runtime.loading import load_model
from relshot.runtime.model import Model
from relshot.schema import RelationType, Schema, check_threshold
from relshot.storage import PathLike


class Extractor:
    """Finds the relations that it was shown or told of. Make one with `fit` or `load`.

    It never changes once it is made, so threads may share it.
    """

    def __init__(self, fitted: task.Task, examples: list[Document], options: Options) -> None:
        self._task, self._examples, self._options = fitted, examples, options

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
        documents: Iterable[Document],
        *,
        threshold: float | None = None,
        sentence_gap: int | None = None,
        check_types: bool = True,
    ) -> Iterator[Document]:
        """Each document with the relations found in it: lazily, and in the order given.

        A relation's own threshold wins over ``threshold``. With ``check_types``, the end of the
        run raises an error if the entities' types are so unlike the schema's that no pair could
        be scored.
        """
        _check(threshold, sentence_gap)
        if isinstance(documents, Document | str):
            raise TypeError("extract takes many documents, such as [document] or read(path)")
        return self._extract(documents, threshold, sentence_gap, check_types)

    def _extract(
        self, documents: Iterable[Document], lowest: float | None, gap: int | None, check: bool
    ) -> Iterator[Document]:
        types = TypeCheck(self._task.rules)
        for document in documents:
            with located(document.where):
                result = self._task.apply(document, lowest, gap)
            types.add(result)
            yield result
        if check:
            types.finish()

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
    if sentence_gap is not None and sentence_gap < 0:
        raise RelshotError(f"a sentence gap is 0 or more, not {sentence_gap}")
