"""The extended search of XGES (Nazaret and Blei, 2024).

From a local optimum, delete each edge in turn, forbid it, and search again. Keep the result if it
scores better, and otherwise go back.
"""

from typing import NamedTuple

import numpy as np

from andrey.compiled.jit import entry, kernel
from andrey.graph.pdag import Pdag, empty_pdag
from andrey.graph.rules import FORBIDDEN
from andrey.scores.protocol import TIE, Scorer
from andrey.search.families import first_family, next_family
from andrey.search.greedy import Search, climb, take
from andrey.search.operators import DELETE, INSERT, TURN
from andrey.search.problem import Limits, Problem


class _Optimum(NamedTuple):
    graph: Pdag
    blocked_gain: np.ndarray
    # By [y, x]: whether deleting the edge has failed, with nothing changed around it since.
    failed: np.ndarray


def extend(problem: Problem, search: Search) -> None:
    """Improve `search`, which is at a local optimum, until no deletion leads to a better one.

    After each improvement the list starts again, from the deletion that costs least. Those that
    failed far from the change are put off until nothing else is left.
    """
    nodes = problem.table.width
    failed = np.zeros((nodes, nodes), np.bool_)
    optimum = _Optimum(empty_pdag(nodes), search.blocked_gain.copy(), failed)
    room = 4 * int(search.graph.degree.sum())
    while True:
        deletions, gains = np.empty((room, 3), np.int64), np.empty(room)
        if (count := problem.run(_list_deletions, search, deletions, gains)) > room:
            room = count
            continue
        deletions = deletions[np.argsort(-(gains[:count] / TIE / 100).round(), kind="stable")]
        put_off = failed[deletions[:, 1], deletions[:, 0]]
        ordered = np.concatenate((deletions[~put_off], deletions[put_off]))
        if not problem.run(_improve, search, optimum, ordered):
            return


@entry
def _list_deletions(
    scorer: Scorer, limits: Limits, search: Search, deletions: np.ndarray, gains: np.ndarray
) -> int:
    """Fill in every valid `[x, y, family]` that fits. Returns how many there are."""
    graph, work, count = search.graph, search.work, 0
    for y in range(len(graph.degree)):
        first_family(graph, y, work.family)
        index, more = 0, True
        while more:
            parents = work.family.parents[: work.family.length()]
            scorer.removing_gains(y, parents, work.gains)
            for x in parents:
                if not limits.rules.requires(x, y):
                    if count < len(gains):
                        deletions[count, 0], deletions[count, 1], deletions[count, 2] = x, y, index
                        gains[count] = work.gains[x]
                    count += 1
            index, more = index + 1, next_family(graph, y, work.family)
    return count


@entry
def _improve(
    scorer: Scorer, limits: Limits, search: Search, optimum: _Optimum, deletions: np.ndarray
) -> bool:
    """Take the first of `deletions` that leads to a better optimum. False if none does."""
    graph, work, code = search.graph, search.work, limits.rules.code
    _keep(search, optimum)
    for k in range(len(deletions)):
        if limits.stop[0]:
            break
        x, y, index = deletions[k, 0], deletions[k, 1], deletions[k, 2]
        first_family(graph, y, work.family)
        for _ in range(index):
            next_family(graph, y, work.family)
        scorer.removing_gains(y, work.family.parents[: work.family.length()], work.gains)
        gain, allowed = work.gains[x], code[y, x]
        take(search, DELETE, x, y, index)
        code[y, x] = FORBIDDEN  # The edge may come back the other way.
        gain += climb(scorer, limits, search, DELETE, INSERT)
        code[y, x] = allowed
        if gain > TIE:
            search.bound[INSERT, y] = search.bound[TURN, y] = np.inf
            search.moves[0] += 1
            climb(scorer, limits, search, DELETE, INSERT)
            _reopen_around_changes(graph, optimum)
            return True
        optimum.failed[y, x] = True
        _go_back(search, optimum)
    return False


@kernel
def _reopen_around_changes(graph: Pdag, optimum: _Optimum) -> None:
    for a in range(len(graph.degree)):
        around, changed = (
            graph.lists[a, : graph.degree[a]],
            graph.degree[a] != optimum.graph.degree[a],
        )
        for b in around:
            changed |= graph.marks[a, b] != optimum.graph.marks[a, b]
        for b in around[: len(around) * changed]:
            for c in graph.lists[b, : graph.degree[b]]:
                optimum.failed[b, c] = optimum.failed[c, b] = False


@kernel
def _keep(search: Search, optimum: _Optimum) -> None:
    _copy_graph(search.graph, optimum.graph)
    for kind, node in np.ndindex(search.bound.shape):
        optimum.blocked_gain[kind, node] = search.blocked_gain[kind, node]


@kernel
def _go_back(search: Search, optimum: _Optimum) -> None:
    graph = search.graph
    for a in range(len(graph.degree)):
        for b in graph.lists[a, : graph.degree[a]]:
            search.marks_before[a, b] = 0
        for b in optimum.graph.lists[a, : optimum.graph.degree[a]]:
            search.marks_before[a, b] = optimum.graph.marks[a, b]
        for kind in range(3):
            search.bound[kind, a], search.blocked_gain[kind, a] = 0.0, optimum.blocked_gain[kind, a]
    _copy_graph(optimum.graph, graph)
    search.moves[0] += 1


@kernel
def _copy_graph(source: Pdag, into: Pdag) -> None:
    for a in range(len(source.degree)):
        for b in into.lists[a, : into.degree[a]]:
            into.marks[a, b] = 0
        into.degree[a] = source.degree[a]
        for k in range(source.degree[a]):
            b = into.lists[a, k] = source.lists[a, k]
            into.marks[a, b] = source.marks[a, b]
