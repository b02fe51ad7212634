"""The chart of a review: the value of the position, and the score, round by round."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

MOST_TICKS = 5
MOST_COLUMNS = 10


class ValueChart(NamedTuple):
    """Paths are in a box of 100 by 100, and places are percentages, so text keeps its size."""

    values: Sequence[float]  # one more than there are rounds
    scores: Sequence[float]

    @property
    def rounds(self) -> int:
        return max(1, len(self.values) - 1)

    @property
    def levels(self) -> range:
        highest = max(1, ceil(max(self.values)))
        step = _round_step(highest / MOST_TICKS)
        return range(0, highest + step, step)

    @property
    def columns(self) -> range:
        return range(0, self.rounds + 1, _round_step(self.rounds / MOST_COLUMNS))

    def left(self, t: float) -> float:
        return round(100 * t / self.rounds, 2)

    def top(self, value: float) -> float:
        return round(100 - 100 * value / self.levels[-1], 2)

    def path(self, series: Sequence[float]) -> str:
        return "M" + " ".join(f"{self.left(t):g},{self.top(y):g}" for t, y in enumerate(series))


def _round_step(least: float) -> int:
    steps = (lead * 10**power for power in range(9) for lead in (1, 2, 5))
    return int(next(step for step in steps if step >= least))
