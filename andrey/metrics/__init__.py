"""How far an estimated graph is from the truth."""

from andrey.metrics.edges import EdgeScores, compare, shd

__all__ = ["EdgeScores", "compare", "shd"]
