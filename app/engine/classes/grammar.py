"""Numbers the binary trees that a set of leaves and operators can make.

An expression is a leaf or (operator, left, right). Those with k operators are in order of the
size of the left side, then the operator, then the two sides. The side with more choices
changes fastest, since numpy is slow along a short last axis.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.engine.errors import Invalid
from app.engine.reading import quote

Symbol = int | str
Expression = Any
Values = NDArray[Any]
# Given an operator, left values and right ones that broadcast, fills in their table.
Apply = Callable[[Any, Values, Values, Values], object]


@dataclass(frozen=True)
class Grammar:
    leaves: tuple[Symbol, ...]
    operators: tuple[Symbol, ...]
    roots: tuple[Symbol, ...]  # the operators that may stand at the top

    def count(self, k: int) -> int:
        """How many expressions have k operators."""
        return len(self.roots) * _pairs(len(self.leaves), len(self.operators), k)

    def _inner(self, k: int) -> int:
        return _count(len(self.leaves), len(self.operators), k)

    def expression(self, k: int, index: int, top: bool = True) -> Expression:
        if k == 0:
            return self.leaves[index]
        operators = self.roots if top else self.operators
        for i in range(k):
            lefts, rights = self._inner(i), self._inner(k - 1 - i)
            if index < len(operators) * lefts * rights:
                break
            index -= len(operators) * lefts * rights
        operator, sides = divmod(index, lefts * rights)
        left, right = divmod(sides, rights) if lefts <= rights else divmod(sides, lefts)[::-1]
        return (
            operators[operator],
            self.expression(i, left, False),
            self.expression(k - 1 - i, right, False),
        )

    def truths(self, sizes: Sequence[int], leaves: Values, apply: Apply) -> NDArray[np.bool_]:
        """The value of every expression of these sizes, given the values of the leaves."""
        inner = [leaves]
        for k in range(1, max(sizes)):
            inner.append(np.empty(self._inner(k), dtype=leaves.dtype))
            _fill(inner[k], [k], self.operators, inner, apply)
        truths = np.empty(sum(map(self.count, sizes)), dtype=bool)
        _fill(truths, sizes, self.roots, inner, apply)
        return truths

    def read(self, raw: Any, name: str, most: int, top: bool = True) -> tuple[Expression, int]:
        """An expression of at most so many operators, and how many it has."""
        if not top and type(raw) in (int, str) and raw in self.leaves:
            return raw, 0
        operators = self.roots if top else self.operators
        is_node = isinstance(raw, list | tuple) and len(raw) == 3 and type(raw[0]) in (int, str)
        if not is_node or raw[0] not in operators:
            leaf = "" if top else f"one of {quote(self.leaves)} or "
            raise Invalid(
                f"{name} has {quote(raw)} where it needs {leaf}a list of three "
                f"that starts with one of {quote(operators)}."
            )
        if most < 1:
            raise Invalid(f"{name} is longer than the class allows.")
        left, used = self.read(raw[1], name, most - 1, False)
        right, more = self.read(raw[2], name, most - 1 - used, False)
        return (raw[0], left, right), 1 + used + more


def _fill(
    out: Values, sizes: Sequence[int], operators: Sequence[Any], inner: list[Values], apply: Apply
) -> None:
    start = 0
    for k in sizes:
        for i in range(k):
            left, right = inner[i], inner[k - 1 - i]
            for operator in operators:
                table = out[start : start + len(left) * len(right)]
                start += table.size
                if len(left) <= len(right):
                    apply(operator, left[:, None], right, table.reshape(len(left), -1))
                else:
                    apply(operator, left, right[:, None], table.reshape(len(right), -1))


@cache
def _count(leaves: int, operators: int, k: int) -> int:
    return operators * _pairs(leaves, operators, k) if k else leaves


@cache
def _pairs(leaves: int, operators: int, k: int) -> int:
    return sum(
        _count(leaves, operators, i) * _count(leaves, operators, k - 1 - i) for i in range(k)
    )
