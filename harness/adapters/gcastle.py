"""gCastle's linear NOTEARS.

gCastle imports PyTorch for its other methods, and this one uses only NumPy and SciPy. To spare a
download of several GB, its module is loaded without the others, and with an empty `torch`.
"""

import importlib.util
import logging
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np


def _load() -> Any:
    spec: Any = importlib.util.find_spec("castle")
    path = Path(spec.origin).parents[1]
    unused: Any = SimpleNamespace(Tensor=type("Tensor", (), {}), nn=SimpleNamespace(Module=object))
    sys.modules["torch"] = unused
    names = ["castle", "algorithms", "gradient", "notears"]
    for depth in range(1, len(names) + 1):
        package = sys.modules[".".join(names[:depth])] = ModuleType(names[depth - 1])
        package.__path__ = [str(path.joinpath(*names[:depth]))]
    logging.disable(logging.INFO)
    return importlib.import_module(".".join([*names, "linear"])).Notears


_NOTEARS = _load()


def notears(
    data: np.ndarray, l1: float = 0.1, threshold: float = 0.3, standardize: bool = False
) -> np.ndarray:
    model = _NOTEARS(lambda1=l1, w_threshold=threshold)
    model.learn(data / data.std(axis=0) if standardize else data)
    return np.asarray(model.causal_matrix)
