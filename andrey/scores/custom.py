"""The user's own score."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from andrey.scores.protocol import Scorer
from andrey.table import Table

# (data, child, parents) -> that variable's score, with the user's column positions.
UserScore = Callable[[np.ndarray, int, tuple[int, ...]], float]


@dataclass
class CustomScore:
    """Calls the function once for each distinct family, on the caller's thread."""

    function: UserScore
    table: Table
    compiled: ClassVar[bool] = False
    _answers: dict[tuple[int, ...], float] = field(default_factory=dict)

    @property
    def most_parents(self) -> int:
        return self.table.width - 1

    def of_empty_graph(self, scorer: Scorer) -> float:
        return sum(self.of_family(child, ()) for child in range(self.table.width))

    def scorer(self, capacity: int) -> Scorer:
        return self

    def check(self, scorer: Scorer) -> None:
        """Every answer was checked as it came."""

    def adding_gains(
        self, child: int, parents: np.ndarray, wanted: np.ndarray, gains: np.ndarray
    ) -> None:
        gains[:] = -np.inf
        for x in np.flatnonzero(wanted).tolist():
            gains[x] = self.of_family(child, parents) - self.of_family(child, [*parents, x])

    def removing_gains(self, child: int, parents: np.ndarray, gains: np.ndarray) -> None:
        for x in parents:
            gains[x] = self.of_family(child, parents) - self.of_family(child, parents[parents != x])

    def of_family(self, child: int, parents: Iterable[int]) -> float:
        family = (child, *sorted(parents))
        if family not in self._answers:
            child, *given = self.table.order[list(family)].tolist()
            score = float(self.function(self.table.values, child, tuple(given)))
            if not math.isfinite(score):
                raise ValueError(
                    f"score_func returned {score} for column {child} with parents {given}. "
                    "It must return a finite number."
                )
            self._answers[family] = score
        return self._answers[family]
