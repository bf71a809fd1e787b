"""tigramite."""

from collections.abc import Callable
from typing import Any

import numpy as np
from tigramite.data_processing import DataFrame
from tigramite.independence_tests.parcorr import ParCorr
from tigramite.pcmci import PCMCI


def pcmci(data: np.ndarray, **settings: Any) -> Callable[[], np.ndarray]:
    # It would also test links within a step, which PCMCI cannot orient.
    result = PCMCI(DataFrame(data), ParCorr()).run_pcmci(tau_min=1, **settings)
    return lambda: np.moveaxis(result["graph"] == "-->", 2, 0)  # It is [cause, effect, lag].
