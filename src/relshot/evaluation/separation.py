"""Class separation (HDN, equation 1)."""

import numpy as np

from relshot.adaptation.interface import Floats


def class_separation(vectors: Floats) -> Floats:
    """One minus the mean cosine distance within classes over that between all instances.

    Takes [classes, instances, ..., width], and gives [...].
    """
    unit = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    means = unit.astype(np.float64).mean(axis=1)  # the mean of all cosines is its squared length
    within = 1 - np.square(means).sum(axis=-1).mean(axis=0)
    overall = 1 - np.square(means.mean(axis=0)).sum(axis=-1)
    return np.asarray(1 - within / np.maximum(overall, 1e-12))
