"""The review of a finished game, and the hint for one in play. Neither ever raises a refusal."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from app.engine import referee
from app.engine.errors import Unverified
from app.engine.position import Position, Round
from app.engine.review import advice, searched, solved
from app.engine.review.report import Advice, Review
from app.engine.review.rivals import MOST_VOTES, rivals
from app.engine.setup import Setup
from app.engine.solver.budget import Budget
from app.engine.solver.par import still_to_come
from app.engine.spaces.listed import Listed
from app.engine.text import signed

MOST_ROUNDS = 2000
TOO_LONG = f"A review covers games of up to {MOST_ROUNDS:,} rounds."
TOO_LARGE = "This class is too large to review a game of this length."
NO_LABELS = "A review values games in which the score counts mistakes."
UNSOLVED = "The solver cannot value the positions of this class."


def review(setup: Setup, seed: str, rounds: Sequence[Round], given: int = 0) -> Review:
    """A game's judgement, and for a Learner the built-in learners on the same sequence."""
    judged = judge(setup, seed, rounds, given)
    if setup.learner or len(rounds) > MOST_ROUNDS:
        return judged
    return replace(judged, rivals=rivals(setup.hypotheses, seed, rounds))


def judge(setup: Setup, seed: str, rounds: Sequence[Round], given: int = 0) -> Review:
    """Judge every round of a game but the first `given`, which the player did not choose."""
    if not setup.hypotheses.counts_mistakes:
        return Review("unknown", NO_LABELS)
    if setup.hypotheses.deals_target:
        return Review("unknown", UNSOLVED)
    if len(rounds) > MOST_ROUNDS:
        return Review("unknown", TOO_LONG)
    try:
        judged = _judged(setup, seed, rounds)
    except Unverified:
        judged = Review("unknown", UNSOLVED)
    return replace(judged, flaws=tuple(flaw for flaw in judged.flaws if flaw.t > given))


def hint(position: Position) -> Advice | None:
    """A good move for the seat whose turn it is, or None if none is known.

    The Learner's hint follows from the labels so far, never from a secret.
    """
    hypotheses = position.setup.hypotheses
    if position.over or not hypotheses.counts_mistakes or hypotheses.deals_target:
        return None
    with suppress(Unverified):
        if position.turn == "prediction":
            return _guess(position)
        if position.learner:
            return _attack(position) if position.turn == "x" else None
        if position.setup.target is None:
            if position.turn == "x":
                return advice.question(position, Budget())
            return advice.answer(position, position.x, position.prediction, Budget())
    return None


def _judged(setup: Setup, seed: str, rounds: Sequence[Round]) -> Review:
    start = referee.replay(setup, seed, [])
    if isinstance(start.space, Listed) and start.space.size * len(rounds) > MOST_VOTES:
        return Review("unknown", TOO_LARGE)
    positions = [start]
    for played in rounds:
        positions.append(_after(positions[-1], played))
    if setup.adversary:
        return solved.of_learner(positions, rounds, Budget())
    if not setup.learner:
        return solved.of_duel(positions, rounds, Budget())
    with suppress(Unverified):
        return solved.of_nature(positions, Budget())
    return searched.of_nature(positions)


def _after(position: Position, played: Round) -> Position:
    """The next position, as far as a review looks at it: without cuts or a pacer."""
    x, y, learner = played.x, played.y, position.learner
    return position._replace(
        t=played.t,
        score=played.score,
        space=position.space.recall(x, y),
        learner=learner and learner.update(x, y, played.prediction),
    )


def _attack(position: Position) -> Advice | None:
    budget = Budget()
    with suppress(Unverified):
        if still_to_come(position, budget) is not None:
            return advice.attack(position, budget)
    return searched.attack(position)


def _guess(position: Position) -> Advice | None:
    with suppress(Unverified):
        return advice.guess(position, position.x, Budget())
    labels = position.space.allowed(position.x)
    if len(labels) == 1:
        return advice.forced(labels[0])
    if not isinstance(position.space, Listed):
        return None
    plus, minus = position.space.votes(position.x)
    y = 1 if plus >= minus else -1
    why = (
        f"The vote is {max(plus, minus):,} to {min(plus, minus):,} for {signed(y)}, so a mistake "
        "on that side would at least halve the hypotheses."
    )
    return Advice({"prediction": y}, why, False)
