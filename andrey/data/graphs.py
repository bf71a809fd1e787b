"""Random DAGs. Each family draws a skeleton with a set number of edges, then directs it."""

from collections.abc import Callable

import numpy as np

Pairs = set[tuple[int, int]]

_REWIRED = 0.2
_NODES_A_HUB = 10


def random_dag(family: str, nodes: int, density: float, rng: "np.random.Generator") -> np.ndarray:
    """Rows `[cause, effect]`, with `cause < effect`, for a DAG of mean degree `density`.

    A density above `nodes - 1` gives the complete graph.
    """
    if not 0 <= density < np.inf:
        raise ValueError(f"density is the mean degree, so it must be at least 0, not {density!r}.")
    count = min(round(density * nodes / 2), nodes * (nodes - 1) // 2)
    pairs = np.array(sorted(FAMILIES[family](nodes, count, rng)), np.int64).reshape(-1, 2)
    # Hubs come first, as causes: with dozens of parents each would be a different problem.
    rank = np.arange(nodes) if family in ("scale_free", "hub") else rng.permutation(nodes)
    return np.sort(rank[pairs], axis=1)


def _erdos_renyi(nodes: int, count: int, rng: "np.random.Generator") -> Pairs:
    return _topped_up(set(), nodes, count, rng)


def _scale_free(nodes: int, count: int, rng: "np.random.Generator") -> Pairs:
    """Barabasi and Albert: each new node links to earlier ones in proportion to their degree."""
    pairs: Pairs = set()
    degree = np.zeros(nodes)
    for node in range(1, nodes):
        links = min(node, round(count * node / (nodes - 1)) - len(pairs))
        pull = np.maximum(degree[:node], 1.0)
        chosen = rng.choice(node, links, replace=False, p=pull / pull.sum())
        pairs.update((earlier, node) for earlier in chosen.tolist())
        degree[chosen] += 1
        degree[node] = links
    return _topped_up(pairs, nodes, count, rng)


def _small_world(nodes: int, count: int, rng: "np.random.Generator") -> Pairs:
    """Watts and Strogatz: a ring of near neighbours, with a share of its edges drawn anew."""
    pairs: Pairs = set()
    for k in np.flatnonzero(rng.random(count) >= _REWIRED).tolist():
        reach, node = divmod(k, nodes)
        other = (node + reach + 1) % nodes
        pairs.add((min(node, other), max(node, other)))
    return _topped_up(pairs, nodes, count, rng)


def _hub(nodes: int, count: int, rng: "np.random.Generator") -> Pairs:
    """One node in ten is a hub, and every edge that can joins a hub to another node."""
    hubs = max(1, nodes // _NODES_A_HUB)
    spokes = hubs * (nodes - hubs)
    other, hub = np.divmod(rng.choice(spokes, min(count, spokes), replace=False), hubs)
    pairs = set(zip(hub.tolist(), (other + hubs).tolist(), strict=True))
    return _topped_up(pairs, nodes, count, rng)


def _topped_up(pairs: Pairs, nodes: int, count: int, rng: "np.random.Generator") -> Pairs:
    """`pairs`, with uniformly drawn ones added until there are `count`."""
    index = rng.choice(nodes * (nodes - 1) // 2, count, replace=False)
    later = ((1 + np.sqrt(1 + 8 * index)) // 2).astype(np.int64)
    for pair in zip((index - later * (later - 1) // 2).tolist(), later.tolist(), strict=True):
        if len(pairs) < count:
            pairs.add(pair)
    return pairs


FAMILIES: dict[str, Callable[[int, int, "np.random.Generator"], Pairs]] = {
    "erdos_renyi": _erdos_renyi,
    "scale_free": _scale_free,
    "small_world": _small_world,
    "hub": _hub,
}
