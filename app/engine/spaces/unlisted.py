"""The version space of a class too large to check. Nature's declared target vouches for labels."""

from typing import Self

from app.engine.protocols import Hypothesis, Instance, Label, Space


class Unlisted(Space):
    referees = False

    def restrict(self, x: Instance, y: Label) -> Self:
        return self

    def witness(self) -> Hypothesis:
        raise NotImplementedError("a game on an unlisted class has its target from the start")
