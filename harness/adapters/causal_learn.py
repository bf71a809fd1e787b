"""causal-learn."""

from collections.abc import Callable
from typing import Any

import numpy as np
from causallearn.search.ConstraintBased import PC
from causallearn.search.ScoreBased import GES


def pc(data: np.ndarray, **settings: Any) -> Callable[[], dict[str, Any]]:
    if "max_depth" in settings:
        settings["max_k"] = settings.pop("max_depth")
    result = PC.pc(data, stable=True, show_progress=False, **settings)
    return lambda: _graph(result.G)


def ges(
    data: np.ndarray, lambda_value: float = 1.0, max_parents: int | None = None
) -> Callable[[], dict[str, Any]]:
    # Its BIC is half of ours, so the same penalty has half the weight.
    result = GES.ges(data, lambda_value=lambda_value / 2, maxP=max_parents)
    return lambda: _graph(result["G"])


def _graph(graph: Any) -> dict[str, Any]:
    """Its [i, j] is the mark at i, as ours is, with -1 a tail, 1 an arrowhead and 2 a circle."""
    return {"marks": np.array([1, 0, 2, 3])[graph.graph + 1]}
