"""Minimising a convex loss of many weights."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy import optimize
from threadpoolctl import ThreadpoolController

from relshot.adaptation.interface import Floats

_threads = cache(ThreadpoolController)


def minimise(loss: Callable[[Floats], tuple[float, Any]], size: int, **options: float) -> Floats:
    """By L-BFGS from zero. ``loss`` gives the value and the gradient.

    NumPy and SciPy each bring a pool of spinning threads, and taking turns makes them several
    times slower than one thread.
    """
    with _threads().limit(limits=1, user_api="blas"):
        found = optimize.minimize(
            loss, np.zeros(size), jac=True, method="L-BFGS-B", options=options
        )
    return np.asarray(found.x)
