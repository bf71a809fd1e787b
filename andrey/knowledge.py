"""What the user knows before seeing the data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

import numpy as np

from andrey.graph.rules import FORBIDDEN, REQUIRED, Rules
from andrey.graph.structure import Label, position_of

Pair = tuple[Label, Label]


@dataclass(frozen=True)
class Knowledge:
    """Background knowledge. Variables go by column name or by position.

    Parameters
    ----------
    required : list of (cause, effect)
        Edges that the graph has.
    forbidden : list of (cause, effect)
        Edges that it has not. The pair can still be joined the other way, unless both are listed.
    tiers : list of lists
        Groups in time order: nothing causes a variable of an earlier tier. Variables in no tier
        are free.

    Examples
    --------
    >>> import andrey
    >>> known = andrey.Knowledge(required=[("raf", "mek")], tiers=[["pka"], ["erk", "akt"]])
    >>> fit = andrey.pc(andrey.data.load_dataset("sachs").data, knowledge=known)
    >>> sorted(edge[:2] for edge in fit.structure.edges() if edge.mark == "->")
    [('jnk', 'pkc'), ('p38', 'pkc'), ('pka', 'akt'), ('pka', 'erk'), ('raf', 'mek')]
    """

    required: Sequence[Pair] = ()
    forbidden: Sequence[Pair] = ()
    tiers: Sequence[Sequence[Label]] = ()

    def __post_init__(self) -> None:
        for name in ("required", "forbidden", "tiers"):
            object.__setattr__(self, name, _groups(name, getattr(self, name)))
        _check(self.required, self.forbidden, self.tiers)

    def to_json(self) -> dict[str, Any]:
        return {name: list(map(list, groups)) for name, groups in vars(self).items()}

    def rules(self, labels: tuple[Label, ...], order: np.ndarray) -> Rules:
        """This knowledge over the variables of a table whose k-th is the column `order[k]`."""
        variable = order.argsort().tolist()
        by_name = dict(zip(labels, variable, strict=True))

        def find(node: Label) -> int:
            try:
                return by_name[node] if node in by_name else variable[position_of(node, labels)]
            except ValueError as error:
                raise ValueError(f"knowledge: {error}") from None

        groups = [[list(map(find, group)) for group in part] for part in vars(self).values()]
        # A name and a position may turn out to be one variable, so the checks run again.
        _check(*([[labels[order[k]] for k in group] for group in part] for part in groups))
        required, forbidden, tiers = groups
        tier, code = np.full(len(labels), -1), np.zeros((len(labels),) * 2, np.int8)
        for rank, members in enumerate(tiers):
            tier[members] = rank
        code[(tier[:, None] >= 0) & (tier[:, None] < tier)] = FORBIDDEN
        for cause, effect in forbidden:
            code[effect, cause] = FORBIDDEN
        for cause, effect in required:
            code[effect, cause], code[cause, effect] = REQUIRED, FORBIDDEN
        return Rules(code, tier)


def _groups(name: str, groups: Any) -> tuple[tuple[Label, ...], ...]:
    def is_list(value: Any) -> bool:
        return isinstance(value, Iterable) and not isinstance(value, str | bytes)

    shape = "lists of variables" if name == "tiers" else "(cause, effect) pairs"
    found = []
    for group in groups if is_list(groups) else [] if groups is None else [groups]:
        nodes = tuple(group) if is_list(group) else (None,)
        ordered = name == "tiers" or (len(nodes) == 2 and not isinstance(group, set | frozenset))
        if not (ordered and all(isinstance(node, str | int | np.integer) for node in nodes)):
            raise ValueError(f"knowledge: {name} must be a list of {shape}, but holds {group!r}.")
        found.append(tuple(str(node) if isinstance(node, str) else int(node) for node in nodes))
    return tuple(found)


def _check(required: Sequence[Any], forbidden: Sequence[Any], tiers: Sequence[Any]) -> None:
    """Raise if the knowledge contradicts itself."""
    seen: dict[Label, int] = {}
    for rank, members in enumerate(tiers):
        for node in members:
            if seen.setdefault(node, rank) != rank:
                raise ValueError(f"knowledge: {node!r} is in two tiers. Keep it in one.")
    if both := set(map(tuple, required)) & set(map(tuple, forbidden)):
        cause, effect = min(both, key=str)
        raise ValueError(f"knowledge: {cause!r} -> {effect!r} is both required and forbidden.")
    before: TopologicalSorter[Any] = TopologicalSorter()
    for cause, effect in required:
        before.add(effect, cause)
    for rank, (earlier, later) in enumerate(pairwise(filter(None, tiers))):
        before.add((rank,), *earlier)  # A tuple stands for the border between two tiers.
        for node in later:
            before.add(node, (rank,))
    try:
        before.prepare()
    except CycleError as error:
        steps = ("a later tier:" if isinstance(n, tuple) else f"{n!r} ->" for n in error.args[1])
        problem = "go against the tiers" if tuple in map(type, error.args[1]) else "form a cycle"
        path = " ".join(steps).removesuffix(" ->")
        raise ValueError(f"knowledge: the required edges {problem}: {path}.") from None
