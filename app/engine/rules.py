"""The online update rules of the second lecture, for games and for data sets alike.

A row is given by its non-zeros, so a step costs what the row holds: `at` says which features,
each at most once, and `x` their values. For a dense row, `at` is `ALL`. Labels are 1 and -1.
"""

from math import log2

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indexes = NDArray[np.intp] | NDArray[np.int32]
ALL = slice(None)


class PerceptronRule:
    """Start at w = 0. Whenever y·⟨w, x⟩ ≤ 0, add y·x to w. For a bias, add a constant feature."""

    def __init__(self, w: Array) -> None:
        self.w = w

    def predict(self, at: Indexes | slice, x: Array) -> int:
        return 1 if self.w[at].dot(x) > 0 else -1

    def step(self, at: Indexes | slice, x: Array, y: int) -> int:
        """Learn from one row. Returns what it had predicted."""
        margin = float(self.w[at].dot(x))
        if y * margin <= 0:
            self.w[at] += y * x
        return 1 if margin > 0 else -1


class WinnowRule:
    """Start d weights at 1, and say +1 when the lit ones add up to d/2.

    After a missed +1, double the lit weights. After a false alarm, multiply them by `demotion`:
    0 is the lecture's rule, and 1/2 survives noisy labels.
    """

    def __init__(self, w: Array, demotion: float = 0) -> None:
        self.w, self.demotion = w, demotion

    def predict(self, lit: Indexes) -> int:
        return 1 if self.w[lit].sum() >= len(self.w) / 2 else -1

    def step(self, lit: Indexes, y: int) -> int:
        """Learn from one row. Returns what it had predicted."""
        prediction = self.predict(lit)
        if prediction != y:
            self.w[lit] *= 2 if y == 1 else self.demotion
        return prediction


class ExpertWeights:
    """Each error multiplies an expert's weight by β. The experts in `lit` say +1, the rest -1.

    Weighted Majority has β = 1/2 and follows the vote. Hedge has β = exp(-η) and plays the share.
    """

    def __init__(self, errors: Array, beta: float = 0.5) -> None:
        self.errors, self.beta = errors, beta  # only their differences matter
        self._rescale()

    def share(self, lit: Indexes) -> float:
        """The part of all weight that says +1."""
        return float(self.w[lit].sum()) / self._total

    def predict(self, lit: Indexes) -> int:
        return 1 if self.share(lit) >= 0.5 else -1

    def step(self, lit: Indexes, y: int) -> int:
        """Learn from one row. Returns what Weighted Majority had predicted."""
        plus = float(self.w[lit].sum())
        prediction = 1 if 2 * plus >= self._total else -1
        # Charging an error to all the others is the same as taking one off the lit experts.
        self.errors[lit] -= y
        self.w[lit] = self.beta ** (self.errors[lit] - self._fewest)
        self._total += plus * (self.beta**-y - 1)
        if not 2**-10 < self._total / self._total_at_rescale < 2**10:
            self._rescale()
        return prediction

    def _rescale(self) -> None:
        self._fewest = self.errors.min()
        self.w: Array = self.beta ** (self.errors - self._fewest)
        self._total = self._total_at_rescale = float(self.w.sum())


def winnow_bound(d: int, k: int) -> float:
    """Mistakes on an OR of k of d features."""
    return 2 * k * log2(d) + 2


def majority_bound(experts: int, best: float) -> float:
    """Weighted Majority's mistakes, if the best expert makes `best`."""
    return (best + log2(experts)) / log2(4 / 3)
