"""A set of nodes that empties in constant time and lists its members in order of arrival."""

from typing import NamedTuple

import numpy as np

from andrey.compiled.jit import record

_COUNT, _CLOCK = 0, 1


@record
class NodeSet(NamedTuple):
    members: np.ndarray
    added_at: np.ndarray
    state: np.ndarray

    def clear(self) -> None:
        self.state[_COUNT] = 0
        self.state[_CLOCK] += 1

    def length(self) -> int:
        return self.state[_COUNT]

    def has(self, node: int) -> bool:
        return self.added_at[node] == self.state[_CLOCK]

    def include(self, node: int) -> None:
        if self.added_at[node] != self.state[_CLOCK]:
            self.added_at[node] = self.state[_CLOCK]
            self.members[self.state[_COUNT]] = node
            self.state[_COUNT] += 1


def node_set(nodes: int) -> NodeSet:
    """An empty set with room for `nodes` nodes."""
    return NodeSet(np.empty(nodes, np.int64), np.full(nodes, -1), np.zeros(2, np.int64))
