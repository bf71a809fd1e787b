"""The PC algorithm."""

from typing import Any

import numpy as np

from andrey.compiled.jit import entry
from andrey.compiled.team import Team
from andrey.constraint.colliders import find_colliders, orient_colliders
from andrey.constraint.skeleton import find_skeleton
from andrey.front_door import Fit, method
from andrey.graph import ARROW, Graph
from andrey.graph.equivalence import impose, make_cpdag
from andrey.graph.meek import apply_rules
from andrey.graph.pdag import Pdag
from andrey.independence import UserTest, make_test
from andrey.layouts import PLAIN, VARIABLE, Row, SetOf
from andrey.settings import FROM_DATA
from andrey.table import Table

_COLLIDER = Row((SetOf(VARIABLE), VARIABLE))


@method(
    "PC",
    findings={
        "conflicts": SetOf(_COLLIDER),
        "repairs": SetOf(SetOf(VARIABLE)),
        "depth_capped_at": PLAIN,
    },
    keeps_column_order={"collider_order": "column"},
)
def pc(
    table: Table,
    *,
    alpha: float = FROM_DATA,
    indep_test: str | UserTest = FROM_DATA,
    max_depth: int | None = None,
    collider_order: str = "p_value",
    knowledge: Any = None,
) -> Fit:
    """Learn a CPDAG by conditional independence tests, with PC-stable.

    Assumes that the graph is acyclic, that no common cause is hidden, that every independence in
    the data comes from the graph, and, for the built-in tests, linear effects with roughly
    Gaussian noise. Spirtes and Glymour (1991); Colombo and Maathuis (2014).

    Parameters
    ----------
    data : array or data frame
        A row for each observation and a numeric column for each variable.
    alpha : float, optional
        The level of each test. By default 0.05 up to ten variables, and stricter above.
    indep_test : {"fisherz", "student_t"} or callable, optional
        By default "fisherz". Your own is `test(data, x, y, conditions) -> p-value`, where `data`
        is a float array and the rest are its column positions.
    max_depth : int, optional
        The most conditions in a test. By default as many as the rows support, except that a node
        with over 25 neighbours stops where one more would cost it over 2e8 tests.
    collider_order : {"p_value", "column"}
        Which of two conflicting colliders wins: the one whose pair was separated with the larger
        p-value, or, as in the classic algorithm, the one in the earlier column. "column" makes the
        graph depend on the column order; it is there for comparison.
    {knowledge}

    Returns
    -------
    Result
        A CPDAG that always has a member DAG. `separations[a, b]` gives the separating set and
        p-value of a pair without an edge. In `metadata`, `conflicts` lists each collider
        `[[x, y], z]` that gave way to another, `repairs` lists the edges whose marks were changed
        to make a valid class, and `depth_capped_at` appears if the rows or a hub cut the search.

    Notes
    -----
    Limitations: measured from 10 to 3,000 variables with 100 to 10,000 rows. PC misses many edges
    of dense graphs, where paths nearly cancel: at mean degree 8 its SHD is at least
    two fifths of the empty graph's.

    Examples
    --------
    >>> import andrey
    >>> fit = andrey.pc(andrey.data.load_dataset("sachs", shuffle=False).data)
    >>> fit
    PC  cpdag  |  11 nodes  |  8 edges (6 undirected, 2 directed)
    <BLANKLINE>
      raf -- mek
      plc -- pip3
      pip2 -- pip3
      erk -- akt
      erk -- pka
      akt -- pka
      p38 -> pkc
      jnk -> pkc
    >>> fit.separations["p38", "jnk"].conditions
    ()
    """
    test = make_test(indep_test, table)
    with Team() as team:
        skeleton = find_skeleton(test, knowledge, alpha, max_depth, team)
        colliders, sets = find_colliders(
            test, skeleton, team, by_p_value=collider_order != "column"
        )
    graph = skeleton.graph
    if _impose(graph, knowledge):
        _refuse_cycle(graph, table)
    skipped = orient_colliders(graph, colliders)
    _apply_rules(graph, np.arange(table.width), np.empty(graph.lists.shape, np.bool_))
    tested = graph.marks.copy()
    make_cpdag(graph, knowledge)
    repaired = (tested != graph.marks).ravel().nonzero()[0].tolist()
    findings: dict[str, Any] = {
        "conflicts": [[[x, y], z] for x, z, y in skipped.tolist()],
        "repairs": {frozenset(divmod(cell, table.width)) for cell in repaired},
    }
    if skeleton.capped_at is not None:
        findings["depth_capped_at"] = skeleton.capped_at
    return Fit(Graph("cpdag", graph.marks), findings, sets)


def _refuse_cycle(graph: Pdag, table: Table) -> None:
    from scipy.sparse import csgraph, csr_array

    part = csgraph.connected_components(csr_array(graph.marks == ARROW), connection="strong")[1]
    if (sizes := np.bincount(part)).max() > 1:
        raise ValueError(
            f"knowledge: the tests join {table.name(np.flatnonzero(part == sizes.argmax()))}, and "
            "the directions that it allows between them form a cycle. Forbid one pair both ways."
        )


_apply_rules, _impose = entry(apply_rules), entry(impose)
