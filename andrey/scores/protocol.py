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

        A gain that is not positive, or not wanted, is set to zero.
        """

    def removing_gains(self, child: int, parents: np.ndarray, gains: np.ndarray) -> None:
        """Set `gains[x]` to the gain of removing x, for each x among `parents`."""


class Score(Protocol):
    # Whether its scorers are records. Other scorers hold the GIL, and stay on the caller's thread.
    compiled: ClassVar[bool]

    @property
    def most_parents(self) -> int:
        """The largest parent set that the rows can support."""

    def of_empty_graph(self) -> float: ...

    def scorer(self, capacity: int) -> Scorer:
        """A new scorer, for up to `capacity` parents."""

    def check(self, scorer: Scorer) -> None:
        """Raise if `scorer` was asked something that the data cannot answer."""
