"""Memoised searches for the Littlestone dimension and for a voting learner's worst case."""

from collections.abc import Callable, Iterator
from typing import Protocol

from app.engine.solver.tree import Splits, Tree

BUDGET = 6_000_000  # splits looked at: a few seconds
DEEPEST = 200  # keeps a search inside Python's recursion limit
REMEMBERED_BYTES = 4 * 2**20


class OutOfBudget(Exception):
    """The answer is unknown. It is never guessed."""


class Side(Protocol):
    """A set of hypotheses, as a voting learner weighs it."""

    @property
    def size(self) -> int: ...

    @property
    def first(self) -> int: ...


class Voter(Protocol):
    @property
    def name(self) -> str: ...

    def weigh(self, side: Side) -> int: ...

    def ceiling(self, side: Side) -> int: ...


class Node:
    """A `Side` inside a search."""

    __slots__ = ("bits", "search", "splits")

    def __init__(self, search: "Search", bits: int, splits: Splits | None = None) -> None:
        self.search = search
        self.bits = bits
        self.splits = splits

    @property
    def size(self) -> int:
        return self.bits.bit_count()

    @property
    def first(self) -> int:
        return (self.bits & -self.bits).bit_length() - 1


class Search:
    """One budget of work on a tree. What it proves stays with the tree for later searches."""

    def __init__(self, tree: Tree, budget: int = BUDGET) -> None:
        self.tree = tree
        self.budget = budget
        remembered = sum(map(len, tree.known.values()))
        if remembered * (150 + tree.hypotheses.size // 8) > REMEMBERED_BYTES:
            tree.known = {}

    def splits(self, node: int, inherited: Splits | None = None) -> Splits:
        splits = self.tree.splits(node, inherited)
        # Wide sets take longer to handle, and more memory to remember.
        self.spend(
            (8 + len(splits if inherited is None else inherited)) * (1 + (node.bit_length() >> 12))
        )
        return splits

    def spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise OutOfBudget

    def _decide(self, quantity: str, node: int, k: int, prove: Callable[[], bool]) -> bool:
        known = self.tree.known.setdefault(quantity, {})
        least, most = known.get(node, (0, DEEPEST))
        if least < k <= most:
            least, most = known[node] = (k, most) if prove() else (least, k - 1)
        return k <= least

    def shatters(self, node: int, k: int, inherited: Splits | None = None) -> bool:
        """Whether Ldim(node) ≥ k: some x has both sides at k - 1 or more."""
        tree = self.tree
        if k <= 1 or tree.labellings(node) < 1 << k:
            return k < 0 or tree.labellings(node) >= 1 << k

        def prove() -> bool:
            splits = self.splits(node, inherited)
            for plus in splits:
                small, large = sorted(tree.sides(node, plus), key=tree.labellings)
                if tree.labellings(small) < 1 << (k - 1):
                    return False  # the remaining splits are less even still
                if self.shatters(small, k - 1, splits) and self.shatters(large, k - 1, splits):
                    return True
            return False

        return self._decide("ldim", node, k, prove)

    def ldim(self, node: int, inherited: Splits | None = None) -> int:
        k = self.tree.labellings(node).bit_length() - 1
        while not self.shatters(node, k, inherited):
            k -= 1
        return k

    def moves(self, voter: Voter, node: int, splits: Splits) -> Iterator[tuple[int, int, int, int]]:
        """For each split: its +1 side, the prediction, the child if it errs, and if it is right."""
        for plus in splits:
            self.spend(4)
            weights = [voter.weigh(Node(self, side, splits)) for side in (plus, node ^ plus)]
            positive, negative = self.tree.sides(node, plus)
            if weights[0] >= weights[1]:
                yield plus, 1, negative, positive
            else:
                yield plus, -1, positive, negative

    def forces(
        self, voter: Voter, node: int, k: int, inherited: Splits | None = None, depth: int = 0
    ) -> bool:
        """Whether Nature can make the voter err k more times. It may also let it be right."""
        if k <= 1 or self.tree.labellings(node) <= k:
            return self.tree.labellings(node) > k
        if voter.ceiling(Node(self, node, inherited)) < k:
            return False
        if max(k, depth) > DEEPEST:
            raise OutOfBudget

        def prove() -> bool:
            splits = self.splits(node, inherited)
            spared = []
            for _, _, erred, right in self.moves(voter, node, splits):
                if self.forces(voter, erred, k - 1, splits, depth + 1):
                    return True
                spared.append(right)
            return any(self.forces(voter, right, k, splits, depth + 1) for right in spared)

        return self._decide(voter.name, node, k, prove)

    def worst_case(self, voter: Voter, node: int) -> int:
        """The most mistakes that Nature can force on the voter from here."""
        k = min(voter.ceiling(Node(self, node)), self.tree.labellings(node) - 1)
        while not self.forces(voter, node, k):
            k -= 1
        return k
