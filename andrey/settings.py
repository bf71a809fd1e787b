"""The vocabulary of settings. A word means one thing, is checked one way and has one default rule.

A method takes a setting by naming it as a keyword parameter.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from andrey import defaults
from andrey.errors import listing
from andrey.independence import TESTS
from andrey.scores import SCORES
from andrey.table import Table

# The default of a setting that follows the data. The method receives the resolved value.
FROM_DATA: Any = None


@dataclass(frozen=True)
class Setting:
    expected: str  # completes "alpha must be ..."
    accepts: Callable[[Any], bool]
    # The value when the user gives none, from the table and the settings before this one.
    default: Callable[[Table, Mapping[str, Any]], Any] | None = None


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _level(default: Callable[[Table, Mapping[str, Any]], float]) -> Setting:
    return Setting("a number above 0 and below 1", lambda v: _is_number(v) and 0 < v < 1, default)


def _count(least: int) -> Setting:
    return Setting(
        f"a whole number of at least {least}",
        lambda v: _is_number(v) and isinstance(v, Integral) and int(v) >= least,
    )


def _choice(*names: str) -> Setting:
    return Setting(
        f"one of {listing(map(repr, names), most=len(names))}",
        lambda v: isinstance(v, str) and v in names,
    )


def _named_or_own(names: Mapping[str, Any], usual: str, own: str) -> Setting:
    named = _choice(*names)
    return Setting(
        f"{named.expected}, or a function {own}",
        lambda v: callable(v) or named.accepts(v),
        lambda table, _: usual,
    )


SETTINGS = {
    "alpha": _level(lambda table, _: defaults.alpha(table.width)),
    "alpha_level": _level(lambda table, given: defaults.alpha_level(table.width, given["tau_max"])),
    "pc_alpha": _level(lambda table, given: defaults.pc_alpha(table.width, given["tau_max"])),
    "indep_test": _named_or_own(TESTS, "fisherz", "(data, x, y, conditions) -> p-value"),
    "score_func": _named_or_own(SCORES, "local_score_BIC", "(data, child, parents) -> score"),
    "lambda_value": Setting(
        "a number of at least 0",
        lambda v: _is_number(v) and v >= 0,
        lambda table, given: (
            None
            if callable(given.get("score_func"))
            else defaults.lambda_value(table.width, table.rows)
        ),
    ),
    "max_depth": _count(0),
    "max_parents": _count(0),
    "tau_max": _count(1),
    "collider_order": _choice("p_value", "column"),
}


def check(name: str, value: Any) -> Any:
    """`value`, as a plain Python value, provided that the setting `name` accepts it."""
    setting = SETTINGS[name]
    if not setting.accepts(value):
        raise ValueError(f"{name} must be {setting.expected}, not {value!r}.")
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    return value


def resolve(given: Mapping[str, Any], table: Table) -> dict[str, Any]:
    """`given`, with each setting that is None replaced by its default for `table`."""
    resolved = dict(given)
    for name, value in given.items():
        if value is None and (default := SETTINGS[name].default):
            resolved[name] = default(table, resolved)
    return resolved
