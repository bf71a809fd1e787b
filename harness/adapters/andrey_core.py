"""andrey-core, which imports as `andrey` and names its methods and settings as we do."""

from collections.abc import Callable
from typing import Any

import numpy as np

import andrey


def __getattr__(method: str) -> Callable[..., Any]:
    function = getattr(andrey, method)

    def fit(data: np.ndarray, **settings: Any) -> Callable[[], dict[str, Any]]:
        if "score_func" in settings and "gauss" not in settings["score_func"]:
            settings.pop("categorical", None)  # It takes that list with a mixed score only.
        if method == "exact_search" and settings.pop("lambda_value", 1) != 1:
            raise NotImplementedError("its exact search takes no penalty")
        if method in ("boss", "grasp"):
            settings.pop("restarts", None)  # It makes none.
            settings.setdefault("seed", 0)
        if method == "ges" and "lambda_value" in settings:
            # By default it caps the parents at half the variables, which the others do not.
            settings.setdefault("max_parents", data.shape[1] - 1)
        result = function(data, **settings)
        return lambda: _graph(result, data.shape[1])

    return fit


def _graph(result: Any, width: int) -> dict[str, Any]:
    structure = result.structure
    if not hasattr(structure, "lags"):
        order = {} if result.ordering is None else {"order": result.ordering}
        return {"marks": structure.adjacency, **order}
    matrix = np.zeros((max(structure.lags) + 1, width, width))
    for lag in structure.lags:
        for cause, effect, _ in structure.lag(lag).oriented_edges():
            matrix[lag, cause, effect] = 1
    return {"matrix": matrix}
