"""What every method returns."""

from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from andrey.graph import Structure
from andrey.independence.separations import Separations
from andrey.version import __version__

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LONGEST_PRINTED = 72


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A graph, and how it was made.

    Attributes
    ----------
    structure : Graph or TemporalGraph
    metadata : dict
        The algorithm, the number of rows, every setting as it was used, and the method's
        findings. These mention variables by position.
    separations : mapping or None
        From a constraint-based method: for each pair without an edge, `separations[a, b]` gives
        the set that separated it and that test's p-value.
    """

    algorithm: str
    structure: Structure
    rows: int
    settings: dict[str, Any]
    findings: dict[str, Any]
    separations: Separations | None = None
    version: str = field(default=__version__)

    @cached_property
    def metadata(self) -> dict[str, Any]:
        made = {"algorithm": self.algorithm, "version": self.version, "rows": self.rows}
        return made | self.settings | self.findings

    def save(self, path: str | PathLike[str]) -> None:
        """Write the result as JSON, which `andrey.load` reads back."""
        from andrey.saved import save

        save(self, path)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the graph with matplotlib, on `ax` or in a new figure."""
        from andrey.plot import draw

        return draw(self.structure, ax)

    def __repr__(self) -> str:
        lines = [
            f"  {self._line(name, value)}"
            for name, value in self.findings.items()
            if not (isinstance(value, list) and not value)
        ]
        return "\n\n".join(filter(None, [f"{self.algorithm}  {self.structure}", "\n".join(lines)]))

    def _line(self, name: str, value: Any) -> str:
        if name == "causal_order":
            return "order: " + " -> ".join(str(self.structure.labels[k]) for k in value)
        if isinstance(value, float):
            return f"{name}: {value:.4g}"
        if isinstance(value, np.ndarray) or len(repr(value)) > _LONGEST_PRINTED:
            return f"{name}: a list of {len(value)}, too long to print; read metadata[{name!r}]"
        return f"{name}: {value}"
