"""Where to draw a small graph's nodes."""

import numpy as np
from numpy.typing import NDArray

_EDGE = np.array([250.0, 130.0])
"""The length of a level edge and of an upright one: names are wider than they are tall."""
_MARGIN = np.array([190.0, 60.0])
_WIDTH = 1100.0
_STEPS = 200


def positions(count: int, edges: list[tuple[int, int]]) -> NDArray[np.float64]:
    """[nodes, 2]. Each connected part is laid out alone, and the parts are set in rows."""
    from scipy.sparse import csgraph  # only drawing needs it, and it is slow to load

    joined = np.zeros((count, count))
    for head, tail in edges:
        joined[head, tail] = 1
    hops = csgraph.shortest_path(joined, directed=False, unweighted=True)
    n_parts, part_of = csgraph.connected_components(joined, directed=False)
    parts = sorted((np.flatnonzero(part_of == n) for n in range(n_parts)), key=lambda p: -len(p))
    placed, corner, row_height = np.zeros((count, 2)), np.zeros(2), 0.0
    for nodes in parts:
        points = _spread(hops[np.ix_(nodes, nodes)]) * _EDGE
        points -= points.min(axis=0)
        size = points.max(axis=0) + _MARGIN
        if corner[0] and corner[0] + size[0] > _WIDTH:
            corner, row_height = np.array([0, corner[1] + row_height]), 0.0
        placed[nodes] = corner + points + _MARGIN / 2
        corner[0] += size[0]
        row_height = max(row_height, size[1])
    return placed


def _spread(hops: NDArray[np.float64]) -> NDArray[np.float64]:
    """Points about as far apart as their nodes are hops (stress majorisation), lying level."""
    if len(hops) == 1:
        return np.zeros((1, 2))
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    points = np.random.default_rng(0).normal(size=(len(hops), 2))
    for _ in range(_STEPS):
        pulls = weights * hops / np.linalg.norm(points[:, None] - points, axis=-1).clip(min=1e-9)
        points = inverse @ (np.diag(pulls.sum(axis=1)) - pulls) @ points
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T
    return np.asarray(points * np.where(points[0] > 0, -1, 1))
