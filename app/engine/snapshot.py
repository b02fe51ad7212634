"""A position as small JSON. With the telling rounds of the log, it gives the position back."""

from collections.abc import Iterable
from typing import Any

from app.engine.position import Cut, Position, Round
from app.engine.protocols import Snapshot
from app.engine.setup import Setup


def freeze(value: Any) -> Any:
    """A stored JSON value with tuples for lists, as the engine holds it."""
    return tuple(map(freeze, value)) if isinstance(value, list) else value


def take(position: Position) -> Snapshot:
    built_in = position.learner or position.adversary
    return {
        "opponent": built_in.snapshot() if built_in else {},
        "pacer": position.pacer.snapshot() if position.pacer else {},
        "pacer_score": position.pacer_score,
        "x": position.x,
        "prediction": position.prediction,
        "over": position.over,
        "stopped": position.stopped,
        "target": position.target,
    }


def restore(
    setup: Setup, seed: str, t: int, score: float, saved: Snapshot, telling: Iterable[Round]
) -> Position:
    space, cuts = setup.space(), []
    for played in telling:
        rest = space.recall(played.x, played.y)
        if rest is not space:
            space = rest
            cuts.append(Cut(played.t, played.x, played.y))
    hypotheses = setup.hypotheses
    learner, adversary, pacer = setup.learner, setup.adversary, setup.pacemaker
    return Position(
        setup=setup,
        seed=seed,
        space=space,
        learner=learner.restore(hypotheses, saved["opponent"]) if learner else None,
        adversary=adversary.restore(hypotheses, saved["opponent"]) if adversary else None,
        pacer=pacer.restore(hypotheses, saved["pacer"]) if pacer else None,
        t=t,
        score=score,
        pacer_score=saved["pacer_score"],
        cuts=tuple(cuts),
        x=freeze(saved["x"]),
        prediction=saved["prediction"],
        over=saved["over"],
        stopped=saved["stopped"],
        target=freeze(saved["target"]),
    )
