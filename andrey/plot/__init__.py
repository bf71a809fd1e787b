"""Pictures of graphs, with matplotlib (the extra `plot`) and no system program."""

from andrey.plot.drawing import draw

__all__ = ["draw"]
