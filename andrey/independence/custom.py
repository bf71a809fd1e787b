"""The user's own test. Its dependence is -ln p."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from andrey.independence.protocol import Probe
from andrey.table import Table

# (data, x, y, conditions) -> p-value, with the user's column positions.
UserTest = Callable[[np.ndarray, int, int, tuple[int, ...]], float]


@dataclass(frozen=True)
class LogP:
    def cutoff(self, alpha: float, sizes: np.ndarray) -> np.ndarray:
        return np.full(np.shape(sizes), -math.log(alpha))

    def p_value(self, dependence: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        return np.exp(-dependence)


@dataclass
class CustomTest:
    """Calls the function once for each distinct query, on the caller's thread."""

    function: UserTest
    table: Table
    null: LogP = field(default_factory=LogP)
    compiled: ClassVar[bool] = False
    _conditions: tuple[int, ...] = ()
    _answers: dict[tuple[int, ...], float] = field(default_factory=dict)

    @property
    def most_conditions(self) -> int:
        return self.table.width

    def probe(self, capacity: int) -> Probe:
        return self

    def check(self, probe: Probe) -> None:
        """Every answer was checked as it came."""

    def condition(self, conditions: np.ndarray) -> None:
        self._conditions = tuple(conditions.tolist())

    def dependence(self, x: int, y: int) -> float:
        return self._ask(x, y, self._conditions)

    def dependence_within(self, index: int, y: int) -> float:
        others = self._conditions[:index] + self._conditions[index + 1 :]
        return self._ask(self._conditions[index], y, others)

    def _ask(self, x: int, y: int, conditions: tuple[int, ...]) -> float:
        # In canonical order, so that even an asymmetric test ignores the user's column order.
        query = (*sorted((x, y)), *sorted(conditions))
        if query not in self._answers:
            x, y, *given = self.table.order[list(query)].tolist()
            p_value = float(self.function(self.table.values, x, y, tuple(given)))
            if not 0 <= p_value <= 1:
                raise ValueError(
                    f"indep_test returned {p_value} for columns {x} and {y} given {given}. "
                    "It must return a p-value from 0 to 1."
                )
            self._answers[query] = -math.log(p_value) if p_value else math.inf
        return self._answers[query]
