"""What is fixed when a game starts: the class, who sits where, and how the game ends."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal, Self

from app.engine.adversaries import ADVERSARIES
from app.engine.classes import examples_of, read_class
from app.engine.classes.base import HypothesisClass
from app.engine.errors import Invalid
from app.engine.learners import LEARNERS
from app.engine.protocols import Adversary, BuiltIn, Cost, Hypothesis, Learner, Space
from app.engine.reading import quote, whole

Role = Literal["nature", "learner"]
DEFAULT_ROUNDS = 200


def opponents(role: Role) -> dict[str, type[Learner]] | dict[str, type[Adversary]]:
    """The built-ins that can face a player in this role."""
    return LEARNERS if role == "nature" else ADVERSARIES


def fitting_opponents(role: Role, kind: str) -> list[str]:
    """The opponents that can play some class of this kind."""
    return [
        name
        for name, opponent in opponents(role).items()
        if any(opponent.misfit(example) is None for example in examples_of(kind))
    ]


@dataclass(frozen=True)
class Setup:
    hypotheses: HypothesisClass
    role: Role  # the seat of the player who starts the game
    opponent: str | None  # the built-in in the other seat; None if a player sits there too
    max_rounds: int = DEFAULT_ROUNDS
    target: Hypothesis | None = None  # declared by Nature, and secret from the Learner
    stop_when_won: bool = False  # end as soon as no further mistake can be forced
    pacer: str | None = None  # a learner that runs beside the game on the same rounds

    @classmethod
    def checked(
        cls,
        hypotheses: HypothesisClass,
        role: Role,
        opponent: str | None,
        max_rounds: Any = DEFAULT_ROUNDS,
        target: Any = None,
        stop_when_won: bool = False,
        pacer: str | None = None,
    ) -> Self:
        """A setup from a player's words, or `Invalid` with the cause."""
        known = opponents(role)
        if opponent is not None:
            if opponent not in known:
                raise Invalid(
                    f"As {role}, the opponent is one of {', '.join(known)}, not {quote(opponent)}."
                )
            if reason := known[opponent].misfit(hypotheses):
                raise Invalid(f"{opponent} cannot play {hypotheses}. {reason}")
        if target is not None and role != "nature":
            raise Invalid("Only Nature may declare a target.")
        if role == "learner" and opponent and ADVERSARIES[opponent].lucky:
            pacer = pacer or _best_learner(hypotheses)
        setup = cls(
            hypotheses,
            role,
            opponent,
            whole(max_rounds, "max_rounds", 1, hypotheses.most_rounds),
            None if target is None else hypotheses.read_hypothesis(target),
            stop_when_won,
            pacer,
        )
        if setup.adversary is None and target is None and not setup.space().referees:
            raise Invalid(
                f"{hypotheses} is too large to check labels against every hypothesis. "
                "Declare a target at the start, and label by it."
            )
        return setup

    @property
    def learner(self) -> type[Learner] | None:
        return LEARNERS[self.opponent] if self.opponent and self.role == "nature" else None

    @property
    def adversary(self) -> type[Adversary] | None:
        return ADVERSARIES[self.opponent] if self.opponent and self.role == "learner" else None

    @property
    def pacemaker(self) -> type[Learner] | None:
        return LEARNERS[self.pacer] if self.pacer else None

    def _built_ins(self) -> list[type[BuiltIn]]:
        return [each for each in (self.learner, self.adversary, self.pacemaker) if each]

    def space(self) -> Space:
        return self.hypotheses.space(any(each.counts_votes for each in self._built_ins()))

    @cached_property
    def cost(self) -> Cost:
        """The most that one round can cost."""
        return max([self.space().cost, *(each.cost(self.hypotheses) for each in self._built_ins())])

    def to_json(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return values | {"hypotheses": self.hypotheses.spec()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        hypotheses, target = read_class(stored["hypotheses"]), stored["target"]
        target = None if target is None else hypotheses.read_hypothesis(target)
        return replace(cls(**stored), hypotheses=hypotheses, target=target)


def _best_learner(hypotheses: HypothesisClass) -> str | None:
    """Where luck decides a score, par is the score of the first learner that fits."""
    return next((name for name, each in LEARNERS.items() if not each.misfit(hypotheses)), None)
