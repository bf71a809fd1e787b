"""Adjustment identification distances (Henckel, Wurtzen and Weichwald, 2024), through gadjid."""

import math

import numpy as np

from andrey.graph import ARROW, TAIL, Graph
from andrey.graph.equivalence import is_valid
from andrey.metrics.alignment import aligned

_STRATEGIES = ("parent", "ancestor", "oset")


def adjustment_distance(truth: Graph, guess: Graph, strategy: str = "ancestor") -> float:
    """The share of ordered pairs whose causal effect `guess` would lead one to misjudge.

    `strategy` is how a graph picks the variables to adjust for: the cause's parents, its
    ancestors, or the optimal set. The result is NaN unless both graphs are valid DAGs or CPDAGs,
    which gadjid assumes and does not check. Needs the package `gadjid`.

    Examples
    --------
    >>> forward, backward = (Graph.from_edges("dag", "ab", [(*e, "->")]) for e in ("ab", "ba"))
    >>> adjustment_distance(forward, forward), adjustment_distance(forward, backward)
    (0.0, 1.0)
    """
    import gadjid

    if strategy not in _STRATEGIES:
        raise ValueError(f"strategy must be one of {list(_STRATEGIES)}, not {strategy!r}.")
    true = aligned(truth, guess)
    if not (isinstance(true, Graph) and is_valid(true) and is_valid(guess)):
        return math.nan
    distance = getattr(gadjid, f"{strategy}_aid")
    return distance(_coded(true), _coded(guess), edge_direction="from row to column")[0]


def _coded(graph: Graph) -> np.ndarray:
    tail, far = graph.adjacency == TAIL, graph.adjacency.T
    return np.ascontiguousarray(tail * np.where(far == ARROW, 1, 2), np.int8)
