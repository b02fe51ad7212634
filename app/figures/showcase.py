"""A real position for the home page, on a size that no level uses."""

from functools import cache

from app.engine import referee
from app.engine.classes.halfspaces import Halfspaces
from app.engine.position import Round
from app.engine.setup import Setup
from app.engine.view import view
from app.figures.board import Scene
from app.figures.boards import board_for

MOVES = [((5, 2), 1), ((-2, 5), -1), ((3, 5), 1), ((-4, 2), -1)]
ASKED = (2, 6)


@cache
def showcase() -> tuple[Scene, list[Round]]:
    hypotheses = Halfspaces(d=2, r=6)
    positions = [referee.start(Setup.checked(hypotheses, "nature", "ellipsoid"), "")]
    rounds = []
    for x, y in MOVES:
        position, played = referee.play(positions[-1], {"x": list(x), "y": y})
        assert played is not None
        positions.append(position)
        rounds.append(played)
    now, earlier = view(positions[-1], "nature"), view(positions[1], "nature")
    return Scene(board_for(hypotheses), now, ASKED, earlier), rounds
