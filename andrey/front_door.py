"""The one wrapper around every method, and the registry that it fills.

It checks the settings, reads and checks the data, puts the columns in canonical order, resolves
the defaults, runs the method, maps what it found back to the user's columns and records how.
"""

import functools
import inspect
import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec

import numpy as np

from andrey import runtime, settings
from andrey.compiled.regression import SingularSet
from andrey.docstrings import with_shared_parts
from andrey.errors import listing
from andrey.graph import Structure
from andrey.independence.separations import SeparatingSets, Separations
from andrey.layouts import Layout, relabel
from andrey.result import Result
from andrey.table import Table, make_table
from andrey.table.correlation import collinear

P = ParamSpec("P")


@dataclass(frozen=True)
class Fit:
    """What a method hands back, over the variables in canonical order."""

    structure: Structure
    findings: Mapping[str, Any] = field(default_factory=dict)
    separating_sets: SeparatingSets | None = None


@dataclass(frozen=True)
class Method:
    """A registered method. Calling it is calling `andrey.<name>`."""

    name: str
    title: str  # heads the printed result
    algorithm: Callable[..., Fit]
    defaults: Mapping[str, Any]  # every setting that it takes
    findings: Mapping[str, Layout]  # every finding that it may report
    temporal: bool
    keeps_column_order: Mapping[str, Any]  # settings that switch the canonical order off

    def __call__(self, data: Any, **given: Any) -> Result:
        runtime.check_environment()
        chosen = self._checked(given)
        canonical = all(chosen[name] != value for name, value in self.keeps_column_order.items())
        table = make_table(
            data, temporal=self.temporal, canonical=canonical, kinds=settings.column_kinds(chosen)
        )
        table.check_dependencies()
        chosen = settings.resolve(chosen, table)
        try:
            fit = self.algorithm(table, **settings.prepared(chosen, table))
        except SingularSet as singular:
            raise collinear(table.name(singular.variables)) from None
        return self._result(fit, table, chosen)

    def _checked(self, given: Mapping[str, Any]) -> dict[str, Any]:
        chosen = dict(self.defaults)
        for name, value in given.items():
            if name not in chosen:
                raise TypeError(
                    f"{self.name}() has no setting {name!r}. It takes {listing(self.defaults)}."
                )
            if value is not None:
                chosen[name] = settings.check(name, value)
        return chosen

    def _result(self, fit: Fit, table: Table, chosen: Mapping[str, Any]) -> Result:
        variable_at = np.argsort(table.order)
        sets = fit.separating_sets
        findings = {
            name: relabel(value, self.findings[name], table.order)
            for name, value in fit.findings.items()
        }
        if len(table.continuous) < table.width:
            findings["categorical"] = list(
                itertools.compress(table.labels, table.categories.levels)
            )
        return Result(
            algorithm=self.title,
            structure=fit.structure.permuted(variable_at, table.labels),
            rows=table.rows,
            settings={name: settings.recorded(value) for name, value in chosen.items()},
            findings=findings,
            separations=None if sets is None else Separations(sets, table.order, table.labels),
        )


METHODS: dict[str, Method] = {}


def method(
    title: str,
    *,
    findings: Mapping[str, Layout],
    temporal: bool = False,
    keeps_column_order: Mapping[str, Any] | None = None,
) -> Callable[[Callable[Concatenate[Table, P], Fit]], Callable[Concatenate[Any, P], Result]]:
    """Make `algorithm(table, *, settings...) -> Fit` the public `f(data, ...) -> Result`."""

    def register(algorithm: Any) -> Any:
        signature = inspect.signature(algorithm)
        data, *parameters = signature.parameters.values()
        defaults = {parameter.name: parameter.default for parameter in parameters}
        assert defaults.keys() <= settings.SETTINGS.keys(), "add the new word to SETTINGS"
        registered = METHODS[algorithm.__name__] = Method(
            algorithm.__name__,
            title,
            algorithm,
            defaults,
            findings,
            temporal,
            keeps_column_order or {},
        )

        @functools.wraps(algorithm)
        def public(data: Any, **given: Any) -> Result:
            return registered(data, **given)

        public.__doc__ = with_shared_parts(algorithm.__doc__)
        public.__dict__["__signature__"] = signature.replace(
            parameters=[data.replace(name="data", annotation=Any), *parameters],
            return_annotation=Result,
        )
        return public

    return register
