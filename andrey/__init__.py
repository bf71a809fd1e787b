"""Andrey: causal discovery. Give a method a table, and get a causal graph.

>>> import andrey
>>> fit = andrey.pc(andrey.data.load_dataset("sachs").data)
>>> len(fit.structure.edges())
8
"""

from andrey import data, graph, metrics
from andrey.constraint.pc import pc
from andrey.errors import DataWarning
from andrey.functional.direct_lingam import direct_lingam
from andrey.independence import Oracle
from andrey.result import Result
from andrey.runtime import config
from andrey.saved import load
from andrey.search.ges import ges
from andrey.temporal.pcmci import pcmci
from andrey.version import __version__

__all__ = [
    "DataWarning",
    "Oracle",
    "Result",
    "__version__",
    "config",
    "data",
    "direct_lingam",
    "ges",
    "graph",
    "load",
    "metrics",
    "pc",
    "pcmci",
]
