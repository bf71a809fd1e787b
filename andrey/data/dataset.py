"""A table with its true graph, and what every simulator shares."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from andrey.graph import Structure

Shape = int | tuple[int, ...]

# Each has mean 0 and variance 1.
NOISES: dict[str, Callable[["np.random.Generator", Shape], np.ndarray]] = {
    "gaussian": lambda rng, shape: rng.standard_normal(shape),
    "uniform": lambda rng, shape: rng.uniform(-(3**0.5), 3**0.5, shape),
    "laplace": lambda rng, shape: rng.laplace(0.0, 0.5**0.5, shape),
    "exponential": lambda rng, shape: rng.standard_exponential(shape) - 1.0,
    "gumbel": lambda rng, shape: (rng.gumbel(size=shape) - np.euler_gamma) * 6**0.5 / np.pi,
}


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table and the graph behind it.

    Attributes
    ----------
    data : ndarray or polars.DataFrame
    graph : Graph or TemporalGraph
        The truth, over the columns of `data`.
    full_graph : Graph or None
        Where there are hidden variables: the DAG over the columns and, after them, the hidden.
    """

    data: Any
    graph: Structure
    full_graph: Structure | None = None


def streams(seed: int | None, count: int) -> list["np.random.Generator"]:
    """Independent generators, so that the graph does not change with the rows or the noise."""
    if seed is not None:
        check_count("seed", seed, 0)
    return np.random.default_rng(seed).spawn(count)


def signed_weights(
    rng: "np.random.Generator", count: int, weights: tuple[float, float]
) -> np.ndarray:
    """Weights of either sign, whose sizes are uniform over the range `weights`."""
    if np.shape(weights) != (2,) or not 0 < weights[0] <= weights[1] < np.inf:
        raise ValueError(f"weights must be (low, high) with 0 < low <= high, not {weights!r}.")
    return rng.uniform(weights[0], weights[1], count) * rng.choice([-1.0, 1.0], count)


def check_count(name: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {list(choices)}, not {value!r}.")
