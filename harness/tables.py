"""The data job: draw each table once, and keep it under the hash of its contents."""

import io
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from andrey.graph import Graph, Structure, to_cpdag
from andrey.saved import structure_from_json
from harness.environments import Environment
from harness.errors import RunError
from harness.files import digest, read_json, write, write_json
from harness.fitter import Given
from harness.folder import Run
from harness.locations import GENERATOR
from harness.own_table import read_own
from harness.plan import Study
from harness.processes import Tree

_WARM_UP_SEED = 10**6
_WARM_UP_SHAPE = (500, 6)


class Table(BaseModel):
    key: str
    rows: int
    variables: int
    truth: dict[str, Any] | None
    categorical: list[int] = []
    interventions: list[list[int]] = []  # runs of set cells: [column, first row, end row]

    def path(self, run: Run) -> Path:
        return run.work / "tables" / f"{self.key}.npy"

    def mask_path(self, run: Run) -> Path:
        return self.path(run).with_suffix(".set.npy")

    def given(self, run: Run) -> Given:
        mask = self.mask_path(run) if self.interventions else None
        return Given(self.path(run), self.categorical, mask)

    def true_graph(self) -> Structure | None:
        """What a perfect method could find: under experiments, the class that they leave open."""
        truth = structure_from_json(self.truth) if self.truth else None
        if self.interventions and isinstance(truth, Graph) and truth.kind == "dag":
            return to_cpdag(truth, self.mask())
        return truth

    def mask(self) -> np.ndarray:
        mask = np.zeros((self.rows, self.variables), np.bool_)
        for column, first, end in self.interventions:
            mask[first:end, column] = True
        return mask


class StudyTables(BaseModel):
    warm_up: Table
    cases: list[list[Table]]  # by case and seed


def study_tables(run: Run, study: Study) -> StudyTables:
    """What the data job of `study` wrote."""
    return StudyTables.model_validate(read_json(run.data_file(study)))


def make_tables(run: Run, study: Study, generator: Environment) -> StudyTables:
    """Every table of `study`, and a corner of one more to warm the packages up on."""
    wanted = [(case.data, seed) for case in study.cases for seed in run.plan.seeds]
    wanted.append((study.cases[0].data, _WARM_UP_SEED))
    *tables, other = _tables(run, wanted, generator)
    rows, columns = _WARM_UP_SHAPE
    corner = np.load(other.path(run), mmap_mode="r")[:rows, :columns]
    categorical = [column for column in other.categorical if column < columns]
    seeds = len(run.plan.seeds)
    return StudyTables(
        warm_up=_keep(run, corner, {"truth": None, "categorical": categorical}),
        cases=[tables[first : first + seeds] for first in range(0, len(tables), seeds)],
    )


def npy_bytes(values: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, np.ascontiguousarray(values))
    return buffer.getvalue()


def _tables(
    run: Run, wanted: list[tuple[dict[str, Any], int]], generator: Environment
) -> list[Table]:
    made_by = (run.environment_file(run.plan.generator).stem, GENERATOR)
    notes = [run.work / "tables" / f"{digest(*request, *made_by)}.json" for request in wanted]
    missing = {
        note: request for note, request in zip(notes, wanted, strict=True) if not note.exists()
    }
    with tempfile.TemporaryDirectory(dir=run.work) as scratch:
        drawn = [
            {"data": data, "seed": seed, "stem": str(Path(scratch, note.stem).resolve())}
            for note, (data, seed) in missing.items()
            if "sampler" in data
        ]
        if drawn:
            _generate(drawn, generator)
        for note, (data, _) in missing.items():
            if "sampler" in data:
                stem = Path(scratch, note.stem)
                values, about = np.load(f"{stem}.npy"), read_json(stem.with_suffix(".json"))
            else:
                values, truth = read_own(data)
                about = {"truth": truth}
            write_json(note, _keep(run, values, about))
    return [Table.model_validate(read_json(note)) for note in notes]


def _generate(requests: list[dict[str, Any]], generator: Environment) -> None:
    if generator.problem:
        raise RunError(f"The data cannot be drawn with andrey: {generator.problem}")
    with Tree(
        [generator.python, str(GENERATOR)],
        env=generator.variables(1, "data"),
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as tree:
        said = tree.process.communicate(json.dumps(requests).encode())[1]
        if tree.process.returncode:
            last = said.decode(errors="replace").strip().rpartition("\n")[2]
            raise RunError(f"The data could not be drawn. {last}")


def _keep(run: Run, values: np.ndarray, about: dict[str, Any]) -> Table:
    content = npy_bytes(values)
    table = Table(key=digest(content), rows=len(values), variables=values.shape[1], **about)
    if not table.path(run).exists():
        write(table.path(run), content)
    if table.interventions:
        write(table.mask_path(run), npy_bytes(table.mask()))
    return table
