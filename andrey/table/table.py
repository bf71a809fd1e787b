"""The validated table that every method receives."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from andrey import runtime
from andrey.errors import columns
from andrey.graph import Label
from andrey.table.checks import check_columns, check_shape
from andrey.table.correlation import check_copies, check_rank, correlation_of
from andrey.table.moments import Moments, moments_of, standardize
from andrey.table.order import canonical_order
from andrey.table.read import read, read_realisations

# Three rows leave no degree of freedom for a correlation test.
_FEWEST_ROWS = 4
# The correlations, one working copy of them, and a method's own tables.
_BYTES_A_PAIR = 28


@dataclass(frozen=True)
class Table:
    """The user's data. A method sees only *variables*: the columns in the order `order`."""

    values: np.ndarray  # read-only, with the user's column order, as are `labels` and `moments`
    labels: tuple[Label, ...]
    moments: Moments
    order: np.ndarray  # the user's position of each variable
    lengths: tuple[int, ...]  # the rows of each realisation, for a time series

    @property
    def rows(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        return len(self.order)

    @property
    def spread(self) -> np.ndarray:
        """Each variable's standard deviation, in the user's units."""
        return self.moments.spread[self.order]

    def standardized(self) -> np.ndarray:
        """A new rows-by-variables array, each variable with mean 0 and variance 1."""
        return standardize(self.values, self.moments, self.order)

    @cached_property
    def correlation(self) -> np.ndarray:
        """The variables' correlation matrix."""
        runtime.require_memory(
            _BYTES_A_PAIR * self.width**2,
            f"data: a table of {self.width:,} columns",
            "Select fewer columns, and check that the variables are in columns, not rows.",
        )
        return correlation_of(self.values, self.moments, self.order)

    def check_dependencies(self) -> None:
        """Refuse copied columns and, where rows outnumber columns, collinear ones."""
        check_copies(self.correlation, self.name)
        if self.rows > self.width:
            check_rank(self.correlation, self.rows, self.name)

    def name(self, variables: Iterable[int]) -> str:
        """Name `variables` in a message, as the user knows them."""
        return columns(self.labels[k] for k in sorted(self.order[list(variables)]))


def make_table(data: Any, *, temporal: bool = False, canonical: bool = True) -> Table:
    """Read and check `data`. Unless `canonical`, its variables keep the user's order."""
    if temporal:
        (values, labels), lengths = read_realisations(data)
    else:
        values, labels = read(data, temporal=False)
        lengths = (len(values),)
    check_shape(values, 1 if temporal else 2, _FEWEST_ROWS)
    values = values.view()
    values.flags.writeable = False
    moments = moments_of(values)
    check_columns(values, labels, moments)
    order = canonical_order(values, moments) if canonical else np.arange(len(labels))
    return Table(values, labels, moments, order, lengths)
