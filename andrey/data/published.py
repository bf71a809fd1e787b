"""Published data sets that ship with the library. Each folder's SOURCE.md gives its credit."""

from pathlib import Path

import numpy as np

from andrey.data.dataset import Dataset, check_choice, streams
from andrey.graph import Graph

# A wheel carries the data sets beside this file; a checkout has them at its root.
_BUNDLED = Path(__file__).parent / "bundled"
FOLDER = _BUNDLED if _BUNDLED.is_dir() else Path(__file__).parents[2] / "datasets"

_SACHS_NAMES = ("raf", "mek", "plc", "pip2", "pip3", "erk", "akt", "pka", "pkc", "p38", "jnk")
_SACHS_OBSERVATIONAL_ROWS = 853


def load_dataset(name: str, *, shuffle: bool = True, seed: int = 0) -> Dataset:
    """Load a published data set and its accepted graph, offline.

    Parameters
    ----------
    name : {"sachs"}
        "sachs" is the 853 observational cells of Sachs et al. (2005), with 11 proteins and
        phospholipids, and the 17-edge consensus network.
    shuffle : bool
        Whether to shuffle the columns, along with the truth.
    seed : int

    Returns
    -------
    Dataset
        `.data` is a polars frame.

    Examples
    --------
    >>> load_dataset("sachs").data.shape
    (853, 11)
    """
    import polars as pl

    check_choice("name", name, ("sachs",))
    data = pl.read_csv(
        FOLDER / "sachs" / "cyto_full_data.csv", new_columns=_SACHS_NAMES, glob=False
    ).head(_SACHS_OBSERVATIONAL_ROWS)
    edges = pl.read_csv(FOLDER / "sachs" / "edges.csv", glob=False).rows()
    order = streams(seed, 1)[0].permutation(data.width) if shuffle else np.arange(data.width)
    data = data[:, order.tolist()]
    return Dataset(data, Graph.from_edges("dag", data.columns, [(*pair, "->") for pair in edges]))
