"""causal-learn."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
from causallearn.search.ConstraintBased import PC
from causallearn.search.PermutationBased import BOSS, GRaSP
from causallearn.search.ScoreBased import GES, ExactSearch


def pc(data: np.ndarray, **settings: Any) -> Callable[[], dict[str, Any]]:
    if "max_depth" in settings:
        settings["max_k"] = settings.pop("max_depth")
    result = PC.pc(data, stable=True, show_progress=False, **settings)
    return lambda: _graph(result.G)


def ges(
    data: np.ndarray,
    lambda_value: float = 1.0,
    max_parents: int | None = None,
    score_func: str = "local_score_BIC",
    categorical: Any = None,
) -> Callable[[], dict[str, Any]]:
    # Its BIC is half of ours, so the same penalty has half the weight.
    if score_func not in ("local_score_BIC", "local_score_BDeu"):
        raise NotImplementedError(f"it has no {score_func}")
    result = GES.ges(data, score_func, lambda_value=lambda_value / 2, maxP=max_parents)
    return lambda: _graph(result["G"])


def boss(
    data: np.ndarray, lambda_value: float = 4.0, restarts: int = 0
) -> Callable[[], dict[str, Any]]:
    random.seed(0)
    result = BOSS.boss(data, parameters={"lambda_value": lambda_value / 2}, verbose=False)
    return lambda: _graph(result)


def grasp(
    data: np.ndarray, lambda_value: float = 4.0, restarts: int = 0
) -> Callable[[], dict[str, Any]]:
    random.seed(0)
    result = GRaSP.grasp(data, parameters={"lambda_value": lambda_value / 2}, verbose=False)
    return lambda: _graph(result)


def exact_search(data: np.ndarray, lambda_value: float = 1.0) -> np.ndarray:
    if lambda_value != 1:
        raise NotImplementedError("its exact search takes no penalty")
    return ExactSearch.bic_exact_search(data - data.mean(axis=0))[0]  # It fits no intercept.


def _graph(graph: Any) -> dict[str, Any]:
    """Its [i, j] is the mark at i, as ours is, with -1 a tail, 1 an arrowhead and 2 a circle."""
    return {"marks": np.array([1, 0, 2, 3])[graph.graph + 1]}
