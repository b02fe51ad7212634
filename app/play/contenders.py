"""The games that par and the baselines played on a finished game's own board."""

from typing import NamedTuple

from app.engine import referee
from app.engine.position import Position, Round
from app.engine.view import view
from app.errors import NotFound
from app.figures.board import Scene
from app.figures.boards import board_for


class Run(NamedTuple):
    title: str
    summary: str
    scene: Scene
    rounds: list[Round]


class Runs(NamedTuple):
    runs: list[Run]
    t: int
    last: int


def runs_of(position: Position, t: int | None) -> Runs:
    """Each contender's game as it stood after round t, or at its end."""
    setup, seed = position.setup, position.seed
    if not (position.over and setup.contenders):
        raise NotFound("Algorithms are replayed only on a finished game that raced against them.")
    ends = [referee.rehearse(setup, seed, contender) for contender in setup.contenders]
    last = max(end.t for end in ends)
    t = last if t is None else min(t, last)
    runs = []
    for contender, end in zip(setup.contenders, ends, strict=True):
        rounds = [end.disclose(played) for played in end.past[:t]]
        seen = view(end if t >= end.t else referee.replay(setup, seed, rounds), setup.role)
        scene = Scene(board_for(setup.hypotheses), seen)
        runs.append(Run(contender.title, contender.summary, scene, rounds))
    return Runs(runs, t, last)
