import numpy as np
import pytest
from scipy import stats

from andrey.data import sample_discrete, sample_mixed, sample_scm, sample_series
from andrey.graph import d_separated


def chi_square(data, x, y, given):
    """The p-value of Pearson's test, summed over the strata of `given`."""
    statistic = freedom = 0
    strata = np.unique(data[:, given], axis=0, return_inverse=True)[1].ravel()
    for stratum in range(strata.max() + 1):
        rows = data[strata == stratum]
        result = stats.chi2_contingency(stats.contingency.crosstab(rows[:, x], rows[:, y]).count)
        statistic, freedom = statistic + result.statistic, freedom + result.dof
    return stats.chi2.sf(statistic, freedom)


def test_categories_are_independent_where_the_truth_separates_them():
    separated, adjacent = [], []
    for seed in range(6):
        sample = sample_discrete(d=6, n=8000, seed=seed)
        assert sample.data.dtype == np.int64 and sample.categorical == tuple(range(6))
        for x, y in zip(*np.nonzero(~np.eye(6, dtype=bool)), strict=True):
            given = [p for p in np.flatnonzero(sample.graph.adjacency[y] == 2) if p != x]
            if sample.graph.adjacency[x, y] == 1:
                adjacent.append(chi_square(sample.data, x, y, given))
            elif d_separated(sample.graph, x, y, given):
                separated.append(chi_square(sample.data, x, y, given))
    assert np.mean(np.array(separated) < 0.01) < 0.06
    assert np.mean(np.array(adjacent) < 0.01) > 0.9


def test_no_continuous_variable_causes_a_category_and_categories_shift_the_rest():
    shifts = []
    for seed in range(10):
        sample = sample_mixed(d=8, n=3000, categorical_share=0.4, categories=(2, 3), seed=seed)
        levels = [len(np.unique(column)) for column in sample.data.T]
        assert sample.categorical == tuple(k for k in range(8) if levels[k] <= 3)
        for cause, effect, *_ in sample.graph.edges():
            assert cause in sample.categorical or effect not in sample.categorical
            if cause in sample.categorical and effect not in sample.categorical:
                groups = [
                    sample.data[sample.data[:, cause] == k, effect] for k in range(levels[cause])
                ]
                shifts.append(stats.f_oneway(*groups).pvalue < 0.01)
    assert np.mean(shifts) > 0.7


@pytest.mark.parametrize("sample", [sample_scm, sample_discrete, sample_mixed])
def test_an_intervention_cuts_a_variable_from_its_causes(sample):
    drawn = sample(d=5, n=30_000, density=4, interventions=5, seed=0)
    assert drawn.graph == sample(d=5, n=9, density=4, seed=0).graph
    assert drawn.interventions.sum(axis=0).tolist() == [5000] * 5
    assert not drawn.interventions[:5000].any()
    for cause, effect, *_ in drawn.graph.edges():
        rows = drawn.data[drawn.interventions[:, effect]]
        assert abs(np.corrcoef(rows[:, cause], rows[:, effect])[0, 1]) < 0.05


@pytest.mark.parametrize("sample", [sample_scm, sample_discrete, sample_mixed, sample_series])
def test_missing_values_only_blank_cells(sample):
    whole, holed = (sample(d=5, n=2000, missing=share, seed=0).data for share in (0, 0.2))
    assert np.isnan(holed).mean() == pytest.approx(0.2, abs=0.02)
    np.testing.assert_array_equal(holed[~np.isnan(holed)], whole[~np.isnan(holed)])


@pytest.mark.parametrize(
    "setting",
    [
        {"categories": (1, 3)},
        {"categorical_share": 2},
        {"interventions": 99},
        {"missing": -0.1},
        {"density": 59, "categories": (90, 90)},
    ],
)
def test_bad_settings_are_named(setting, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 0}))
    with pytest.raises(ValueError, match=next(iter(setting))):
        sample_mixed(**{"d": 60, "n": 10} | setting)
