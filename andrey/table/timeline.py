"""Check that the rows of a time series are consecutive steps, oldest first."""

import numpy as np

from andrey.table.cells import looks_like_date

# Months and daylight saving make regular steps differ by a tenth; a missed step doubles one.
_LONGEST_STEP = 1.5


def as_times(values: np.ndarray) -> np.ndarray | None:
    """`values` as NumPy times if they are times, date objects or ISO dates; otherwise None."""
    if values.dtype.kind in "Mm":
        return values
    if values.dtype.kind not in "OU" or not len(values) or not looks_like_date(values[0]):
        return None
    try:
        return values.astype("datetime64[us]")
    except (TypeError, ValueError):
        raise ValueError(
            f"data: the order of dates such as {values[0]!r} cannot be checked. "
            "Parse them into a date type first."
        ) from None


def check_timeline(times: np.ndarray, name: str) -> None:
    """Raise unless `times`, which messages call `name`, rises in even steps."""
    if np.isnat(times).any():
        row = np.isnat(times).argmax()
        raise ValueError(f"data: {name} is missing at row {row}. Fill it in or drop the row.")
    steps = np.diff(times).astype(np.int64)
    if not len(steps):
        return
    if steps.min() < 0:
        row = (steps < 0).argmax() + 1
        raise ValueError(
            f"data: {name} goes back in time at row {row} ({times[row]}). "
            "Sort the rows oldest first, or pass separate realisations as a list of tables."
        )
    if steps.min() == 0:
        row = steps.argmin() + 1
        raise ValueError(f"data: {name} repeats {times[row]} at row {row}. Keep one row a step.")
    gaps = steps > _LONGEST_STEP * np.median(steps)
    if gaps.any() and not _are_weekdays(times):
        row = gaps.argmax() + 1
        raise ValueError(
            f"data: {name} has a gap before row {row} ({times[row - 1]} to {times[row]}). "
            "Pass the unbroken stretches as a list of tables, or remove the times "
            "if consecutive rows are consecutive steps."
        )


def _are_weekdays(times: np.ndarray) -> bool:
    if times.dtype.kind != "M":
        return False
    days = times.astype("datetime64[D]")
    return bool(np.is_busday(days).all() and (np.busday_count(days[:-1], days[1:]) == 1).all())
