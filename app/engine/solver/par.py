"""Par: the best score that the player's seat can reach, and how sure that is."""

from collections import deque
from random import Random
from typing import Literal, NamedTuple

from app.engine import referee
from app.engine.adversaries.probing import MOST_ROUNDS, Probing
from app.engine.adversaries.splitting import Splitting
from app.engine.classes.halfspaces import Halfspaces
from app.engine.learners.voting import VotingLearner
from app.engine.position import Position
from app.engine.setup import Setup
from app.engine.solver import records
from app.engine.solver.play import best_line, ldim
from app.engine.solver.search import OutOfBudget
from app.engine.solver.tree import has_tree
from app.engine.spaces.listed import Listed

ParKind = Literal["optimal", "best_known", "algorithm"]
MOST_SPLITTING_NODES = 5000


class Par(NamedTuple):
    value: float | None = None  # None also for "algorithm": that par is counted during the game
    kind: ParKind | None = None


UNKNOWN = Par()


def par_without_search(setup: Setup) -> Par | None:
    """The par of a new game if no search is needed to settle it, unknown or not."""
    hypotheses = setup.hypotheses
    if setup.adversary and setup.adversary.lucky:
        return Par(None, "algorithm") if setup.pacer else UNKNOWN
    if setup.target is not None or setup.opponent is None:
        return UNKNOWN
    if setup.opponent == "ellipsoid" and isinstance(hypotheses, Halfspaces):
        return UNKNOWN if hypotheses.bias else _record(hypotheses, setup.max_rounds)
    space = setup.space()
    return None if isinstance(space, Listed) and has_tree(space.hypotheses) else UNKNOWN


def par_of(setup: Setup) -> Par:
    known = par_without_search(setup)
    return par_from(referee.replay(setup, "", [])) if known is None else known


def par_from(position: Position) -> Par:
    """The exact par from a position on, with its mistakes so far, or unknown."""
    space = position.space
    if position.setup.target is not None:
        return UNKNOWN
    if not (isinstance(space, Listed) and has_tree(space.hypotheses)):
        return UNKNOWN
    try:
        value = _still_to_come(position, space, position.setup.max_rounds - position.t)
    except OutOfBudget:
        return UNKNOWN
    return UNKNOWN if value is None else Par(position.score + value, "optimal")


def _still_to_come(position: Position, space: Listed, rounds: int) -> int | None:
    if isinstance(position.learner, VotingLearner):
        line = best_line(position.learner, space)
        mistakes = sum(mistake for *_, mistake in line[:rounds])
        # With too few rounds, another line might err sooner than this one.
        return mistakes if len(line) <= rounds or mistakes == rounds else None
    if isinstance(position.adversary, Probing):
        return ldim(space) if position.setup.max_rounds >= MOST_ROUNDS else None
    if isinstance(position.adversary, Splitting):
        return min(rounds, _shortest_splitting(space))
    return None


def _shortest_splitting(space: Listed) -> int:
    """Every round against `splitting` is a mistake, so the best game is the shortest."""
    if space.hypotheses.divisible:
        return ldim(space)
    frontier = deque([(space, 0)])
    for _ in range(MOST_SPLITTING_NODES):
        space, depth = frontier.popleft()
        x = space.even_question(Random(0))
        if x is None:
            return depth
        frontier.extend((side, depth + 1) for y in (1, -1) if (side := space.restrict(x, y)))
    raise OutOfBudget


def _record(hypotheses: Halfspaces, max_rounds: int) -> Par:
    key = hypotheses.d, hypotheses.r
    if key in records.OPTIMAL:
        par = Par(records.OPTIMAL[key], "optimal")
    elif key in records.BEST_KNOWN:
        par = Par(records.BEST_KNOWN[key], "best_known")
    else:
        return UNKNOWN
    # Every round of a record run is a mistake, so a shorter game can be perfect.
    return Par(max_rounds, "optimal") if max_rounds < (par.value or 0) else par
