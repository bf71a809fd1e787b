"""The promises that every registered method keeps."""

import datetime
import json
import os
import pickle
import random
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import stats

import andrey
from andrey.compiled import team
from andrey.front_door import METHODS
from andrey.graph import TemporalGraph
from andrey.layouts import relabel
from andrey.settings import SETTINGS
from tests import naive

NAMES = list("abcdefghijkl")


@pytest.fixture(params=sorted(METHODS))
def method(request):
    return METHODS[request.param]


def table(method, seed=0, d=8, n=300):
    """Dense and short, so that tests conflict and searches meet close calls."""
    sample = andrey.data.sample_series if method.temporal else andrey.data.sample_scm
    noise = ["uniform", "gaussian", "laplace"][seed % 3]
    return sample(d=d, n=n, density=3.0, noise=noise, weights=(0.2, 0.9), seed=seed).data


def tied_tables(method):
    """Tables whose columns have equal moments, beside ordinary ones."""
    for seed in range(6):
        data = table(method, seed)
        ranks = stats.rankdata(data, axis=0)
        yield from (data, ranks, stats.norm.ppf(ranks / (len(data) + 1)))
        yield (ranks > len(data) / 2).astype(float)


def assert_same(method, first, second, order=None, units=1.0):
    """`second` was fitted on the columns `order` of what `first` was, times `units`."""
    width = len(first.structure.labels)
    order = np.arange(width) if order is None else order
    one, other = first.structure.permuted(order), second.structure.permuted(np.arange(width))
    assert [edge[:4] for edge in one.edges()] == [edge[:4] for edge in other.edges()]
    units = np.broadcast_to(units, width)
    if one.weights is not None:
        np.testing.assert_allclose(one.weights * units / units[:, None], other.weights, rtol=1e-5)
    assert first.settings == second.settings
    assert first.findings.keys() == second.findings.keys()
    for name, value in second.findings.items():
        expected = relabel(first.findings[name], method.findings[name], np.argsort(order))
        if name == "score":
            expected += 2 * first.rows * np.log(units).sum()
        if isinstance(value, np.ndarray | float):
            np.testing.assert_allclose(value, expected, rtol=1e-5, atol=1e-6)
        else:
            assert value == expected
    if first.separations is not None:
        labels = first.structure.labels
        at = {label: labels[k] for label, k in zip(second.structure.labels, order, strict=True)}
        for (x, y), (conditions, p_value) in second.separations.items():
            expected = first.separations[at[x], at[y]]
            assert {at[node] for node in conditions} == set(expected.conditions)
            assert p_value == pytest.approx(expected.p_value, abs=1e-6)


def test_column_order_changes_nothing(method):
    rng = np.random.default_rng(0)
    for data in tied_tables(method):
        order = rng.permutation(data.shape[1])
        assert_same(method, method(data), method(data[:, order]), order)


def test_row_order_changes_nothing_without_time(method):
    if method.temporal:
        pytest.skip("rows are time steps")
    rng = np.random.default_rng(0)
    for data in tied_tables(method):
        assert_same(method, method(data), method(rng.permutation(data)))


def test_units_and_offsets_change_nothing(method):
    rng = np.random.default_rng(0)
    for data in tied_tables(method):
        units = 10.0 ** rng.uniform(-100, 100, data.shape[1])
        offsets = data.std(axis=0) * rng.uniform(-1e6, 1e6, data.shape[1])
        assert_same(method, method(data), method((data + offsets) * units), units=units)


@pytest.mark.parametrize(
    "store",
    [
        lambda data: data.astype(np.int32),
        lambda data: data.astype(np.float32),
        lambda data: data.astype(">f8"),
        lambda data: data.astype(object),
        np.asfortranarray,
        np.ma.masked_invalid,
        np.ndarray.tolist,
        pd.DataFrame,
        lambda data: pd.DataFrame(data, columns=NAMES[:8]).astype("Int64"),
        lambda data: pd.DataFrame(data, columns=NAMES[:8]).astype(object),
        lambda data: pd.DataFrame(data, columns=NAMES[:8]).convert_dtypes(dtype_backend="pyarrow"),
        lambda data: pl.DataFrame(data, schema=NAMES[:8]).cast(
            {"a": pl.Int16, "b": pl.Decimal(9, 1)}
        ),
        lambda data: pl.DataFrame(data, schema=NAMES[:8]).lazy(),
        lambda data: pa.table(dict(zip(NAMES, data.T, strict=False))),
    ],
)
def test_storage_changes_nothing(method, store):
    data = np.round(20 * table(method))
    assert_same(method, method(data), method(store(data)))


