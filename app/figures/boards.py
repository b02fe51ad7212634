"""Every board. A class gets the first that fits it, and at worst the one that takes typed text."""

from functools import lru_cache

from app.engine.classes.base import HypothesisClass
from app.figures.board import Board
from app.figures.emails import Emails
from app.figures.formulas import Forest, Patterns
from app.figures.number_line import NumberLine
from app.figures.records import Records
from app.figures.second import labels, mistakes, regret, structure
from app.figures.shadows import Sliders
from app.figures.tiles import Numbers, Room
from app.figures.vectors import Plane, Vectors
from app.figures.workbench import Workbench
from app.figures.zoom import GridZoom, Zoom

_ALL: list[type[Board]] = [  # the more particular ones first
    GridZoom,
    mistakes.DotsBoard,
    mistakes.LampsBoard,
    regret.ExpertsBoard,
    regret.ChancesBoard,
    regret.TillerBoard,
    regret.RatesBoard,
    regret.LiedLine,
    labels.PoolBoard,
    labels.ClustersBoard,
    labels.SpiralsBoard,
    labels.WitnessesBoard,
    structure.CafesBoard,
    structure.FilmsBoard,
    structure.RecipesBoard,
    structure.QuartetsBoard,
    structure.NetworksBoard,
    NumberLine,
    Zoom,
    Patterns,
    Forest,
    Emails,
    Room,
    Numbers,
    Workbench,
    Plane,
    Sliders,
    Vectors,
    Records,
]


@lru_cache(maxsize=256)
def board_for(hypotheses: HypothesisClass) -> Board:
    return next((each for each in _ALL if each.fits(hypotheses)), Board)(hypotheses)
