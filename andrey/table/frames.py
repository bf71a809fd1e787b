"""Read pandas, polars and Arrow tables, judging each column by its own type."""

from typing import Any

import narwhals as nw
import numpy as np

from andrey.errors import columns
from andrey.table.read import categorical, not_a_number, numbers_from_objects
from andrey.table.timeline import check_timeline


def read_frame(data: Any, *, temporal: bool) -> tuple[np.ndarray, list[Any]] | None:
    """The values and column names of a data frame, or None if `data` is not one."""
    try:
        frame = nw.from_native(data, pass_through=True)
    except nw.exceptions.DuplicateError as error:
        raise ValueError(f"data has a column name twice. Rename one of them. {error}") from error
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, nw.DataFrame):
        return None
    schema = dict(frame.schema)
    if temporal:
        frame = _without_time(frame, schema)
    converted = {
        name: _as_numbers(frame.get_column(name), name)
        for name in frame.columns
        if not schema[name].is_numeric() or schema[name] == nw.Decimal
    }
    if not frame.columns:
        return np.empty((len(frame), 0)), []
    if not converted and (values := frame.to_numpy()).dtype.kind in "fiu":
        return values, frame.columns
    parts = [
        converted[name] if name in converted else _as_numbers(frame.get_column(name), name)
        for name in frame.columns
    ]
    return np.column_stack(parts), frame.columns


def _as_numbers(column: nw.Series, name: Any) -> np.ndarray:
    kind = column.dtype
    if kind in (nw.Boolean, nw.Categorical, nw.Enum):
        raise categorical(name)
    if kind.is_temporal():
        raise ValueError(f"data: {columns([name])} holds dates or times. Drop it.")
    if kind == nw.String:
        raise not_a_number(name, _cells(column))
    if (values := column.to_numpy()).dtype.kind in "fiu":
        return values
    return numbers_from_objects(name, _cells(column))


def _cells(column: nw.Series) -> list[Any]:
    absent = column.is_null().to_list()
    return [None if gone else cell for cell, gone in zip(column.to_list(), absent, strict=True)]


def _without_time(frame: nw.DataFrame, schema: dict[str, Any]) -> nw.DataFrame:
    """Check the rows against the frame's time index or its one date column, and drop the column."""
    dated = [name for name, kind in schema.items() if kind in (nw.Date, nw.Datetime)]
    if len(dated) == 1:
        times = frame.get_column(dated[0])
        if getattr(times.dtype, "time_zone", None):
            times = times.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
        check_timeline(times.to_numpy(), columns(dated))
        return frame.drop(dated)
    index: Any = nw.maybe_get_index(frame)
    if hasattr(index, "to_timestamp"):
        index = index.to_timestamp()
    if getattr(index, "tz", None):
        index = index.tz_convert(None)
    if index is not None and index.dtype.kind in "Mm":
        check_timeline(index.to_numpy(), "the time index")
    return frame
