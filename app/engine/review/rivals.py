"""The built-in learners on the instances and labels of a Learner's game."""

from collections.abc import Sequence
from random import Random

from app.engine.classes.base import FiniteClass, HypothesisClass
from app.engine.errors import Unverified
from app.engine.learners import LEARNERS
from app.engine.position import Round
from app.engine.protocols import Cost, Learner
from app.engine.review.report import Rival

MOST_ROUNDS = {Cost.LIGHT: 2000, Cost.ARRAYS: 100, Cost.SEARCH: 200}
MOST_VOTES = 10**8


def rivals(hypotheses: HypothesisClass, seed: str, rounds: Sequence[Round]) -> tuple[Rival, ...]:
    """Every learner that fits the class and can play so many rounds quickly."""
    played = (
        _rival(learner, hypotheses, seed, rounds)
        for learner in LEARNERS.values()
        if _quick(learner, hypotheses, len(rounds))
    )
    return tuple(filter(None, played))


def _quick(learner: type[Learner], hypotheses: HypothesisClass, rounds: int) -> bool:
    if learner.misfit(hypotheses) or rounds > MOST_ROUNDS[learner.cost(hypotheses)]:
        return False
    voters = hypotheses.size if learner.counts_votes and isinstance(hypotheses, FiniteClass) else 0
    return voters * rounds <= MOST_VOTES


def _rival(
    kind: type[Learner], hypotheses: HypothesisClass, seed: str, rounds: Sequence[Round]
) -> Rival | None:
    # A pacer draws from the same stream, so a randomized learner scores here what it did there.
    learner = kind.start(hypotheses, Random(f"{seed}:pacer"))
    space, predictions = hypotheses.space(kind.counts_votes), []
    losses: list[float] = []
    try:
        for played in rounds:
            if kind.most_mistakes and sum(losses) >= kind.most_mistakes:
                return None
            predictions.append(learner.predict(played.x, space))
            losses.append(hypotheses.loss(predictions[-1], played.y))
            learner = learner.update(played.x, played.y, predictions[-1])
            if kind.counts_votes:
                space = space.recall(played.x, played.y)
    except Unverified:
        return None
    return Rival(kind.name, kind.title, tuple(predictions), tuple(losses))
