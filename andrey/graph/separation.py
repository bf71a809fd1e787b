"""d-separation in a DAG, and what it leaves of a DAG once some of its nodes are hidden."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from andrey.graph.structure import ARROW, TAIL, Graph, Label, position_of


class Separation:
    """Answers d-separation queries about one DAG, by position."""

    def __init__(self, dag: Graph) -> None:
        if dag.kind != "dag":
            raise ValueError(f"d-separation needs a DAG, not a {dag.kind}.")
        self.parents = [np.flatnonzero(row == ARROW).tolist() for row in dag.adjacency]
        self.children = [np.flatnonzero(row == TAIL).tolist() for row in dag.adjacency]

    def ancestors(self, nodes: Iterable[int]) -> set[int]:
        """`nodes` and everything with a directed path into one of them."""
        found, waiting = set(), list(nodes)
        while waiting:
            if (node := waiting.pop()) not in found:
                found.add(node)
                waiting.extend(self.parents[node])
        return found

    def separated(self, x: int, y: int, given: Iterable[int]) -> bool:
        """Whether `given` blocks every path between `x` and `y`, by Shachter's Bayes ball."""
        given = set(given)
        seen, waiting = set(), [(x, True)]
        while waiting:
            node, from_child = visit = waiting.pop()
            if node == y:
                return False
            if visit not in seen:
                seen.add(visit)
                if node not in given:
                    waiting.extend((child, False) for child in self.children[node])
                if from_child != (node in given):
                    waiting.extend((parent, True) for parent in self.parents[node])
        return True


def d_separated(dag: Graph, x: Label, y: Label, given: Iterable[Label] = ()) -> bool:
    """Whether `given` d-separates `x` from `y` in `dag`. Nodes are names or positions.

    Examples
    --------
    >>> collider = Graph.from_edges("dag", "abc", [("a", "c", "->"), ("b", "c", "->")])
    >>> d_separated(collider, "a", "b"), d_separated(collider, "a", "b", ["c"])
    (True, False)
    """
    first, second, *conditions = (position_of(node, dag.labels) for node in (x, y, *given))
    return Separation(dag).separated(first, second, conditions)


def hide_roots(dag: Graph, observed: int) -> Graph:
    """The MAG over the first `observed` nodes of `dag`, whose other nodes have no parents.

    Two nodes are adjacent unless their observed ancestors separate them (Richardson and Spirtes,
    2002). A new edge needs a path of colliders that hidden causes join, so only the nodes that
    hidden causes tie together, and their parents, are tried.
    """
    from scipy.sparse.csgraph import connected_components

    separation = Separation(dag)
    marks = dag.adjacency[:observed, :observed].copy()
    caused = (dag.adjacency[observed:, :observed] != 0).astype(np.float32)
    _, district = connected_components(caused.T @ caused, directed=False)
    for shared in np.flatnonzero(np.bincount(district) > 1):
        members = np.flatnonzero(district == shared).tolist()
        near = {p for node in members for p in (node, *separation.parents[node]) if p < observed}
        above = {node: separation.ancestors([node]) for node in near}
        for x, y in combinations(near, 2):
            given = {node for node in above[x] | above[y] if node < observed} - {x, y}
            if not marks[x, y] and not separation.separated(x, y, given):
                marks[x, y] = TAIL if x in above[y] else ARROW
                marks[y, x] = TAIL if y in above[x] else ARROW
    return Graph("mag", marks, dag.labels[:observed])
