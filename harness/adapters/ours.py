"""Our own library, at any snapshot."""

from collections.abc import Callable
from typing import Any

import andrey


def __getattr__(method: str) -> Callable[..., Any]:
    function = getattr(andrey, method)

    def fit(data: Any, **settings: Any) -> Callable[[], dict[str, Any]]:
        result = function(data, **settings)
        return lambda: _graph(result)

    return fit


def _graph(result: Any) -> dict[str, Any]:
    structure = result.structure
    graph = {"marks": structure.marks if structure.kind == "temporal" else structure.adjacency}
    if "causal_order" in result.metadata:
        graph["order"] = result.metadata["causal_order"]
    return graph
