"""Find and orient the unshielded triples whose middle node is not in the separating set.

The first set that separated a pair is often one that only just did. So each unshielded pair is
tested again, given its final neighbours, and keeps the set that separates it most clearly (after
Ramsey, 2016). Only sets of the same size or one larger are tried, which bounds the cost.
"""

from typing import NamedTuple

import numpy as np

from andrey.compiled.jit import entry, kernel
from andrey.compiled.nodeset import NodeSet, node_set
from andrey.compiled.subsets import first_subset, holds, next_subset, subset_count
from andrey.compiled.team import Team
from andrey.constraint.skeleton import STEPS_A_TEST, Skeleton
from andrey.graph.pdag import CHILDREN, Pdag, reach
from andrey.independence.protocol import IndependenceTest, Probe
from andrey.independence.separations import (
    UNSEPARATED,
    SeparatingSets,
    SetStore,
    pair_index,
    trimmed,
    with_room,
)

# P-values that agree to this many decimals are tied, as are dependences this close to each other
# in units of the cutoff. The order of the nodes then decides.
_DECIMALS = 7
_TIE = 1e-7
# A hub with more sets of one size than this is not asked about them again.
_MOST_SETS = 10_000
_X, _Z, _Y, _PAIR, _DOUBTED = range(5)


class _Search(NamedTuple):
    cutoffs: np.ndarray  # by size of set
    revising: bool  # whether a pair that has a set is tested again
    partners: NodeSet  # of one node, in unshielded pairs
    separators: NodeSet  # the members of every set that separated the current pair
    chosen: np.ndarray
    conditions: np.ndarray
    found: np.ndarray
    stop: np.ndarray


def find_colliders(
    test: IndependenceTest, skeleton: Skeleton, team: Team, *, by_p_value: bool
) -> tuple[np.ndarray, SeparatingSets]:
    """The triples `[x, z, y]` for which the tests say x -> z <- y, in the order to orient them.

    With `by_p_value`, the most clearly separated pair comes first, and a collider in doubt, whose
    pair some set with z also separates, comes after all the others. Without it, the skeleton's
    own sets decide and the middle nodes give the order. Also returns the sets that decided.
    """
    graph, (store, null) = skeleton.graph, skeleton.sets
    nodes, triples = len(graph.degree), int(graph.degree @ (graph.degree - 1)) // 2
    cutoffs = skeleton.cutoffs[: skeleton.depth + 2]
    grown = with_room(store, min(triples, len(store.start)) * len(cutoffs))
    chosen, conditions = np.empty((2, len(cutoffs)), np.int64)
    rows = np.empty((triples, 5), np.int64)
    search = _Search(
        cutoffs, by_p_value, node_set(nodes), node_set(nodes), chosen, conditions, rows, team.stop
    )
    probe = test.probe(len(cutoffs))
    count, used = team.run(
        lambda: _list_colliders.suited_to(probe)(probe, graph, grown, len(store.pool), search),
        steps=triples
        * min(2 ** int(graph.degree.max()), _MOST_SETS)
        * STEPS_A_TEST
        * test.compiled,
    )
    test.check(probe)
    sets, found = SeparatingSets(trimmed(grown, used), null), rows[:count]
    if by_p_value:
        key = 2 * found[:, _DOUBTED] - sets.p_values(found[:, _PAIR]).round(_DECIMALS)
    else:
        key = found[:, _Z]
    return found[key.argsort(kind="stable"), :_PAIR], sets


def orient_colliders(graph: Pdag, colliders: np.ndarray) -> np.ndarray:
    """Orient each collider that would neither reverse an arrow nor close a cycle.

    Returns the others.
    """
    skipped = np.zeros(len(colliders), np.bool_)
    _orient(graph, np.ascontiguousarray(colliders), node_set(len(graph.degree)), skipped)
    return colliders[skipped]


@entry
def _list_colliders(
    probe: Probe, graph: Pdag, store: SetStore, used: int, search: _Search
) -> tuple[int, int]:
    """Fill `search.found`. Returns how many rows of it, and how much of the pool, are in use."""
    count = 0
    for x in range(len(graph.degree)):
        around = graph.lists[x, : graph.degree[x]]
        search.partners.clear()
        for z in around:
            for y in graph.lists[z, : graph.degree[z]]:
                if x < y and not graph.adjacent(x, y):
                    search.partners.include(y)
        for y in search.partners.members[: search.partners.length()]:
            used = _keep_clearest_set(probe, graph, store, used, search, x, y)
            start = store.start[pair_index(x, y)]
            if start == UNSEPARATED:  # Knowledge removed the edge, and no test says more.
                continue
            members = store.pool[start + 1 : start + 1 + store.pool[start]]
            for z in around:
                if graph.adjacent(y, z) and not holds(members, z):
                    row = search.found[count]
                    row[_X], row[_Z], row[_Y], row[_PAIR] = x, z, y, pair_index(x, y)
                    row[_DOUBTED] = search.separators.has(z)
                    count += 1
    return count, used


@kernel
def _keep_clearest_set(
    probe: Probe, graph: Pdag, store: SetStore, used: int, search: _Search, x: int, y: int
) -> int:
    pair = pair_index(x, y)
    start = store.start[pair]
    least, most, best = 1, len(search.cutoffs) - 1, np.inf
    search.separators.clear()
    if start != UNSEPARATED:
        size = store.pool[start]
        least, most = max(size, 1), min(size + 1, most) * search.revising
        best = store.dependence[pair] / search.cutoffs[size]
        for member in store.pool[start + 1 : start + 1 + size]:
            search.separators.include(member)
    for size in range(least, most + 1):
        chosen, conditions = search.chosen[:size], search.conditions[:size]
        for side in (x, y):
            first_subset(chosen)
            more = 0 < subset_count(graph.degree[side], size) <= _MOST_SETS
            while more and not search.stop[0]:
                for place in range(size):
                    conditions[place] = graph.lists[side, chosen[place]]
                more = next_subset(chosen, graph.degree[side])
                probe.condition(conditions)
                dependence = abs(probe.dependence(y, x))
                if dependence >= search.cutoffs[size]:
                    continue
                for member in conditions:
                    search.separators.include(member)
                if dependence / search.cutoffs[size] < best - _TIE:
                    best = dependence / search.cutoffs[size]
                    store.file(pair, dependence, conditions, used)
    return used if store.start[pair] == start else used + 1 + store.pool[used]


@entry
def _orient(graph: Pdag, colliders: np.ndarray, below: NodeSet, skipped: np.ndarray) -> None:
    for k in range(len(colliders)):
        x, z, y = colliders[k, _X], colliders[k, _Z], colliders[k, _Y]
        if graph.directed(x, z) and graph.directed(y, z):
            continue
        reach(graph, below, z, CHILDREN)
        skipped[k] = below.has(x) or below.has(y)
        if not skipped[k]:
            graph.orient(x, z)
            graph.orient(y, z)
