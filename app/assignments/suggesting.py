"""A rule that suits a game: giving up earns nothing, and a little bad luck costs nothing."""

from math import ceil
from random import Random
from statistics import fmean
from typing import NamedTuple

from app.engine import referee
from app.engine.position import Position
from app.engine.random_play import random_move
from app.engine.review.opening import LEAST_LEFT
from app.engine.setup import Setup
from app.play.game import shortfall

SEEDS = 8
GUESSED_GAMES = 24
LEAST_REACH = 4  # mistakes, for a Learner


class Suggestion(NamedTuple):
    par: float  # where each game has its own, the usual one
    slack: float
    reach: float


def _played_at_random(position: Position, rng: Random) -> float:
    while not position.over:
        position, _ = referee.play(position, random_move(position, rng))
    return position.score


def guessing_makes_par(setup: Setup, par: float) -> bool:
    """As it does against a Nature who contradicts every guess, and always halves what is left."""
    rng = Random(0)
    starts = (referee.start(setup, f"guess {n}") for n in range(GUESSED_GAMES))
    return all(_played_at_random(each, rng) <= par for each in starts)


def _rehearsed(setup: Setup) -> tuple[float, float]:
    """The usual score of par's algorithm, and the gap that should earn nothing, or 0 if unknown.

    The naive baseline earns about two points in five, and the usual score of random play none.
    """
    starts, rng = [referee.start(setup, f"rule {n}") for n in range(SEEDS)], Random(0)
    by_contender = zip(*(start.paces for start in starts), strict=True)
    par, *baselines = (fmean(pace[-1] for pace in paces) for paces in by_contender)
    lead = max((shortfall(setup.role, score, par) for score in baselines), default=0)
    chance = shortfall(setup.role, fmean(_played_at_random(each, rng) for each in starts), par)
    return par, min((gap for gap in (1.5 * lead, chance) if gap > 0), default=0)


def suggest(
    setup: Setup, par: float | None, lucky: bool, worst: float | None, openings: bool
) -> Suggestion:
    measured = 0.0
    if setup.contenders:
        usual, measured = _rehearsed(setup)
        par = round(usual, 2) if par is None else par
    par = par or 0
    if openings:  # an opening may hand over some mistakes, but it leaves at least this many
        return Suggestion(par, 0, max(LEAST_LEFT, ceil(par / 2)))
    whole = setup.hypotheses.counts_mistakes
    if worst is None:
        reach = par * (0.6 if lucky else 1)  # a game's own par may be lower than the usual one
    elif whole:
        reach = min(worst - par, max(measured or par, LEAST_REACH))
    else:
        reach = min(worst - par, measured or (worst - par) / 2)
    reach = reach if reach > 0 else 1
    slack = reach / 5 if lucky else 0
    if whole:
        return Suggestion(par, round(slack), max(1, int(reach)))
    return Suggestion(par, float(f"{slack:.2g}"), float(f"{reach:.2g}"))