def test_worker_count_changes_nothing(method, monkeypatch):
    monkeypatch.setattr(team, "_WORTH_THREADS", 1)
    for seed in range(6):
        data = table(method, seed, d=16)
        with andrey.config(num_workers=1):
            alone = method(data)
        for count in (2, 5):
            with andrey.config(num_workers=count):
                assert_same(method, alone, method(data))


def test_hash_seed_and_compilation_change_nothing(method, tmp_path):
    frame = pl.DataFrame(table(method), schema=NAMES[:8])
    frame.write_parquet(tmp_path / "data.parquet")
    script = (
        "import sys, andrey, polars\n"
        f"andrey.{method.name}(polars.read_parquet(sys.argv[1])).save(sys.argv[2])"
    )
    for variables in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2", "NUMBA_DISABLE_JIT": "1"}):
        command = [sys.executable, "-c", script, tmp_path / "data.parquet", tmp_path / "fit.json"]
        subprocess.run(command, env=os.environ | variables, check=True)
        assert_same(method, method(frame), andrey.load(tmp_path / "fit.json"))


def test_graphs_are_acyclic_and_classes_have_members(method):
    for seed in range(40):
        structure = method(table(method, seed, d=7, n=60)).structure
        if isinstance(structure, TemporalGraph):
            arrows = [edge[:2] for edge in structure.edges() if edge.lag == 0]
            assert nx.is_directed_acyclic_graph(nx.DiGraph(arrows))
        elif structure.kind == "dag":
            assert nx.is_directed_acyclic_graph(nx.DiGraph(naive.arcs(structure)))
        else:
            assert naive.arcs(structure) == naive.cpdag(naive.arcs(structure))


def test_input_and_global_random_state_are_left_alone(method):
    data = table(method)
    before = data.copy(), pickle.dumps(np.random.get_state()), random.getstate()  # noqa: NPY002
    method(data)
    assert data.flags.writeable
    np.testing.assert_array_equal(data, before[0])
    assert (pickle.dumps(np.random.get_state()), random.getstate()) == before[1:]  # noqa: NPY002


def one_cell(column, value):
    return [value if row == 7 else cell for row, cell in enumerate(column)]


DAYS = [datetime.date(2020, 1, 1) + datetime.timedelta(3 * (k % 50)) for k in range(300)]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize(
    ("name", "column", "message"),
    [
        ("odd", lambda t: one_cell(t["a"] ** 2, np.inf), "infinite.*'odd'.*row 7"),
        ("odd", lambda t: one_cell(t["a"] ** 2, np.nan), "missing.*'odd'.*row 7"),
        ("odd", lambda t: one_cell(t["a"] ** 2, None), "missing.*'odd'.*row 7"),
        ("odd", lambda t: np.full(300, 0.1), "'odd'.*constant"),
        ("odd", lambda t: one_cell(np.full(300, 0.3), 0.1 + 0.2), "'odd'.*constant"),
        ("odd", lambda t: 5 - 3 * t["c"], "'c' and 'odd' are copies"),
        ("odd", lambda t: t["a"] + t["d"], "columns 'a', 'd' and 'odd' are collinear"),
        ("odd", lambda t: [f"P{k}" for k in range(300)], "'odd' looks like an ID"),
        ("odd", lambda t: np.arange(300), "'odd' looks like an ID"),
        ("patient_id", lambda t: 7 * np.argsort(t["a"]), "'patient_id' looks like an ID"),
        ("odd", lambda t: DAYS, "'odd'"),
        ("odd", lambda t: one_cell(t["a"].astype(str), "<0.1"), "'odd'.*row 7 holds '<0.1'"),
    ],
)
def test_bad_columns_are_refused_by_name(method, frame, name, column, message):
    columns = dict(zip(NAMES, table(method).T.copy(), strict=False))
    with pytest.raises(ValueError, match=message):
        method(frame(columns | {name: column(columns)}))


