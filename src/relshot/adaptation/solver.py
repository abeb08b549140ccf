"""Minimising a convex loss of many weights."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from relshot.adaptation.interface import Floats

_threads = cache(ThreadpoolController)


def minimise(
    loss: Callable[[Floats], tuple[float, Any]], start: Floats, **options: float
) -> Floats:
    """By L-BFGS. ``loss`` gives the value and the gradient.

    NumPy and SciPy each bring a pool of spinning threads, and taking turns makes them several
    times slower than one thread.
    """
    from scipy import optimize  # a saved extractor starts faster without it

    with _threads().limit(limits=1, user_api="blas"):
        found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options)
    return np.asarray(found.x)
