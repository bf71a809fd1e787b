"""Read the bundled Bayesian networks, and sample from them."""

import gzip
import json
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from andrey.data.dataset import signed_weights
from andrey.data.mixed import cell_of, draw_categories
from andrey.data.scm import propagate
from andrey.graph import Graph
from andrey.graph.equivalence import causal_order_of

_VARIABLE = re.compile(r"variable (\S+) \{\s*type discrete \[ \d+ \] \{ (.*?) \};")
_PROBABILITY = re.compile(r"probability \( (\S+) (?:\| (.*?) )?\) \{(.*?)\}", re.DOTALL)
_TABLE_ROW = re.compile(r"(?:\((.*?)\)|table) (.*?);")


class CategoricalNetwork(NamedTuple):
    names: list[str]
    states: list[list[str]]
    parents: list[list[int]]
    tables: list[np.ndarray]  # a row for each combination of the parents' states


def read_bif(path: Path) -> CategoricalNetwork:
    """Read a network in the Bayesian Interchange Format, as bnlearn writes it."""
    text = gzip.decompress(path.read_bytes()).decode()
    states = {name: listed.split(", ") for name, listed in _VARIABLE.findall(text)}
    names, parents, tables = list(states), {}, {}
    for child, listed, body in _PROBABILITY.findall(text):
        parents[child] = listed.split(", ") if listed else []
        table = np.empty([len(states[name]) for name in (*parents[child], child)])
        for given, probabilities in _TABLE_ROW.findall(body):
            pairs = zip(parents[child], given.split(", ") if given else [], strict=True)
            cell = tuple(states[parent].index(state) for parent, state in pairs)
            table[cell] = probabilities.split(", ")
        tables[child] = table.reshape(-1, table.shape[-1])
    return CategoricalNetwork(
        names,
        list(states.values()),
        [[names.index(parent) for parent in parents[name]] for name in names],
        [tables[name] for name in names],
    )


def sample_categories(
    network: CategoricalNetwork, rows: int, rng: "np.random.Generator"
) -> tuple[np.ndarray, Graph]:
    """State codes from the network's own tables, a row a variable, and its DAG."""
    arrows = _arrows(network)
    codes = np.empty((len(arrows), rows), np.int64)
    for child in causal_order_of(arrows):
        parents = network.parents[child]
        cell = cell_of(codes[parents], [len(network.states[parent]) for parent in parents], rows)
        codes[child] = draw_categories(network.tables[child][cell], rng)
    return codes, Graph.from_arrows(arrows, network.names)


def sample_linear(
    network: CategoricalNetwork, rows: int, rng: "np.random.Generator"
) -> tuple[np.ndarray, Graph]:
    """Linear Gaussian variables on the network's DAG, with random weights, and that DAG."""
    weights = _arrows(network).astype(np.float64)
    weights[weights != 0] = signed_weights(rng, int(np.count_nonzero(weights)), (0.5, 2.0))
    variables = rng.standard_normal((len(weights), rows))
    propagate(variables, weights, causal_order_of(weights), scale="internal")
    return variables, Graph.from_weights(weights, network.names)


def sample_gaussian(path: Path, rows: int, rng: "np.random.Generator") -> tuple[np.ndarray, Graph]:
    """Variables from a linear Gaussian network's own coefficients, and its DAG."""
    families = json.loads(path.read_bytes())["cpds"]
    names = list(families)
    weights, variables = np.zeros((len(names), len(names))), rng.standard_normal((len(names), rows))
    for child, family in enumerate(families.values()):
        coefficients = {name: value for name, [value] in family["coefficients"].items()}
        variables[child] *= family["variance"][0] ** 0.5
        variables[child] += coefficients.pop("(Intercept)")
        weights[[names.index(name) for name in coefficients], child] = list(coefficients.values())
    propagate(variables, weights, causal_order_of(weights))
    return variables, Graph.from_weights(weights, names)


def _arrows(network: CategoricalNetwork) -> np.ndarray:
    arrows = np.zeros((len(network.names),) * 2, np.bool_)
    for child, parents in enumerate(network.parents):
        arrows[parents, child] = True
    return arrows
