"""Graph types, separation and equivalence classes."""

from andrey.graph.equivalence import to_cpdag
from andrey.graph.separation import d_separated
from andrey.graph.structure import (
    ARROW,
    CIRCLE,
    TAIL,
    Edge,
    Graph,
    Label,
    Structure,
    TemporalGraph,
)

__all__ = [
    "ARROW",
    "CIRCLE",
    "TAIL",
    "Edge",
    "Graph",
    "Label",
    "Structure",
    "TemporalGraph",
    "d_separated",
    "to_cpdag",
]
