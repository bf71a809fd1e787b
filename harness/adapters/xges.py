"""xges."""

from collections.abc import Callable

import numpy as np
from xges import XGES


def xges(
    data: np.ndarray, lambda_value: float = 2.0, extended_search: bool = True
) -> Callable[[], np.ndarray]:
    found = XGES(alpha=lambda_value).fit(data, extended_search=extended_search, verbose=0)
    return found.to_adjacency_matrix
