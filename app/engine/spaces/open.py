"""For games with no list of hypotheses, in which a built-in or a dealt target gives the labels."""

from typing import Self

from app.engine.protocols import Instance, Label, Space


class Open(Space):
    def restrict(self, x: Instance, y: Label) -> Self:
        return self

    def witness(self) -> None:
        return None
