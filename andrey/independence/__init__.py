"""Conditional independence tests, one module each. `protocol` says what a test provides."""

from andrey.independence.custom import CustomTest, UserTest
from andrey.independence.oracle import Oracle
from andrey.independence.partial_correlation import FisherZ, PartialCorrelation, StudentT
from andrey.independence.protocol import IndependenceTest
from andrey.table import Table

__all__ = ["TESTS", "Oracle", "UserTest", "make_test"]

TESTS: dict[str, type[FisherZ | StudentT]] = {"fisherz": FisherZ, "student_t": StudentT}


def make_test(indep_test: str | UserTest, table: Table) -> IndependenceTest:
    """The test that the setting `indep_test` stands for, on `table`."""
    if isinstance(indep_test, str):
        return PartialCorrelation(table.correlation, TESTS[indep_test](table.rows))
    return CustomTest(indep_test, table)
