from itertools import permutations, product

import numpy as np
import pytest
from scipy import stats

from andrey.data import sample_scm
from andrey.data.dataset import NOISES
from andrey.graph import TAIL
from andrey.table import make_table


@pytest.mark.parametrize("ranked", [False, True])
@pytest.mark.parametrize("noise", NOISES)
def test_causes_come_first_half_the_time(noise, ranked):
    first = []
    for seed in range(30):
        sample = sample_scm(d=50, n=500, noise=noise, shuffle=False, seed=seed)
        data = stats.rankdata(sample.data, axis=0) if ranked else sample.data
        place = np.argsort(make_table(data).order)
        causes, effects = np.nonzero(sample.graph.adjacency == TAIL)
        first.extend(place[causes] < place[effects])
    assert 0.44 < np.mean(first) < 0.56


def test_the_factors_of_a_balanced_design_are_told_apart_by_the_response():
    factors = np.array(list(product((0.0, 1.0), repeat=3)) * 10)
    response = factors @ (1.0, 1.0, 1.0) + np.random.default_rng(0).normal(size=80)
    data = np.column_stack([factors, response])
    orders = {tuple(np.take(p, make_table(data[:, p]).order)) for p in permutations(range(4))}
    assert len(orders) == 1


def test_two_rank_columns_are_told_apart():
    for seed in range(20):
        ranks = stats.rankdata(sample_scm(d=2, n=100, seed=seed).data, axis=0)
        assert make_table(ranks).order.tolist() == (1 - make_table(ranks[:, ::-1]).order).tolist()
