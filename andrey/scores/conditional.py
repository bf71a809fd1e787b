"""The joint conditional Gaussian score (Andrews, Ramsey and Cooper, 2018).

Within each combination of the categories, the continuous variables are Gaussian with their own
mean and covariance. The score is -2 times the log likelihood, plus ln(n) for each parameter of each
combination. A combination with too few rows for a covariance of its own takes the whole table's.
"""

import math
from typing import NamedTuple

import numpy as np

from andrey.compiled.jit import kernel, record, vectorized
from andrey.compiled.tokens import tokens
from andrey.scores.degenerate import LOG_2_PI_E, RIDGE
from andrey.scores.strata import Strata, group_rows, strata
from andrey.table import Table

_SORTS = 512
_SORTED_CELLS = 2**23


@record
class Conditional(NamedTuple):
    strata: Strata
    values: np.ndarray  # [variable, row], standardized
    log_variance: np.ndarray
    parts: np.ndarray  # the categorical and the continuous members
    tokens: np.ndarray  # a random number for each variable; a set's key is their exclusive or
    sorted_for: np.ndarray  # by slot: the key of the categorical set that the slot holds
    sorted_rows: np.ndarray  # [slot, :]: the rows, cell after cell
    ends: np.ndarray  # [slot, cell]: where the cell's rows end
    gathered: np.ndarray  # [place, :]: a continuous member in that order, centred in each cell
    gathered_for: np.ndarray  # by place: the key of the categorical set, with that member
    factor: np.ndarray

    @kernel
    def work_out(self, members: np.ndarray) -> float:
        rows, split, count, combinations, per_row = self.values.shape[1], 0, 0, 1.0, 0.0
        for variable in members:
            if self.strata.levels[variable]:
                self.parts[0, split], split = variable, split + 1
                combinations *= self.strata.levels[variable]
            else:
                self.parts[1, count], count = variable, count + 1
                per_row += self.log_variance[variable] + LOG_2_PI_E
        continuous = self.parts[1][:count]
        ends = self.ends[_arrange(self, self.parts[0][:split], continuous)]
        total, start, cell, pooled = rows * per_row, 0, 0, 0
        while start < rows:
            end = ends[cell]
            total -= 2 * (end - start) * math.log((end - start) / rows)
            if end - start > count + 1:
                total += (end - start) * _log_determinant(self, count, start, end)
            else:
                pooled += end - start
            start, cell = end, cell + 1
        if pooled and count:
            _arrange(self, self.parts[0][:0], continuous)
            total += pooled * _log_determinant(self, count, 0, rows)
        return total + math.log(rows) * (combinations * (count * (count + 3) / 2 + 1) - 1)


def conditional(table: Table, capacity: int) -> Conditional:
    rows, most = table.rows, min(capacity, len(table.continuous))
    slots = max(2, min(_SORTS, _SORTED_CELLS // table.rows))
    return Conditional(
        strata=strata(table, capacity),
        values=np.ascontiguousarray(table.standardized().T),
        log_variance=2 * np.log(table.spread),
        parts=np.empty((2, capacity), np.int64),
        tokens=tokens(table.width),
        sorted_for=np.full(slots, -1),
        sorted_rows=np.empty((slots, rows), np.uint32),
        ends=np.empty((slots, rows), np.int64),
        gathered=np.empty((most, rows)),
        gathered_for=np.full(most, -1),
        factor=np.empty((most, most)),
    )


@kernel
def _arrange(score: Conditional, categorical: np.ndarray, continuous: np.ndarray) -> int:
    """Gather `continuous` by the cells of `categorical`. Returns the slot of that order."""
    key = 0
    for variable in categorical:
        key ^= score.tokens[variable]
    slot = key % len(score.sorted_for)
    order, ends = score.sorted_rows[slot], score.ends[slot]
    if score.sorted_for[slot] != key:
        score.sorted_for[slot], total = key, 0
        score.gathered_for[:] = -1  # The cells may now come in another order.
        for cell in range(group_rows(score.strata, categorical)):
            ends[cell], total = total, total + score.strata.sizes[cell]
        cell_of = score.strata.cell[len(categorical)]
        for row in range(len(order)):
            order[ends[cell_of[row]]] = row
            ends[cell_of[row]] += 1
    for place in range(len(continuous)):
        if score.gathered_for[place] != key ^ score.tokens[continuous[place]]:
            score.gathered_for[place] = key ^ score.tokens[continuous[place]]
            _gather(score.values[continuous[place]], order, ends, score.gathered[place])
    return slot


@vectorized
def _gather(values: np.ndarray, order: np.ndarray, ends: np.ndarray, into: np.ndarray) -> None:
    start, cell = 0, 0
    while start < len(order):
        end = ends[cell]
        rows, part, total = order[start:end], into[start:end], 0.0
        for k in range(len(rows)):
            part[k] = values[rows[k]]
            total += part[k]
        for k in range(len(rows)):
            part[k] -= total / len(rows)
        start, cell = end, cell + 1


@vectorized
def _log_determinant(score: Conditional, count: int, start: int, end: int) -> float:
    """Of the covariance of the gathered members within one cell, by Cholesky's method."""
    factor, total = score.factor, 0.0
    for i in range(count):
        for j in range(i + 1):
            x, y, left = score.gathered[i][start:end], score.gathered[j][start:end], 0.0
            for k in range(len(x)):
                left += x[k] * y[k]
            left /= len(x)
            for k in range(j):
                left -= factor[i, k] * factor[j, k]
            factor[i, j] = left / factor[j, j] if j < i else math.sqrt(max(left, RIDGE))
        total += 2 * math.log(factor[i, i])
    return total
