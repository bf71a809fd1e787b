"""From a DAG to its equivalence class, and from a PDAG to a member of one."""

import numpy as np

from andrey.compiled.jit import entry, kernel
from andrey.graph.meek import complete
from andrey.graph.pdag import Pdag, pdag_over
from andrey.graph.structure import ARROW, CIRCLE, TAIL, Graph

# Reversing an arrow is a worse repair than adding any number of v-structures.
_REVERSAL = 2**30
_PLACED = 2**62


def to_cpdag(dag: Graph) -> Graph:
    """The CPDAG of `dag`: its arrows stay only where every equivalent DAG agrees.

    Examples
    --------
    >>> chain = Graph.from_edges("dag", "abc", [("a", "b", "->"), ("b", "c", "->")])
    >>> [edge.mark for edge in to_cpdag(chain).edges()]
    ['--', '--']
    """
    if dag.kind != "dag":
        raise ValueError(f"to_cpdag takes a DAG, not a {dag.kind}.")
    if not is_valid(dag):
        raise ValueError("to_cpdag takes a DAG, and this graph has a cycle or an undirected edge.")
    return Graph("cpdag", _completed(dag), dag.labels)


def is_valid(graph: Graph) -> bool:
    """Whether `graph` says that it is a DAG or a CPDAG, and is one."""
    from scipy.sparse import csgraph, csr_array

    marks = graph.adjacency
    if (marks == CIRCLE).any() or ((marks == ARROW) & (marks.T == ARROW)).any():
        return False
    if graph.kind == "cpdag":
        return np.array_equal(marks, _completed(graph))
    parts = csgraph.connected_components(csr_array(marks == TAIL), connection="strong")[0]
    return graph.kind == "dag" and parts == len(marks)


def _completed(graph: Graph) -> np.ndarray:
    copy = pdag_over(np.array(graph.adjacency, np.int8, order="C"))
    make_cpdag(copy)
    return copy.marks


def make_cpdag(graph: Pdag) -> None:
    """Turn any PDAG into a CPDAG with the same skeleton: its own, if it has a member DAG."""
    nodes = len(graph.marks)
    proposed = np.empty(graph.lists.shape, np.bool_)
    _make_cpdag(graph, np.arange(nodes), np.zeros(nodes, np.int64), proposed)


@entry
def _make_cpdag(graph: Pdag, nodes: np.ndarray, cost: np.ndarray, proposed: np.ndarray) -> None:
    _extend(graph, cost)
    complete(graph, nodes, proposed)


@kernel
def _extend(graph: Pdag, cost: np.ndarray) -> None:
    """Direct every edge by peeling off sinks (Dor and Tarsi, 1992).

    While a member DAG exists, some node is a sink at no cost. Where none is, the cheapest serves.
    """
    for node in range(len(cost)):
        cost[node] = _cost_as_sink(graph, cost, node)
    for _ in range(len(cost)):
        sink = 0
        for node in range(len(cost)):
            if cost[node] < cost[sink]:
                sink = node
            if cost[sink] == 0:
                break
        cost[sink] = _PLACED
        for node in graph.lists[sink, : graph.degree[sink]]:
            if cost[node] != _PLACED:
                graph.orient(node, sink)
                cost[node] = _cost_as_sink(graph, cost, node)


@kernel
def _cost_as_sink(graph: Pdag, cost: np.ndarray, node: int) -> int:
    """The arrows to reverse and v-structures to add, if all unplaced nodes point into `node`."""
    total = 0
    around = graph.lists[node, : graph.degree[node]]
    for a in around:
        if cost[a] == _PLACED or graph.directed(a, node):
            continue
        if graph.directed(node, a):
            total += _REVERSAL
            continue
        for b in around:
            total += b != a and cost[b] != _PLACED and not graph.adjacent(a, b)
    return total
