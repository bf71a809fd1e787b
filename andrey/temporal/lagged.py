"""Series at several lags, as one set of variables: series i at lag k is `k * series + i`."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from andrey import runtime
from andrey.compiled.team import blas_threads
from andrey.errors import listing
from andrey.table import Table
from andrey.table.correlation import check_copies

_FEWEST_STEPS = 4
# A lagged series with less than this share of the whole series' variance is constant.
_CONSTANT = 1e-12


@dataclass(frozen=True)
class Lagged:
    table: Table
    correlation: np.ndarray
    rows: int  # the steps that have every lag within their own realisation

    def name_dependent(self, variables: Iterable[int]) -> str:
        """Name variables that determine one another, unless they are all one series."""
        variables = list(variables)
        if len(series := {variable % self.table.width for variable in variables}) == 1:
            raise ValueError(
                f"data: {self.table.name(series)} is determined by its own past, as a trend or a "
                "cycle is. Drop it, after regressing it out of the other series."
            )
        return _name(self.table, variables)


def lagged(table: Table, longest: int) -> Lagged:
    """The correlations of the series at lags 0 to `longest`. No lag crosses two realisations."""
    rows = sum(max(length - longest, 0) for length in table.lengths)
    if rows < _FEWEST_STEPS:
        raise ValueError(
            f"data has too few rows for this tau_max: each realisation loses its first {longest} "
            f"to the lags, which leaves {rows}. Lower tau_max or give longer series."
        )
    variables = (longest + 1) * table.width
    runtime.require_memory(
        24 * variables**2,
        f"data: {table.width:,} series at {longest + 1:,} lags",
        "Lower tau_max or select fewer series.",
    )
    parts = np.split(table.standardized(), np.cumsum(table.lengths)[:-1])
    with blas_threads(rows * table.width * variables):
        products, sums = _products([part for part in parts if len(part) > longest], longest)
    products -= np.outer(sums, sums / rows)
    if len(constant := np.flatnonzero(products.diagonal() < _CONSTANT * rows)):
        raise ValueError(
            f"data: {_name(table, constant[:1])} is constant over the steps that the lags leave. "
            "Drop that column."
        )
    scale = products.diagonal() ** -0.5
    products *= scale
    products *= scale[:, None]
    past = Lagged(table, products, rows)
    check_copies(products, past.name_dependent)
    return past


def _products(parts: list[np.ndarray], longest: int) -> tuple[np.ndarray, np.ndarray]:
    """The sums of products, and the sums, of the lagged variables.

    Only the products with lag 0 need a pass over the rows. Moving both lags one step back adds the
    product of one earlier step in each realisation and drops that of its last.
    """
    width = parts[0].shape[1]
    size = (longest + 1) * width
    products, sums = np.zeros((size, size)), np.zeros((longest + 1, width))
    for part in parts:
        sums[0] += part[longest:].sum(axis=0)
        for lag in range(longest + 1):
            before = part[longest - lag : len(part) - lag]
            products[:width, lag * width : (lag + 1) * width] += part[longest:].T @ before
    gained = np.array([part[:longest][::-1].ravel() for part in parts])
    dropped = np.array([part[-longest:][::-1].ravel() for part in parts])
    change = np.concatenate((gained, -dropped)).T @ np.concatenate((gained, dropped))
    products[width:, :width] = products[:width, width:].T
    for top in range(0, size - width, width):
        above = products[top : top + width, :-width]
        products[top + width : top + 2 * width, width:] = above + change[top : top + width]
    sums[1:] = (gained - dropped).sum(axis=0).reshape(longest, width)
    return products, np.cumsum(sums, axis=0).ravel()


def _name(table: Table, variables: Iterable[int]) -> str:
    pairs = sorted(divmod(int(variable), table.width) for variable in variables)
    return listing(f"{table.name([series])} at lag {lag}" for lag, series in pairs)
