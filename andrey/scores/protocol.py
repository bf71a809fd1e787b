"""What a search may ask of a score. Lower scores are better; a *gain* is a fall in the score."""

from typing import ClassVar, Protocol

import numpy as np

# Gains this close are tied. An offset of a million standard deviations moves them by less.
TIE = 1e-6


class Scorer(Protocol):
    """One thread's handle on a score. A scorer that is a `record` runs in compiled code."""

    def adding_gains(
        self, child: int, parents: np.ndarray, wanted: np.ndarray, gains: np.ndarray
    ) -> None:
        """Set `gains[x]` to the gain of adding x to `parents`, for each x that is `wanted`.

        The others are set to minus infinity.
        """

    def removing_gains(self, child: int, parents: np.ndarray, gains: np.ndarray) -> None:
        """Set `gains[x]` to the gain of removing x, for each x among `parents`."""


class JointScorer(Scorer, Protocol):
    """A compiled scorer. A family scores `joint(members) - joint(parents) + penalty |parents|`."""

    @property
    def penalty(self) -> float: ...

    def joint(self, members: np.ndarray) -> float:
        """The joint score of `members`, up to a constant for each."""


class Score(Protocol):
    # Whether its scorers are records. Other scorers hold the GIL, and stay on the caller's thread.
    compiled: ClassVar[bool]

    @property
    def most_parents(self) -> int:
        """The largest parent set that the rows can support."""

    def of_empty_graph(self, scorer: Scorer) -> float: ...

    def scorer(self, capacity: int) -> Scorer:
        """A new scorer, for up to `capacity` parents."""

    def check(self, scorer: Scorer) -> None:
        """Raise if `scorer` was asked something that the data cannot answer."""
