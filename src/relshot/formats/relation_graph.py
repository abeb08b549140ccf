"""A graph of relations: ``embeddings.npz`` (``relations``, ``vectors``) and ``edges.tsv``."""

from pathlib import Path

import numpy as np

from relshot.errors import RelshotError
from relshot.formats import files


def read_graph(folder: Path) -> tuple[list[str], np.ndarray]:
    """The labels, and for each the weighted mean of its own and its neighbours' vectors."""
    try:
        with np.load(folder / "embeddings.npz") as arrays:
            labels, vectors = arrays["relations"].tolist(), arrays["vectors"]
    except (KeyError, ValueError) as error:
        cause = f"is not an archive of `relations` and `vectors`: {error}"
        raise RelshotError(cause, folder / "embeddings.npz") from None
    numbers = {label: number for number, label in enumerate(labels)}
    weights, path = np.eye(len(labels)), files.gzipped_or_not(folder / "edges.tsv")
    for number, line in files.lines(path):
        if line.strip():
            try:
                first, second, weight = line.split()
                weights[numbers[first], numbers[second]] = float(weight)
            except (KeyError, ValueError):
                cause = "is not two of the graph's relations and a weight"
                raise RelshotError(cause, f"{path}:{number}") from None
    return labels, (weights / weights.sum(axis=1, keepdims=True) @ vectors).astype(np.float32)
