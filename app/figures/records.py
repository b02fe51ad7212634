"""The board of a game on a data set: one row, and what the earlier rows say about it."""

import re
from collections import Counter
from statistics import fmean
from typing import NamedTuple

from app.datasets.cells import folded, shortened, words_of
from app.engine.classes.base import HypothesisClass
from app.engine.position import Round
from app.engine.uploaded import Dataset, Record
from app.engine.view import View
from app.figures import curves
from app.figures.board import Board, Scene
from app.figures.curves import Curve

MOST_STRIPS = 4
MOST_TALLIES = 14


class Strip(NamedTuple):
    """A column of numbers as a line. Places are percentages."""

    name: str
    dots: list[tuple[float, int]]  # with each one's label
    asked: float | None
    strength: float


class Tally(NamedTuple):
    text: str
    plus: int
    minus: int

    @property
    def state(self) -> str:
        return (
            "says-plus"
            if self.plus > self.minus
            else "says-minus"
            if self.minus > self.plus
            else ""
        )


class Records(Board):
    template = "boards/records.html"
    title = "This row"
    mind_title = "Clues from the earlier rows"

    hypotheses: Dataset

    @classmethod
    def fits(cls, hypotheses: HypothesisClass) -> bool:
        return isinstance(hypotheses, Dataset)

    def instance_text(self, x: Record) -> str:
        return shortened(", ".join(filter(None, x["cells"])), 36)

    def meaning(self, y: int) -> str:
        return self.hypotheses.positive if y == 1 else self.hypotheses.negative

    def curves(self, seen: View) -> list[Curve]:
        return [curves.mistakes(-(-seen.max_rounds // 2), "what tossing a coin would make")]

    def row_of(self, scene: Scene) -> Record | None:
        """The row in question, or else the one just played."""
        past = scene.view.past
        return scene.x or (past[-1].x if past else None)

    def fields(self, scene: Scene) -> list[tuple[str, str, list[tuple[str, str]]]]:
        """Each column's name and use, and its cell in parts, with the way that each part leans."""
        x = self.row_of(scene)
        if x is None:
            return []
        counts, fields = self._counts(scene.view.past), []
        for at, (name, use) in enumerate(self._columns):
            cell = x["cells"][at]
            parts = re.split(r"(\s+)", cell) if use == "text" else [cell]
            leanings = [self._tally(counts, at, part).state for part in parts]
            fields.append((name, use, list(zip(parts, leanings, strict=True))))
        return fields

    def tallies(self, scene: Scene) -> list[Tally]:
        """The words and categories of this row that were seen before, the most one-sided first."""
        x, counts = self.row_of(scene), self._counts(scene.view.past)
        found = [
            self._tally(counts, at, token)._replace(
                text=token if use == "text" else f"{name}: {x['cells'][at]}"
            )
            for at, (name, use) in enumerate(self._columns)
            if x
            for token in self._tokens(at, x["cells"][at])
        ]
        seen = [tally for tally in found if tally.plus or tally.minus]
        seen.sort(key=lambda each: -abs(each.plus - each.minus) / (each.plus + each.minus + 2))
        return seen[:MOST_TALLIES]

    def strips(self, scene: Scene) -> list[Strip]:
        """The columns of numbers that have told the labels apart best so far."""
        past, strips = scene.view.past, []
        for at, (name, use) in enumerate(self._columns):
            if use != "number":
                continue
            known = [(each.x["numbers"][at], each.y) for each in past]
            known = [(value, y) for value, y in known if value is not None]
            asked = scene.x["numbers"][at] if scene.x else None
            if known:
                strips.append(_strip(name, known, asked))
        return sorted(strips, key=lambda strip: -strip.strength)[:MOST_STRIPS]

    @property
    def _columns(self) -> list[tuple[str, str]]:
        return list(zip(self.hypotheses.columns, self.hypotheses.uses, strict=True))

    def _tokens(self, at: int, cell: str) -> list[str]:
        use = self.hypotheses.uses[at]
        if use == "text":
            return list(dict.fromkeys(words_of(cell)))
        return [folded(cell)] if use == "category" and cell else []

    def _counts(self, past: tuple[Round, ...]) -> Counter[tuple[int, str, int]]:
        return Counter(
            (at, token, played.y)
            for played in past
            for at, cell in enumerate(played.x["cells"])
            for token in self._tokens(at, cell)
        )

    def _tally(self, counts: Counter[tuple[int, str, int]], at: int, text: str) -> Tally:
        tokens = self._tokens(at, text)
        return Tally(text, *(sum(counts[at, token, y] for token in tokens) for y in (1, -1)))


def _strip(name: str, known: list[tuple[float, int]], asked: float | None) -> Strip:
    values = [value for value, _ in known] + ([] if asked is None else [asked])
    low, span = min(values), max(values) - min(values)

    def place(value: float) -> float:
        return round(4 + 92 * (value - low) / span, 1) if span else 50

    dots = [(place(value), y) for value, y in known]
    plus, minus = ([at for at, y in dots if y == side] for side in (1, -1))
    gap = abs(fmean(plus) - fmean(minus)) if plus and minus else 0
    scatter = 5 + sum(_deviation(side) for side in (plus, minus) if side)
    return Strip(name, dots, None if asked is None else place(asked), gap / scatter)


def _deviation(places: list[float]) -> float:
    mean = fmean(places)
    return fmean([abs(place - mean) for place in places])
