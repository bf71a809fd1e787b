"""The BIC of a linear Gaussian model with intercepts.

A variable scores `n ln(RSS / (n - 1)) + lambda_value ln(n) |parents|`. One more parent multiplies
the RSS by 1 - r^2, for its partial correlation r with the child given the other parents.
"""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from andrey.compiled.jit import record
from andrey.compiled.regression import Regression, raise_if_singular, regression
from andrey.table import Table


@record
class BicScorer(NamedTuple):
    regression: Regression
    rows: float
    penalty: float  # for one parent

    def adding_gains(
        self, child: int, parents: np.ndarray, wanted: np.ndarray, gains: np.ndarray
    ) -> None:
        self.regression.regress_on(parents)
        self.regression.all_partials(child, wanted, gains)
        break_even = -math.expm1(-self.penalty / self.rows)
        for x in range(len(gains)):
            square, gains[x] = gains[x], 0.0
            if square > break_even:
                gains[x] = -self.rows * math.log1p(-square) - self.penalty

    def removing_gains(self, child: int, parents: np.ndarray, gains: np.ndarray) -> None:
        self.regression.regress_on(parents)
        for level in range(len(parents)):
            square = abs(self.regression.partial_within(level, child))
            gains[parents[level]] = self.penalty + self.rows * math.log1p(-square)


@dataclass(frozen=True)
class Bic:
    table: Table
    lambda_value: float
    compiled: ClassVar[bool] = True

    @property
    def most_parents(self) -> int:
        # Where columns outnumber rows, enough parents fit any child exactly and the BIC diverges.
        rows, width = self.table.rows, self.table.width
        return width - 1 if rows > width else (rows - 2) // 2

    def of_empty_graph(self) -> float:
        rows = self.table.rows
        log_variances = 2 * np.log(self.table.spread) + math.log(rows / (rows - 1))
        return rows * float(log_variances.sum())

    def scorer(self, capacity: int) -> BicScorer:
        rows = float(self.table.rows)
        workspace = regression(self.table.correlation, capacity)
        return BicScorer(workspace, rows, self.lambda_value * math.log(rows))

    def check(self, scorer: Any) -> None:
        raise_if_singular(scorer.regression)
