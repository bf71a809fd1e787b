"""Greedy equivalence search."""

from andrey.compiled.team import Team
from andrey.front_door import Fit, method
from andrey.graph import Graph
from andrey.graph.pdag import empty_pdag
from andrey.layouts import PLAIN
from andrey.scores import UserScore, make_score
from andrey.search.greedy import agenda, climb
from andrey.search.operators import workspace
from andrey.settings import FROM_DATA
from andrey.table import Table


@method("GES", findings={"score": PLAIN})
def ges(
    table: Table,
    *,
    score_func: str | UserScore = FROM_DATA,
    lambda_value: float = FROM_DATA,
    max_parents: int | None = None,
) -> Fit:
    """Learn a CPDAG by greedy equivalence search: add edges while the score falls, then remove.

    Assumes that the graph is acyclic, that no common cause is hidden and, for the BIC, linear
    effects with roughly Gaussian noise. Chickering (2002).

    Parameters
    ----------
    data : array or data frame
        A row for each observation and a numeric column for each variable.
    score_func : {"local_score_BIC"} or callable, optional
        By default the BIC: the sum over variables of
        `n ln(RSS / (n - 1)) + lambda_value ln(n) |parents|`. Your own is
        `score(data, child, parents) -> float`, where `data` is a float array and the rest are its
        column positions. Lower is better, and equivalent DAGs must score the same.
    lambda_value : float, optional
        The weight of the BIC's penalty. By default 1 up to ten variables, and larger above.
    max_parents : int, optional
        The most parents that a variable has in any DAG of the class. Where rows do not outnumber
        columns, the BIC allows fewer than half the rows.

    Returns
    -------
    Result
        A CPDAG, with its score in `metadata["score"]`.

    Notes
    -----
    Limitations: measured from 10 to 1,000 variables with 200 to 5,000 rows. The search stops at
    a local optimum. On dense graphs, from a mean degree of about 6, that can have more errors
    than the empty graph.

    Examples
    --------
    >>> import andrey
    >>> sample = andrey.data.sample_scm(d=8, n=2000, seed=1)
    >>> andrey.metrics.shd(sample.graph, andrey.ges(sample.data).structure)
    0
    """
    score = make_score(score_func, lambda_value, table)
    most = score.most_parents if max_parents is None else min(max_parents, score.most_parents)
    graph, scorer, work = empty_pdag(table.width), score.scorer(most), workspace(table.width)
    phase = climb.suited_to(scorer)
    with Team() as team:
        gain = team.run(
            lambda: sum(
                phase(graph, scorer, inserting, most, agenda(graph), work, team.stop)
                for inserting in (True, False)
            ),
            # A dense class has a family for each subset of the nodes.
            steps=100 * 2.0 ** min(table.width, 60) * score.compiled,
        )
    score.check(scorer)
    return Fit(Graph("cpdag", graph.marks), {"score": float(score.of_empty_graph() - gain)})
