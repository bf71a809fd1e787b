"""gies."""

import numpy as np
from gies import fit_bic


def gies(
    data: np.ndarray, interventions: np.ndarray | None = None, lambda_value: float = 1.0
) -> np.ndarray:
    if lambda_value != 1:
        raise NotImplementedError("it takes no penalty")
    mask = np.zeros(data.shape, np.bool_) if interventions is None else interventions
    targets, experiment = np.unique(mask, axis=0, return_inverse=True)
    tables = [data[experiment.ravel() == k] for k in range(len(targets))]
    return fit_bic(tables, [np.flatnonzero(row).tolist() for row in targets])[0]
