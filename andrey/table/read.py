"""Turn what the user passes into a float array with column labels, or say why it cannot be."""

import sys
from collections import Counter
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from andrey.errors import columns
from andrey.graph import Label


class Columns(NamedTuple):
    values: np.ndarray  # C-contiguous float64; missing values are NaN
    labels: tuple[Label, ...]


def read(data: Any, *, temporal: bool) -> Columns:
    """Read one array or data frame."""
    if isinstance(data, str | PathLike):
        raise ValueError(
            "data must be an array or a data frame, not a path. "
            "Read the file first, for example with polars.read_csv."
        )
    if isinstance(data, np.ndarray | list | tuple):
        return _read_array(data)
    from andrey.table.frames import read_frame

    if (frame := read_frame(data, temporal=temporal)) is not None:
        values, labels = frame
        return Columns(np.require(values, np.float64, ["C", "A"]), _distinct(labels))
    return _read_array(data)


def read_realisations(data: Any) -> tuple[Columns, tuple[int, ...]]:
    """Read a time series, or a list of them. Returns them stacked, and the length of each."""
    several = isinstance(data, list | tuple) and data and len(getattr(data[0], "shape", ())) == 2
    parts = [read(part, temporal=True) for part in (data if several else [data])]
    labels = parts[0].labels
    lengths = tuple(len(part.values) for part in parts)
    if len(parts) == 1:
        return parts[0], lengths
    aligned = []
    for index, part in enumerate(parts):
        if odd := sorted(set(labels) ^ set(part.labels), key=str):
            raise ValueError(
                f"data[0] and data[{index}] differ in {columns(odd)}. "
                "Give every realisation the same columns."
            )
        position = {label: k for k, label in enumerate(part.labels)}
        aligned.append(part.values[:, [position[label] for label in labels]])
    return Columns(np.ascontiguousarray(np.concatenate(aligned)), labels), lengths


def not_a_number(label: Label, cells: list[Any]) -> ValueError:
    """The error for a column that holds text or other objects."""
    present = [(row, cell) for row, cell in enumerate(cells) if cell is not None and cell == cell]
    odd = [(row, cell) for row, cell in present if not _parses(cell)]
    if not present:
        problem = "is empty. Drop it."
    elif not odd:
        problem = "holds numbers stored as text. Convert it to a numeric type."
    elif len(odd) <= len(present) / 2:
        row, cell = odd[0]
        problem = (
            f"is mostly numbers, but row {row} holds {cell!r}. "
            "Correct such cells and convert the column to a numeric type."
        )
    elif len({str(cell) for _, cell in present}) > len(present) / 2:
        problem = f"looks like an ID, a date or free text (such as {odd[0][1]!r}). Drop it."
    else:
        return categorical(label)
    return ValueError(f"data: {columns([label])} {problem}")


def categorical(label: Label) -> ValueError:
    """The error for a column of categories."""
    return ValueError(
        f"data: {columns([label])} is categorical, and this method takes numeric columns only. "
        "Drop it, or code it as numbers if its categories are two or are ordered."
    )


def numbers_from_objects(label: Label, cells: list[Any]) -> np.ndarray:
    """A column of Python objects as floats, provided that every one is a number or missing."""
    if any(isinstance(cell, bool | np.bool_) for cell in cells):
        raise categorical(label)
    absent = getattr(sys.modules.get("pandas"), "NA", None)
    cells = [None if cell is absent else cell for cell in cells]
    if any(cell is not None and (isinstance(cell, str) or not _parses(cell)) for cell in cells):
        raise not_a_number(label, cells)
    return np.array(cells, dtype=np.float64)


def _read_array(data: Any) -> Columns:
    if isinstance(data, list | tuple) and data and len(getattr(data[0], "shape", ())) == 2:
        raise ValueError("data is a list of tables, which only time-series methods take. Pass one.")
    try:
        array = np.asanyarray(data)
    except ValueError as error:
        raise ValueError("data: its rows differ in length. Give each the same columns.") from error
    if array.ndim != 2:
        raise ValueError(
            "data must be a 2-D array or a pandas, polars or Arrow table, with a row for each "
            f"observation and a column for each variable, not {type(data).__name__} "
            f"of shape {array.shape}."
        )
    labels = tuple(range(array.shape[1]))
    if array.dtype.kind in "OUSb" and labels:
        array = np.column_stack([numbers_from_objects(k, array[:, k].tolist()) for k in labels])
    elif array.dtype.kind not in "fiu":
        raise ValueError(f"data must hold real numbers, not {array.dtype}. Convert it first.")
    if type(array) is not np.ndarray and np.ma.isMaskedArray(array):
        array = np.ma.filled(array.astype(np.float64), np.nan)
    return Columns(np.require(array, np.float64, ["C", "A", "E"]), labels)


def _parses(cell: Any) -> bool:
    try:
        float(cell)
    except (TypeError, ValueError):
        return False
    return True


def _distinct(names: list[Any]) -> tuple[Label, ...]:
    labels = [int(name) if isinstance(name, int | np.integer) else str(name) for name in names]
    if len(set(labels)) < len(labels):
        repeated = [label for label, count in Counter(labels).items() if count > 1]
        raise ValueError(f"data has the name of {columns(repeated)} twice. Rename one of them.")
    return tuple(labels)
