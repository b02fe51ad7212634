"""The second lecture's boards, which come before the more general ones that would also fit."""

from app.figures.board import Board
from app.figures.second import labels, mistakes, regret, structure

BOARDS: list[type[Board]] = [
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
]
