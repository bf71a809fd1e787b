"""Samples from random stable structural vector autoregressions."""

import numpy as np

from andrey import runtime
from andrey.compiled.jit import entry
from andrey.data.dataset import (
    NOISES,
    Dataset,
    check_choice,
    check_count,
    signed_weights,
    streams,
    with_missing,
)
from andrey.data.graphs import random_dag
from andrey.graph import TAIL, Graph, TemporalGraph

# The largest root that a model may have, and the steps after which its start has faded to 1e-11.
_SLOWEST_ROOT = 0.95
_BURN_IN = 500


def sample_series(
    *,
    d: int,
    n: int,
    tau_max: int = 1,
    density: float = 2.0,
    same_step_density: float = 0.0,
    autocorrelation: tuple[float, float] = (0.2, 0.7),
    weights: tuple[float, float] = (0.2, 0.5),
    noise: str = "gaussian",
    missing: float = 0.0,
    scale: str = "raw",
    shuffle: bool = True,
    seed: int | None = None,
) -> Dataset:
    """Draw a random stable structural VAR, and a stretch of its series.

    Parameters
    ----------
    d, n : int
        The series, and the time steps, oldest first.
    tau_max : int
        Each link between two series has a random lag from 1 to this.
    density : float
        The mean degree of the lagged links between series: there are `round(density * d / 2)`.
        They may form feedback loops.
    same_step_density : float
        The mean degree of the DAG of links within a step.
    autocorrelation : (float, float)
        The range of each series' weight on its own last value.
    weights : (float, float)
        The range of the other weights' sizes. Their signs are random. If the model's largest root
        exceeds 0.95, the lagged weights shrink until it is 0.95.
    noise : {"gaussian", "uniform", "laplace", "exponential", "gumbel"}
    missing : float
        The share of cells that are NaN, completely at random.
    scale : {"raw", "standardize"}
    shuffle : bool
        Whether to shuffle the columns, along with the truth.
    seed : int, optional

    Returns
    -------
    Dataset
        `.graph` is a `TemporalGraph` with weights in the table's units.

    Examples
    --------
    >>> sample = sample_series(d=4, n=300, tau_max=2, seed=0)
    >>> sample.data.shape, len(sample.graph.edges())
    ((300, 4), 8)
    """
    check_count("d", d, 1)
    check_count("n", n, 2)
    check_count("tau_max", tau_max, 1)
    check_choice("noise", noise, NOISES)
    check_choice("scale", scale, ("raw", "standardize"))
    if not 0 <= density < np.inf:
        raise ValueError(f"density is the mean degree, so it must be at least 0, not {density!r}.")
    if np.shape(autocorrelation) != (2,) or not -1 < autocorrelation[0] <= autocorrelation[1] < 1:
        raise ValueError(
            f"autocorrelation must be (low, high) between -1 and 1, not {autocorrelation!r}."
        )
    size = 24 * (d * (n + _BURN_IN) + (d * tau_max) ** 2)
    runtime.require_memory(size, f"d={d:,}, n={n:,} and tau_max={tau_max:,}", "Lower them.")
    model_rng, noise_rng, order_rng, design_rng = streams(seed, 4)

    matrices = np.zeros((tau_max + 1, d, d))
    causes, effects = random_dag("erdos_renyi", d, same_step_density, model_rng).T
    matrices[0, causes, effects] = signed_weights(model_rng, len(causes), weights)
    count = min(round(density * d / 2), d * (d - 1))
    offsets, causes = np.divmod(model_rng.choice(d * (d - 1), count, replace=False), d)
    lags = model_rng.integers(1, tau_max + 1, count)
    matrices[lags, causes, (causes + offsets + 1) % d] = signed_weights(model_rng, count, weights)
    matrices[1, range(d), range(d)] = model_rng.uniform(*autocorrelation, d)
    _stabilize(matrices)

    data = _run(matrices, NOISES[noise](noise_rng, (_BURN_IN + n, d)))[_BURN_IN:]
    if scale == "standardize":
        spread = data.std(axis=0)
        data = (data - data.mean(axis=0)) / spread
        matrices *= spread[:, None] / spread
    marks = (matrices != 0) * np.int8(TAIL)
    marks[0] = Graph.from_arrows(matrices[0]).adjacency
    order = order_rng.permutation(d) if shuffle else np.arange(d)
    truth = TemporalGraph(marks, weights=matrices, first_lag=0 if matrices[0].any() else 1)
    return Dataset(
        with_missing(data.take(order, axis=1), missing, design_rng), truth.permuted(order)
    )


def _stabilize(matrices: np.ndarray) -> None:
    """Scaling the weights at lag k by c ** k scales every root by c."""
    lags, width = len(matrices) - 1, matrices.shape[1]
    companion = np.eye(lags * width, k=width)
    companion[:, :width] = np.concatenate(matrices[1:]) @ np.linalg.inv(np.eye(width) - matrices[0])
    # Rounded up, so that the last digits of another machine's LAPACK change no sample.
    root = np.ceil(1000 * np.abs(np.linalg.eigvals(companion)).max() + 1e-6) / 1000
    if root > _SLOWEST_ROOT:
        matrices *= (_SLOWEST_ROOT / root) ** np.arange(lags + 1)[:, None, None]


def _run(matrices: np.ndarray, series: np.ndarray) -> np.ndarray:
    """Turn noise into the series, step by step. Same-step causes come before their effects."""
    lags, causes, effects = np.nonzero(matrices)
    order = np.argsort(effects, kind="stable")
    lags, causes, effects = lags[order], causes[order], effects[order]
    _recur(series, lags, causes, effects, matrices[lags, causes, effects])
    return series


@entry
def _recur(
    series: np.ndarray,
    lags: np.ndarray,
    causes: np.ndarray,
    effects: np.ndarray,
    weights: np.ndarray,
) -> None:
    for step in range(len(series)):
        for link in range(len(lags)):
            if lags[link] <= step:
                series[step, effects[link]] += (
                    weights[link] * series[step - lags[link], causes[link]]
                )
