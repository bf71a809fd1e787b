"""Each built-in score, with data that suit it and its plain twin."""

from functools import cache, partial

from andrey.data import sample_discrete, sample_mixed, sample_scm
from tests import naive

SCORES = ["BIC", "BDeu", "BIC_categorical", "degen_gauss", "cond_gauss"]


def case(score, *, d, n, seed, density=2.5, **options):
    """The data, the settings that pick the score, and `twin(child, frozenset(parents))`."""
    sample = {"BIC": sample_scm, "BDeu": sample_discrete, "BIC_categorical": sample_discrete}
    drawn = sample.get(score, sample_mixed)(d=d, n=n, density=density, seed=seed, **options)
    twin = {
        "BIC": naive.bic,
        "BDeu": naive.bdeu,
        "BIC_categorical": naive.categorical_bic,
        "degen_gauss": partial(naive.degenerate_gaussian, drawn.categorical),
        "cond_gauss": partial(naive.conditional_gaussian, drawn.categorical),
    }[score]
    settings = {"score_func": f"local_score_{score}", "categorical": drawn.categorical}
    return drawn.data, settings, cache(lambda y, parents: twin(drawn.data, y, sorted(parents)))
