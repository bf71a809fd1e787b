"""One phase of GES: take the best operator until none improves the score.

Each child keeps an upper bound on the gain of its operators. Only the child with the highest bound
is scored again, and its move is taken once it still leads with a score from the current graph. A
move raises only the bounds of the children to which it can give a new operator.
"""

from typing import NamedTuple

import numpy as np

from andrey.compiled.jit import entry, kernel
from andrey.compiled.nodeset import NodeSet, node_set
from andrey.graph.pdag import POSSIBLE_PARENTS, Pdag, spread
from andrey.graph.structure import TAIL
from andrey.scores.protocol import TIE, Scorer
from andrey.search.operators import Move, Workspace, apply, best_delete, best_insert


class Agenda(NamedTuple):
    bound: np.ndarray
    blocked_gain: np.ndarray  # these three are the child's last `Move`
    source: np.ndarray
    family: np.ndarray
    scored_at: np.ndarray  # how many moves had been taken when the child was last scored
    marks_before: np.ndarray  # the graph before the last move
    freed: NodeSet


def agenda(graph: Pdag) -> Agenda:
    """An agenda on which every child has yet to be scored."""
    nodes = len(graph.degree)
    source, family, scored_at = np.full((3, nodes), -1)
    bound, blocked = np.full(nodes, np.inf), np.zeros(nodes)
    return Agenda(bound, blocked, source, family, scored_at, graph.marks.copy(), node_set(nodes))


@entry
def climb(
    graph: Pdag,
    scorer: Scorer,
    inserting: bool,
    max_parents: int,
    agenda: Agenda,
    work: Workspace,
    stop: np.ndarray,
) -> float:
    """Run the forward phase if `inserting`, or else the backward one. Returns the total gain."""
    total, moves = 0.0, 0
    while not stop[0]:
        y, lead = -1, 0.0
        for child in range(len(agenda.bound)):
            if agenda.bound[child] > lead + TIE:
                y, lead = child, agenda.bound[child]
        if y < 0:
            break
        if agenda.scored_at[y] == moves:
            x = agenda.source[y]
            apply(graph, y, Move(lead, x, agenda.family[y], 0.0), work)
            _raise_bounds(graph, x, y, work.reached, agenda)
            total, moves = total + lead, moves + 1
            continue
        if inserting:
            move = best_insert(graph, scorer, y, max_parents, work)
        else:
            move = best_delete(graph, scorer, y, work)
        agenda.bound[y], agenda.source[y], agenda.family[y], agenda.blocked_gain[y] = move
        agenda.scored_at[y] = moves
    return total


@kernel
def _raise_bounds(graph: Pdag, x: int, y: int, region: NodeSet, agenda: Agenda) -> None:
    """Account for a move on the pair x, y that changed only edges into `region`."""
    before = agenda.marks_before
    before[x, y], before[y, x] = graph.marks[x, y], graph.marks[y, x]
    agenda.bound[y] = np.inf
    if not graph.directed(x, y):
        agenda.bound[x] = np.inf
    for node in graph.lists[y, : graph.degree[y]]:
        if graph.undirected(node, y) and graph.undirected(node, x):  # It has new cliques.
            agenda.bound[node] = np.inf
    agenda.freed.clear()
    for b in region.members[: region.length()]:
        for a in graph.lists[b, : graph.degree[b]]:
            if before[a, b] != graph.marks[a, b] or before[b, a] != graph.marks[b, a]:
                agenda.bound[a] = agenda.bound[b] = np.inf
                if graph.directed(a, b) and before[b, a] == TAIL:
                    agenda.freed.include(b)
                if graph.directed(b, a) and before[a, b] == TAIL:
                    agenda.freed.include(a)
                before[a, b], before[b, a] = graph.marks[a, b], graph.marks[b, a]
    # A path that blocked an operator may have run through an edge that now points the other way.
    spread(graph, agenda.freed, 0, POSSIBLE_PARENTS)
    for node in agenda.freed.members[: agenda.freed.length()]:
        agenda.bound[node] = max(agenda.bound[node], agenda.blocked_gain[node])
