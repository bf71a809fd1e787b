"""How far an estimated graph is from the truth, and how much a data set gives away."""

from andrey.metrics.adjustment import adjustment_distance
from andrey.metrics.edges import EdgeScores, compare, shd
from andrey.metrics.order import order_accuracy, sortability

__all__ = ["EdgeScores", "adjustment_distance", "compare", "order_accuracy", "shd", "sortability"]
