import math

import networkx as nx
import numpy as np
import pytest

from andrey.data import sample_scm
from andrey.graph import Graph, to_cpdag
from andrey.metrics import adjustment_distance, order_accuracy, sortability
from tests import naive


def test_sortability_counts_each_pair_once_for_each_path_length():
    for seed in range(10):
        sample = sample_scm(d=8, n=50, density=4, weights=(0.1, 1), seed=seed)
        dag, key = nx.DiGraph(naive.arcs(sample.graph)), sample.data.var(axis=0)
        paths = {
            (a, b, len(path))
            for a in dag
            for b in dag
            if a != b
            for path in nx.all_simple_paths(dag, a, b)
        }
        expected = np.mean([key[a] < key[b] for a, b, _ in paths])
        assert sortability(sample.graph, key) == pytest.approx(expected)


def test_standardizing_hides_the_order_that_raw_variances_give_away():
    raw, scaled = (sample_scm(d=50, n=500, scale=s, seed=0) for s in ("raw", "standardize"))
    assert sortability(raw.graph, raw.data.var(axis=0)) > 0.9
    assert sortability(scaled.graph, scaled.data.var(axis=0)) == 0.5


def test_order_accuracy_runs_from_reversed_to_right():
    dag = sample_scm(d=12, n=1, shuffle=False, seed=0).graph
    assert (order_accuracy(dag, range(12)), order_accuracy(dag, range(11, -1, -1))) == (1, 0)
    with pytest.raises(ValueError, match="every node once"):
        order_accuracy(dag, [0] * 12)


@pytest.mark.parametrize("strategy", ["parent", "ancestor", "oset"])
def test_adjustment_distance_is_zero_for_the_true_class_only(strategy):
    dag = sample_scm(d=10, n=1, density=3, seed=0).graph
    assert adjustment_distance(dag, to_cpdag(dag), strategy) == 0
    assert adjustment_distance(dag, Graph.from_edges("cpdag", range(10), []), strategy) > 0


def test_adjustment_distance_reads_arrows_from_cause_to_effect():
    fork = Graph.from_edges("dag", "zxy", [(*edge, "->") for edge in ("zx", "zy")])
    guess = Graph.from_edges("dag", "zxy", [("z", "y", "->")])
    assert adjustment_distance(fork, guess, "ancestor") == pytest.approx(1 / 6)
    assert adjustment_distance(fork, guess, "parent") == pytest.approx(2 / 6)


def test_an_invalid_class_has_no_adjustment_distance():
    ring = Graph.from_edges("cpdag", "abcd", [(*edge, "--") for edge in ("ab", "bc", "cd", "da")])
    assert math.isnan(adjustment_distance(Graph.from_edges("dag", "abcd", []), ring))
