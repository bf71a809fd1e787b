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
from andrey.table.kinds import Categories, Kinds, find_categories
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

    values: np.ndarray  # read-only, with the user's column order, like the next three
    labels: tuple[Label, ...]
    moments: Moments
    categories: Categories
    order: np.ndarray  # the user's position of each variable
    lengths: tuple[int, ...]  # the rows of each realisation, for a time series

    @property
    def rows(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        return len(self.order)

    @cached_property
    def levels(self) -> np.ndarray:
        """Each variable's number of categories, or 0 if it is continuous."""
        return self.categories.levels[self.order]

    @cached_property
    def continuous(self) -> np.ndarray:
        """The continuous variables."""
        return (self.levels == 0).nonzero()[0]

    def codes(self) -> np.ndarray:
        """`[variable, row]`: the category, for the variables that have them."""
        codes = self.categories.codes
        return codes[self.order] if len(codes) else codes

    @property
    def spread(self) -> np.ndarray:
        """Each variable's standard deviation, in the user's units."""
        return self.moments.spread[self.order]

    def standardized(self) -> np.ndarray:
        """A new rows-by-variables array, each variable with mean 0 and variance 1."""
        return standardize(self.values, self.moments, self.order)

    @cached_property
    def correlation(self) -> np.ndarray:
        """The correlation matrix of the continuous variables."""
        runtime.require_memory(
            _BYTES_A_PAIR * self.width**2,
            f"data: a table of {self.width:,} columns",
            "Select fewer columns, and check that the variables are in columns, not rows.",
        )
        return correlation_of(self.values, self.moments, self.order[self.continuous])

    def check_dependencies(self) -> None:
        """Refuse copied columns and, where rows outnumber columns, collinear ones."""

        def name(among_continuous: Iterable[int]) -> str:
            return self.name(self.continuous[list(among_continuous)])

        if len(self.continuous):
            check_copies(self.correlation, name)
            if self.rows > len(self.continuous):
                check_rank(self.correlation, self.rows, name)

    def require_rows(self, fewest: int, method: str) -> None:
        if self.rows < fewest:
            raise ValueError(
                f"data has too few rows: {method} needs at least {fewest} for {self.width} "
                f"columns, not {self.rows}. Add rows or select fewer columns."
            )

    def name(self, variables: Iterable[int]) -> str:
        """Name `variables` in a message, as the user knows them."""
        return columns(self.labels[k] for k in sorted(self.order[list(variables)]))


def make_table(
    data: Any, *, temporal: bool = False, canonical: bool = True, kinds: Kinds | None = None
) -> Table:
    """Read and check `data`. Unless `canonical`, its variables keep the user's order."""
    kinds = kinds or Kinds()
    if temporal:
        found, lengths = read_realisations(data)
    else:
        found = read(data, temporal=False, declared=kinds.categorical or ())
        lengths = (len(found.values),)
    values, labels = found.values.view(), found.labels
    check_shape(values, 1 if temporal else 2, _FEWEST_ROWS)
    values.flags.writeable = False
    moments = moments_of(values)
    check_columns(values, labels, moments)
    categories = find_categories(found, moments, kinds)
    order = canonical_order(values, moments, categories) if canonical else np.arange(len(labels))
    return Table(values, labels, moments, categories, order, lengths)
