"""Every board. A class gets the first that fits it, and at worst the one that takes typed text."""

from functools import lru_cache

from app.engine.classes.base import HypothesisClass
from app.figures.board import Board
from app.figures.emails import Emails
from app.figures.number_line import NumberLine
from app.figures.records import Records
from app.figures.vectors import Plane, Vectors

_ALL: list[type[Board]] = [
    NumberLine,
    Emails,
    Plane,
    Vectors,
    Records,
]


@lru_cache(maxsize=256)
def board_for(hypotheses: HypothesisClass) -> Board:
    return next((each for each in _ALL if each.fits(hypotheses)), Board)(hypotheses)
