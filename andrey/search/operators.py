"""Chickering's (2002) Insert and Delete operators on a CPDAG, and Hauser and Buhlmann's Turn.

All are written from the child's side. Insert(x, y, T) adds x to the family of y whose clique is
NA(y, x) + T. Delete(x, y, H) removes x from the family whose clique is NA(y, x) - H, plus x if it
is a neighbour. Turn(x, y, T) is an Insert that also takes y from the parents of x. Going through
the families, not the subsets T and H, meets only valid cliques, and lets one conditioning and one
path search serve every x.
"""

from typing import NamedTuple

import numpy as np

from andrey.compiled.jit import kernel
from andrey.compiled.nodeset import NodeSet, node_set
from andrey.compiled.subsets import holds
from andrey.graph.meek import complete
from andrey.graph.pdag import POSSIBLE_CHILDREN, Pdag, reach, spread
from andrey.graph.rules import FORBIDDEN, Rules
from andrey.scores.protocol import TIE, Scorer
from andrey.search.families import Family, family, first_family, next_family
from andrey.search.problem import Limits

DELETE, TURN, INSERT = range(3)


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
    losses: np.ndarray
    proposed: np.ndarray
    group: np.ndarray  # edges between two groups stay directed


def workspace(group: np.ndarray) -> Workspace:
    nodes = len(group)
    wanted, proposed = np.empty(nodes, np.bool_), np.empty((nodes, nodes), np.bool_)
    return Workspace(
        family(nodes), node_set(nodes), wanted, np.empty(nodes), np.empty(nodes), proposed, group
    )


@kernel
def best_insert(graph: Pdag, scorer: Scorer, y: int, limits: Limits, work: Workspace) -> Move:
    best, source, best_family, blocked = 0.0, -1, 0, 0.0
    first_family(graph, y, work.family)
    index, more = 0, True
    while more:
        parents = work.family.parents[: work.family.length()]
        clique = parents[work.family.fixed() :]
        if len(parents) < limits.max_parents:
            _mark_candidates(graph, limits.rules, y, clique, work.wanted)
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
def best_delete(graph: Pdag, scorer: Scorer, y: int, limits: Limits, work: Workspace) -> Move:
    best, source, best_family = 0.0, -1, 0
    first_family(graph, y, work.family)
    index, more = 0, True
    while more:
        parents = work.family.parents[: work.family.length()]
        scorer.removing_gains(y, parents, work.gains)
        for x in parents:
            if work.gains[x] > best + TIE and not limits.rules.requires(x, y):
                best, source, best_family = work.gains[x], x, index
        index, more = index + 1, next_family(graph, y, work.family)
    return Move(best, source, best_family, 0.0)


@kernel
def best_turn(graph: Pdag, scorer: Scorer, y: int, limits: Limits, work: Workspace) -> Move:
    best, source, best_family, blocked = 0.0, -1, 0, 0.0
    around, more = graph.lists[y, : graph.degree[y]], False
    work.wanted[:] = False
    for x in around:
        if graph.directed(y, x) and limits.rules.allows(x, y):
            first_family(graph, x, work.family)
            scorer.removing_gains(x, work.family.parents[: work.family.length()], work.gains)
            work.wanted[x], work.losses[x], more = True, work.gains[y], True
    first_family(graph, y, work.family)
    index = 0
    while more:
        parents = work.family.parents[: work.family.length()]
        if len(parents) < limits.max_parents:
            scorer.adding_gains(y, parents, work.wanted, work.gains)
            for x in around:
                gain = work.gains[x] + work.losses[x] if work.wanted[x] else 0.0
                if gain <= best + TIE:
                    continue
                if _turn_closes_cycle(graph, x, y, parents[work.family.fixed() :], work.reached):
                    blocked = max(blocked, gain)
                else:
                    best, source, best_family = gain, x, index
        index, more = index + 1, next_family(graph, y, work.family)
    return Move(best, source, best_family, blocked)


@kernel
def _turn_closes_cycle(graph: Pdag, x: int, y: int, clique: np.ndarray, reached: NodeSet) -> bool:
    """Whether y reaches another parent of x by a semi-directed path that avoids `clique` and x."""
    reached.clear()
    for node in clique:
        reached.include(node)
    reached.include(x)
    reached.include(y)
    spread(graph, reached, len(clique) + 1, POSSIBLE_CHILDREN)
    for node in graph.lists[x, : graph.degree[x]]:
        if node != y and graph.directed(node, x) and reached.has(node) and not holds(clique, node):
            return True
    return False


@kernel
def apply(graph: Pdag, kind: int, x: int, y: int, family: int, work: Workspace) -> None:
    """Apply the operator of the `family`-th family of y, and complete the CPDAG.

    Only edges into the possible descendants of y can change. They are left in `work.reached`.
    """
    first_family(graph, y, work.family)
    for _ in range(family):
        next_family(graph, y, work.family)
    clique = work.family.parents[work.family.fixed() : work.family.length()]
    reach(graph, work.reached, y, POSSIBLE_CHILDREN)
    if kind == DELETE:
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
        if kind == INSERT:
            graph.link(x, y)
        graph.orient(x, y)
    complete(graph, work.reached.members[: work.reached.length()], work.proposed, work.group)


@kernel
def _mark_candidates(
    graph: Pdag, rules: Rules, y: int, clique: np.ndarray, wanted: np.ndarray
) -> None:
    """Want each x that is not adjacent to y, and whose NA(y, x) lies within `clique`."""
    code = rules.code[y]
    for x in range(len(wanted)):
        wanted[x] = code[x] != FORBIDDEN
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
