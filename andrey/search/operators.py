"""Chickering's (2002) Insert and Delete operators on a CPDAG.

Both are written from the child's side. Insert(x, y, T) adds x to the family of y whose clique is
NA(y, x) + T. Delete(x, y, H) removes x from the family whose clique is NA(y, x) - H, plus x if it
is a neighbour. Going through the families, not the subsets T and H, meets only valid cliques, and
lets one conditioning and one path search serve every x.
"""

from typing import NamedTuple

import numpy as np

from andrey.compiled.jit import kernel
from andrey.compiled.nodeset import NodeSet, node_set
from andrey.compiled.subsets import holds
from andrey.graph.meek import complete
from andrey.graph.pdag import POSSIBLE_CHILDREN, Pdag, reach, spread
from andrey.scores.protocol import TIE, Scorer
from andrey.search.families import Family, family, first_family, next_family


class Move(NamedTuple):
    """The best valid operator for one child."""

    gain: float  # 0 if none improves the score
    source: int
    family: int  # how many of the child's families come before the operator's
    blocked_gain: float  # the most that an operator would gain if no path blocked it


class Workspace(NamedTuple):
    family: Family
    reached: NodeSet
    wanted: np.ndarray
    gains: np.ndarray
    proposed: np.ndarray


def workspace(nodes: int) -> Workspace:
    wanted, proposed = np.empty(nodes, np.bool_), np.empty((nodes, nodes), np.bool_)
    return Workspace(family(nodes), node_set(nodes), wanted, np.empty(nodes), proposed)


@kernel
def best_insert(graph: Pdag, scorer: Scorer, y: int, max_parents: int, work: Workspace) -> Move:
    best, source, best_family, blocked = 0.0, -1, 0, 0.0
    first_family(graph, y, work.family)
    index, more = 0, True
    while more:
        parents = work.family.parents[: work.family.length()]
        clique = parents[work.family.fixed() :]
        if len(parents) < max_parents:
            _mark_candidates(graph, y, clique, work.wanted)
            scorer.adding_gains(y, parents, work.wanted, work.gains)
            searched = False
            for x in range(len(work.gains)):
                if work.gains[x] > best + TIE:
                    if not searched:
                        _reach_around(graph, y, clique, work.reached)
                        searched = True
                    if work.reached.has(x):  # x -> y would close a cycle.
                        blocked = max(blocked, work.gains[x])
                    else:
                        best, source, best_family = work.gains[x], x, index
        index, more = index + 1, next_family(graph, y, work.family)
    return Move(best, source, best_family, blocked)


@kernel
def best_delete(graph: Pdag, scorer: Scorer, y: int, work: Workspace) -> Move:
    best, source, best_family = 0.0, -1, 0
    first_family(graph, y, work.family)
    index, more = 0, True
    while more:
        parents = work.family.parents[: work.family.length()]
        scorer.removing_gains(y, parents, work.gains)
        for x in parents:
            if work.gains[x] > best + TIE:
                best, source, best_family = work.gains[x], x, index
        index, more = index + 1, next_family(graph, y, work.family)
    return Move(best, source, best_family, 0.0)


@kernel
def apply(graph: Pdag, y: int, move: Move, work: Workspace) -> None:
    """Insert the move's edge if it is absent, or delete it, and complete the CPDAG.

    Only edges into the possible descendants of y can change. They are left in `work.reached`.
    """
    x = move.source
    first_family(graph, y, work.family)
    for _ in range(move.family):
        next_family(graph, y, work.family)
    clique = work.family.parents[work.family.fixed() : work.family.length()]
    reach(graph, work.reached, y, POSSIBLE_CHILDREN)
    if graph.adjacent(x, y):
        graph.unlink(x, y)
        for h in graph.lists[y, : graph.degree[y]]:
            if graph.undirected(h, y) and graph.adjacent(h, x) and not holds(clique, h):
                graph.orient(y, h)
                if graph.undirected(x, h):
                    graph.orient(x, h)
    else:
        for t in clique:
            if not graph.adjacent(t, x):
                graph.orient(t, y)
        graph.link(x, y)
    complete(graph, work.reached.members[: work.reached.length()], work.proposed)


@kernel
def _mark_candidates(graph: Pdag, y: int, clique: np.ndarray, wanted: np.ndarray) -> None:
    """Want each x that is not adjacent to y, and whose NA(y, x) lies within `clique`."""
    wanted[:] = True
    wanted[y] = False
    for node in graph.lists[y, : graph.degree[y]]:
        wanted[node] = False
        if graph.undirected(node, y) and not holds(clique, node):
            for x in graph.lists[node, : graph.degree[node]]:
                wanted[x] = False


@kernel
def _reach_around(graph: Pdag, y: int, clique: np.ndarray, reached: NodeSet) -> None:
    """Find the nodes on semi-directed paths from y that avoid `clique`."""
    reached.clear()
    for node in clique:
        reached.include(node)
    reached.include(y)
    spread(graph, reached, len(clique), POSSIBLE_CHILDREN)
