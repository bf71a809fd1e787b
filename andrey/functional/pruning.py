"""From a causal order to a sparse weighted DAG: each variable's parents by the BIC."""

from typing import NamedTuple

import numpy as np

from andrey.compiled.jit import entry, kernel
from andrey.compiled.team import Team, blas_threads
from andrey.scores.bic import Bic
from andrey.scores.protocol import TIE, Scorer
from andrey.table import Table


class _Scratch(NamedTuple):
    parents: np.ndarray
    wanted: np.ndarray
    gains: np.ndarray


def pruned_weights(table: Table, order: list[int], lambda_value: float) -> np.ndarray:
    """Least-squares weights on the chosen parents, in the user's units, the cause in the row."""
    score, width, ordered = Bic(table, lambda_value), table.width, np.array(order)
    scorer = score.scorer(width)
    is_parent = _significant(table, ordered, scorer.penalty)
    scratch = _Scratch(np.empty(width, np.int64), np.empty(width, np.bool_), np.empty(width))
    with Team() as team:
        team.run(lambda: _refine(scorer, ordered, is_parent, scratch, team.stop), steps=width**3)
    score.check(scorer)
    weights = np.zeros((width, width))
    for child in np.flatnonzero(is_parent.any(axis=1)):
        parents = np.flatnonzero(is_parent[child])
        among = table.correlation[parents]
        weights[parents, child] = np.linalg.solve(among[:, parents], among[:, child])
    return weights * (table.spread / table.spread[:, None])


def _significant(table: Table, order: np.ndarray, penalty: float) -> np.ndarray:
    """`[child, parent]`: whether the parent pays its penalty beside all the child's predecessors.

    Starting from these finds parents whose effects cancel, which adding one at a time would miss.
    """
    from scipy.linalg.lapack import dpotrf, dtrtri

    with blas_threads(table.width**3):
        factor = dpotrf(table.correlation[np.ix_(order, order)], lower=True)[0]
        squares = dtrtri(factor, lower=True)[0] ** 2
    # Row k of the inverse factor is the k-th regression; its columns accumulate to precisions.
    is_parent = np.zeros(squares.shape, np.bool_)
    threshold = np.expm1(penalty / table.rows) * np.cumsum(squares, axis=0)[:-1]
    is_parent[np.ix_(order[1:], order)] = np.tril(squares[1:] > threshold)
    return is_parent


@entry
def _refine(
    scorer: Scorer, order: np.ndarray, is_parent: np.ndarray, scratch: _Scratch, stop: np.ndarray
) -> None:
    for rank in range(len(order)):
        child = order[rank]
        while not stop[0]:
            change = _best_change(scorer, child, order[:rank], is_parent[child], scratch)
            if change < 0:
                break
            is_parent[child, change] = not is_parent[child, change]


@kernel
def _best_change(
    scorer: Scorer, child: int, earlier: np.ndarray, is_parent: np.ndarray, scratch: _Scratch
) -> int:
    """The predecessor that it gains most to add or remove, or -1."""
    parents, wanted, gains = scratch
    size = 0
    wanted[:] = False
    for x in earlier:
        wanted[x] = not is_parent[x]
        if is_parent[x]:
            parents[size] = x
            size += 1
    scorer.adding_gains(child, parents[:size], wanted, gains)
    scorer.removing_gains(child, parents[:size], gains)
    change, best = -1, 0.0
    for x in earlier:
        if gains[x] > best + TIE:
            change, best = x, gains[x]
    return change
