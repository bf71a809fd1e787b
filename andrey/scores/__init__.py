"""Decomposable scores, one module each. `protocol` says what a score provides."""

from andrey.scores.bic import Bic
from andrey.scores.custom import CustomScore, UserScore
from andrey.scores.protocol import Score
from andrey.table import Table

__all__ = ["SCORES", "UserScore", "make_score"]

SCORES = {"local_score_BIC": Bic}


def make_score(score_func: str | UserScore, lambda_value: float | None, table: Table) -> Score:
    """The score that the settings `score_func` and `lambda_value` stand for, on `table`."""
    if isinstance(score_func, str):
        assert lambda_value is not None
        return SCORES[score_func](table, lambda_value)
    if lambda_value is not None:
        raise ValueError(
            "lambda_value has no effect on your own score_func. Put the penalty in the function."
        )
    return CustomScore(score_func, table)
