"""Where the nodes go: causes above their effects, and each connected part beside the last."""

import numpy as np
from scipy.sparse.csgraph import breadth_first_order, connected_components

from andrey.graph import ARROW, Graph, Structure


def positions(structure: Structure) -> np.ndarray:
    """An `(x, y)` for each node, with neighbours about one unit apart."""
    count = len(structure.labels)
    if not isinstance(structure, Graph):  # Lagged links form loops, so there is no top.
        angle = 2 * np.pi * np.arange(count) / count
        return max(0.7, count / 5) * np.column_stack((np.sin(angle), np.cos(angle)))
    adjacent = structure.adjacency != 0
    parts, part_of = connected_components(adjacent, directed=False)
    layer = _layers(structure.adjacency, part_of)
    places = np.zeros((count, 2))
    left = top = deepest = 0.0
    for part in np.argsort(-np.bincount(part_of, minlength=parts), kind="stable"):
        nodes = np.flatnonzero(part_of == part)
        width = np.bincount(layer[nodes]).max()
        if left and left + width > max(6, 1.5 * count**0.5):
            left, top = 0.0, deepest + 1
        for depth in np.unique(layer[nodes]):
            row, above = nodes[layer[nodes] == depth], nodes[layer[nodes] < depth]
            # Under the mean of its neighbours above, so that fewer edges cross.
            links = adjacent[np.ix_(row, above)]
            pull = links @ places[above, 0] / np.maximum(links.sum(axis=1), 1)
            places[row[np.argsort(pull, kind="stable")], 0] = (
                left + np.arange(len(row)) + (width - len(row)) / 2
            )
        places[nodes, 1] = -(top + layer[nodes])
        left, deepest = left + width, max(deepest, top + layer[nodes].max())
    return places


def _layers(marks: np.ndarray, part_of: np.ndarray) -> np.ndarray:
    """Each node's depth: below its parents, and a step down each undirected edge from a start."""
    layer = np.zeros(len(marks), np.int64)
    undirected = (marks != 0) & (marks == marks.T)
    for start in np.unique(connected_components(undirected)[1], return_index=True)[1]:
        order, before = breadth_first_order(undirected, start, directed=False)
        for node in order[1:]:
            layer[node] = layer[before[node]] + 1
    causes, effects = np.nonzero((marks.T == ARROW) & (marks != ARROW))
    for _ in range(np.bincount(part_of).max()):
        if (layer[causes] < layer[effects]).all():
            break
        np.maximum.at(layer, effects, layer[causes] + 1)
    return layer