@pytest.mark.parametrize("column", [["low", "high"] * 150, [True, False, False] * 100])
def test_categories_are_refused_where_the_method_takes_none(method, column):
    frame = pl.DataFrame(table(method), schema=NAMES[:8]).with_columns(odd=pl.Series(column))
    settings = {"score_func": "local_score_BIC"} if "score_func" in method.defaults else {}
    with pytest.raises(ValueError, match="'odd' is categorical"):
        method(frame, **settings)


def test_masked_means_missing(method):
    data = np.ma.array(table(method))
    data[3, 5] = np.ma.masked
    with pytest.raises(ValueError, match=r"missing.*column 5.*row 3"):
        method(data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (np.arange(6.0).reshape(2, 3) ** 2, "too few rows"),
        (np.empty((0, 3)), "too few rows"),
        (pl.DataFrame(), "0 columns"),
        (np.arange(9.0), "2-D"),
        ([[1.0, 2.0], [3.0]], "differ in length"),
        (np.ones((9, 2), complex), "real numbers"),
        ("table.csv", "not a path"),
        (pd.DataFrame(np.eye(5)[:, :2], columns=["a", "a"]), "twice"),
    ],
)
def test_what_is_not_a_table_is_refused(method, data, message):
    with pytest.raises(ValueError, match=message):
        method(data)


def test_a_rounded_sum_warns(method):
    data = table(method)
    data = np.column_stack([data, np.round(data[:, 0] + data[:, 1], 3)])
    with pytest.warns(andrey.DataWarning, match="columns 0, 1 and 8 are nearly collinear") as seen:
        method(data)
    assert len(seen) == 1


def test_settings_are_checked_and_never_ignored(method):
    data = table(method)
    for name in method.defaults:
        for value in (-1, "nonsense", float("nan"), [0.05]):
            with pytest.raises(ValueError, match=name):
                method(data, **{name: value})
    for name in (SETTINGS.keys() - method.defaults.keys()) | {"nonsense"}:
        with pytest.raises(TypeError, match=name):
            method(data, **{name: 1})


def test_the_result_records_settings_that_reproduce_it(method):
    data = table(method, d=14)
    fit = method(data)
    assert fit.settings.keys() == method.defaults.keys() <= fit.metadata.keys()
    assert_same(method, fit, method(data, **fit.settings))


def test_work_that_cannot_fit_is_refused_first(method):
    data = np.random.default_rng(0).normal(size=(5, 1_000_000))
    with pytest.raises(ValueError, match=r"GB of memory.*fewer columns"):
        method(data)


def test_results_save_pickle_and_plot(method, tmp_path):
    names = ["$x^$", "<b>", "=SUM(A1)", "größe", 'a"b', "a,b", "0", " "]
    fit = method(pl.DataFrame(table(method), schema=names))
    fit.save(tmp_path / "fit.json")
    edges = json.loads((tmp_path / "fit.json").read_bytes())["edges"]
    assert edges == [edge._asdict() for edge in fit.structure.edges()] != []
    for copy in (andrey.load(tmp_path / "fit.json"), pickle.loads(pickle.dumps(fit))):
        assert (copy.structure, str(copy)) == (fit.structure, str(fit))
        assert copy.separations == fit.separations
        np.testing.assert_equal(copy.metadata, fit.metadata)
    axes = fit.plot()
    axes.figure.savefig(tmp_path / "fit.png")
    assert set(names) <= {text.get_text().split("\n")[0] for text in axes.texts}


def test_the_method_is_public_and_documented(method):
    docstring = getattr(andrey, method.name).__doc__
    assert method.name in andrey.__all__
    for part in (
        "Assumes",
        "Limitations:",
        ">>> ",
        *(f"\n    {name} : " for name in method.defaults),
    ):
        assert part.replace("\n    ", "") in docstring
