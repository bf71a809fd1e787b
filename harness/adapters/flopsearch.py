"""flopsearch, whose FLOP is the fastest search over orders that we know of."""

import flopsearch
import numpy as np


def boss(data: np.ndarray, lambda_value: float = 2.0, restarts: int = 0) -> np.ndarray:
    return flopsearch.flop(data, lambda_value, restarts=restarts)
