"""The user's own table and true graph, from CSV files."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from andrey.graph import Graph
from andrey.graph.equivalence import is_valid
from andrey.saved import structure_to_json
from andrey.table import make_table
from harness.errors import UsageError

_SEPARATORS = "\t;,"
_MISSING = ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "#N/A"]


class OwnTable(NamedTuple):
    values: np.ndarray
    truth: dict[str, Any] | None  # in its saved form, over column positions


def read_own(data: Mapping[str, Any]) -> OwnTable:
    """Read the files that a data config names as `table` and, optionally, `graph`."""
    import polars as pl

    file = data["table"]
    try:
        cells = _read_cells(Path(file)).drop(data.get("drop", []), strict=True)
        table = make_table(pl.DataFrame([_numbers(column) for column in cells]))
        table.check_dependencies()
        if not (file := data.get("graph")):
            return OwnTable(table.values, None)
        return OwnTable(table.values, _truth(_read_cells(Path(file)), cells.columns))
    except UnicodeDecodeError as error:
        raise UsageError(f"{file} is not UTF-8 text. Save it as CSV in UTF-8.") from error
    except (OSError, ValueError, pl.exceptions.PolarsError) as error:
        said = str(error).removeprefix("data: ").replace(", or list it in categorical=", "")
        raise UsageError(f"{file}: {said}") from error


def _read_cells(path: Path) -> Any:
    """A frame of trimmed text cells, without the rows and unnamed columns that are empty."""
    import polars as pl

    lines = [line for line in path.read_text("utf-8-sig").splitlines() if line.strip(' \t;,"')]
    header = re.sub(r'"[^"]*"', "", lines[0] if lines else "")
    separator = next((mark for mark in _SEPARATORS if mark in header), None)
    if separator is None or len(lines) < 2 or lines[0].lower().startswith("sep="):
        raise ValueError(
            "its first line must name the columns, separated by commas, semicolons or tabs, "
            "with the rows below. Remove any title above it."
        )
    cells = pl.read_csv(
        io.StringIO("\n".join(lines)), separator=separator, has_header=False, infer_schema=False
    ).select(pl.all().str.strip_chars().str.strip_chars('"'))
    named = [(column[0] or "", column[1:].replace(_MISSING, None)) for column in cells]
    named = [(name, column) for name, column in named if name or column.count()]
    names = [name for name, _ in named]
    if "" in names or len(set(names)) < len(names):
        raise ValueError(
            f"its first line must give each column a name of its own, not {names[:8]}. "
            "Remove any title above the header, and any saved index column."
        )
    return pl.DataFrame([column.alias(name) for name, column in named])


def _numbers(column: Any) -> Any:
    """The column as numbers if every cell is one, with a decimal point or comma; else as text."""
    import polars as pl

    marked = column.filter(column.str.contains(","))
    if len(marked) and marked.str.contains(r"^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$").all():
        raise ValueError(
            f"in column {column.name!r}, the comma of {marked[0]!r} may mark thousands or "
            "decimals. Write the numbers with a decimal point and no thousands separator."
        )
    if len(grouped := column.filter(column.str.contains(r"^-?\d{1,3}([.\s']\d{3})+,\d+$"))):
        raise ValueError(
            f"column {column.name!r} has thousands separators, as in {grouped[0]!r}. Remove them."
        )
    pointed = (
        column if column.str.contains(".", literal=True).any() else column.str.replace(",", ".")
    )
    numbers = pointed.cast(pl.Float64, strict=False)
    return numbers if numbers.null_count() == column.null_count() else column


def _truth(cells: Any, names: list[str]) -> dict[str, Any]:
    columns = {name.lower(): name for name in cells.columns}
    if not {"cause", "effect"} <= columns.keys():
        raise ValueError(f"a true graph needs the columns cause and effect, not {cells.columns}.")
    known = {name.casefold(): name for name in names} | {name: name for name in names}

    def column(cell: str | None) -> str:
        if (name := known.get(cell or "") or known.get((cell or "").casefold())) is None:
            raise ValueError(f"{cell or ''!r} is not a column of the table.")
        return name

    rows = cells.select(columns["cause"], columns["effect"]).rows()
    edges = dict.fromkeys((column(cause), column(effect)) for cause, effect in rows)
    dag = Graph.from_edges("dag", names, [(*edge, "->") for edge in edges])
    if not is_valid(dag):
        raise ValueError("the true graph has a cycle.")
    return structure_to_json(Graph("dag", dag.adjacency))
