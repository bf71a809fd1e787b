"""Subsets of a given size, in lexicographic order, so that neighbours share a long prefix."""

import numpy as np

from andrey.compiled.jit import inlined


@inlined
def first_subset(chosen: np.ndarray) -> None:
    for place in range(len(chosen)):
        chosen[place] = place


@inlined
def next_subset(chosen: np.ndarray, count: int) -> bool:
    """Step `chosen`, a rising subset of range(count), to the next. False after the last."""
    place = len(chosen) - 1
    while place >= 0 and chosen[place] == count - len(chosen) + place:
        place -= 1
    if place < 0:
        return False
    chosen[place] += 1
    for later in range(place + 1, len(chosen)):
        chosen[later] = chosen[later - 1] + 1
    return True


@inlined
def holds(members: np.ndarray, value: int) -> bool:
    for member in members:  # noqa: SIM110  Compiled code has no generators.
        if member == value:
            return True
    return False


@inlined
def subset_count(count: int, size: int) -> float:
    """The binomial coefficient, as a float so that it cannot overflow."""
    subsets = 1.0
    for place in range(size):
        subsets *= (count - place) / (place + 1)
    return subsets
