"""The canonical order of the columns, which makes every method permutation invariant.

The order comes from statistics that ignore row order, units, names and positions. Sorting by one
of them would leak the causal order (under uniform noise, causes have the lower kurtosis), so the
key is a few of its middle digits, which say nothing about its size.
"""

import math

import numpy as np

from andrey.table.moments import Moments, standardize

# Statistics this close are equal. An offset of a million standard deviations moves them by 1e-10.
_TIE = 1e-8
# Irrational, so that a round statistic does not land where the fractional part jumps.
_SCRAMBLE = 10_000 * math.e
_GOLDEN = (math.sqrt(5) - 1) / 2


def canonical_order(values: np.ndarray, moments: Moments) -> np.ndarray:
    """The positions of the columns, in canonical order.

    Columns that nothing tells apart, as when swapping two leaves the same set of rows, keep the
    order that they came in.
    """
    width = values.shape[1]
    kurtosis = np.log(moments.kurtosis)
    ranked = np.sort(kurtosis)
    if (ranked[1:] - ranked[:-1] > _TIE).all():
        return np.argsort(_scrambled(kurtosis))
    group, key = _split(np.zeros(width, np.int64), np.zeros(width), kurtosis)
    group, key = _split(group, key, moments.skewness)
    if group.max() + 1 < width:
        standardized = standardize(values, moments, np.arange(width))
        before = -1
        while before < group.max() < width - 1:
            before = group.max()
            group, key = _split(group, key, _cross_moment(standardized, group))
    return np.lexsort((group, key))


def _scrambled(statistic: np.ndarray) -> np.ndarray:
    return (statistic * _SCRAMBLE + _GOLDEN) % 1.0


def _split(
    group: np.ndarray, key: np.ndarray, statistic: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Split each group of tied columns by `statistic`, and give the parts keys of their own."""
    order = np.lexsort((statistic, group))
    starts = (np.diff(group[order]) != 0) | (np.diff(statistic[order]) > _TIE)
    finer = np.empty_like(group)
    finer[order] = np.concatenate(([0], np.cumsum(starts)))
    size = np.bincount(finer)
    shared = (np.bincount(finer, statistic) / size)[finer]
    # A column that stood alone keeps its key, whatever ties there are among the others.
    moved = (size[finer] < np.bincount(group)[group]) | (group.max() == 0)
    return finer, np.where(moved, (key + _scrambled(shared)) % 1.0, key)


def _cross_moment(standardized: np.ndarray, group: np.ndarray) -> np.ndarray:
    """How each column moves with the rest: a statistic that differs between x, y and y, x."""
    weight = (1.0 + group * _GOLDEN % 1.0) / math.sqrt(len(group))
    squares = standardized**2
    linear, quadratic = standardized @ weight, squares @ weight**3
    mixed = np.sin(linear + np.sqrt(quadratic + 1.0)) @ standardized + np.cos(linear) @ squares
    return mixed / len(standardized)
