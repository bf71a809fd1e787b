"""For each variable, the moments of the rows in which no experiment set it."""

from typing import NamedTuple

import numpy as np

from andrey import runtime
from andrey.graph.rules import patterns_of
from andrey.table import Table

_FEWEST_ROWS = 4
_CONSTANT = 1e-12


class Experiments(NamedTuple):
    pattern: np.ndarray  # by variable; two that are set in exactly the same rows share one
    correlations: np.ndarray  # by pattern
    rows: np.ndarray  # by variable, as is the standard deviation
    spread: np.ndarray


def observational(table: Table) -> Experiments:
    rows = np.full(table.width, float(table.rows))
    return Experiments(np.zeros(table.width, np.int64), table.correlation[None], rows, table.spread)


def experiments(table: Table, mask: np.ndarray) -> Experiments:
    """`mask` is rows by variables, and true where an experiment set the value."""
    pattern = patterns_of(mask)
    patterns = int(pattern.max()) + 1
    runtime.require_memory(
        8 * patterns * table.width**2,
        f"interventions: a correlation matrix for each of {patterns:,} patterns",
        "Select fewer columns or experiments.",
    )
    standardized, rows = table.standardized(), table.rows - mask.sum(axis=0)
    correlations, spread = np.empty((patterns, *table.correlation.shape)), table.spread
    for k, correlation in enumerate(correlations):
        own = np.flatnonzero(pattern == k)
        left_out, count = standardized[mask[:, own[0]]], rows[own[0]]
        mean = -left_out.sum(axis=0) / max(count, 1)
        products = table.rows * table.correlation - left_out.T @ left_out
        covariance = products / max(count, 1) - np.outer(mean, mean)
        varies = covariance.diagonal() > _CONSTANT
        if count < _FEWEST_ROWS or not varies[own].all():
            raise ValueError(
                f"interventions: {table.name(own)} must vary over at least {_FEWEST_ROWS} rows in "
                "which it was not set. Add such rows, or drop it."
            )
        # A variable that experiments hold constant in these rows explains nothing in them.
        scale = varies / np.sqrt(np.maximum(covariance.diagonal(), _CONSTANT))
        correlation[:] = covariance * scale * scale[:, None]
        np.fill_diagonal(correlation, 1.0)
        spread[own] /= scale[own]
    return Experiments(pattern, correlations, rows.astype(np.float64), spread)
