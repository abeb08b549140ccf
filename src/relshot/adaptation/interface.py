"""The interface between a few-shot method and the evaluator: ``adapt(support) -> scorer``."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from relshot.text.passages import Passage

Floats = NDArray[np.floating[Any]]


class Support(NamedTuple):
    """The support sets of several episodes."""

    vectors: Floats
    """[episodes, instances, width]."""
    labels: Floats
    """[episodes, instances, n_way], one-hot. A row of zeros is padding, so sizes may differ."""
    descriptions: Floats
    """[episodes, n_way, width]. A row of zeros is a relation with no description."""


Scorer = Callable[[Floats], Floats]
"""Maps queries [episodes, queries, width] to logits [episodes, queries, n_way + 1], none last."""


class Method(Protocol):
    describes: bool
    """Whether it reads descriptions, and so can do without examples."""
    prompts: bool
    """Whether it wants each support sentence after its relation's description."""

    def encode(self, passages: Sequence[Passage]) -> Floats:
        """One row per pair, in order. A row does not depend on the other passages."""

    def describe(self, descriptions: Sequence[str]) -> Floats:
        """One row per description."""

    def adapt(self, support: Support) -> Scorer:
        """All that belongs to these episodes lives in the scorer; the method is not changed."""
