"""The Ellipsoid: keep an ellipsoid {u : (u - w)ᵀA⁻¹(u - w) ≤ 1} around the target.

Start with w = 0 and A = d·I. Predict +1 iff ⟨w, x⟩ > τ, where τ = 1/(2r²). After a mistake,
with g = Ax / √(xᵀAx):

    w ← w + y·g / (d+1)        A ← d²/(d²-1) · (A - 2/(d+1) · ggᵀ)

Each mistake multiplies the volume by γ_d, and a ball with ε^d of the first volume is never cut
away, where ε = 1/(2dr² + 2). Hence at most d·ln(2dr² + 2) / -ln γ_d mistakes.

The code keeps B, with A = BBᵀ: rounding spoils the plain update of A in long games.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import floor, log, sqrt
from random import Random
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from app.engine.classes.base import HypothesisClass
from app.engine.classes.halfspaces import Halfspaces, Vector
from app.engine.protocols import Learner, Snapshot, Space
from app.engine.spaces.listed import Listed

Array = NDArray[np.float64]
TIE = 1e-12  # ties are common on a grid, and floats blur them
MOST_R = 2000  # keeps τ far above TIE


def gamma(d: int) -> float:
    """The share of its volume that the ellipsoid keeps at a mistake."""
    return 0.5 if d == 1 else d / (d + 1) * (d**2 / (d**2 - 1)) ** ((d - 1) / 2)


@dataclass(frozen=True, eq=False)
class Ellipsoid(Learner):
    name = "ellipsoid"
    title = "the Ellipsoid"
    summary = "Keeps an ellipsoid around the target, and follows its centre."

    hypotheses: Halfspaces
    w: Array
    B: Array

    @classmethod
    def start(cls, hypotheses: HypothesisClass, rng: Random) -> Self:
        assert isinstance(hypotheses, Halfspaces)
        d = hypotheses.weights
        return cls(hypotheses, np.zeros(d), sqrt(d) * np.eye(d))

    @property
    def tau(self) -> float:
        return 1 / (2 * self.hypotheses.r**2)

    def predict(self, x: Vector, space: Space) -> int:
        return 1 if self.w @ self._real(x) > self.tau + TIE else -1

    def update(self, x: Vector, y: int, prediction: int) -> Self:
        if prediction == y:
            return self
        d = len(self.w)
        u = self._real(x) @ self.B
        u /= sqrt(u @ u)
        g = self.B @ u
        if d == 1:
            B = self.B / 2
        else:
            B = d / sqrt(d**2 - 1) * (self.B - (1 - sqrt((d - 1) / (d + 1))) * g[:, None] * u)
        return replace(self, w=self.w + y * g / (d + 1), B=B)

    def bound(self) -> int | None:
        d, r = self.hypotheses.weights, self.hypotheses.r
        return floor(d * log(2 * d * r**2 + 2) / -log(gamma(d)) + 1e-9)

    def _real(self, x: Vector) -> Array:
        return np.array(self.hypotheses.features(x), dtype=np.float64) / self.hypotheses.r

    @classmethod
    def misfit(cls, hypotheses: HypothesisClass) -> str | None:
        if not isinstance(hypotheses, Halfspaces):
            return "It learns halfspaces only."
        return f"It plays up to r = {MOST_R:,}." if hypotheses.r > MOST_R else None

    def can_err(self, space: Space) -> bool:
        if not (isinstance(space, Listed) and self.hypotheses.tabled):
            return True
        says_plus = real_instances(self.hypotheses) @ self.w > self.tau + TIE
        return bool((space.tallies() != says_plus * space.size).any())

    def state(self) -> dict[str, Any]:
        return self._state

    @cached_property
    def _state(self) -> dict[str, Any]:
        return {"w": self.w.tolist(), "A": (self.B @ self.B.T).tolist()}

    def snapshot(self) -> Snapshot:
        return {"w": self.w.tolist(), "B": self.B.tolist()}

    @classmethod
    def restore(cls, hypotheses: HypothesisClass, snapshot: Snapshot) -> Self:
        assert isinstance(hypotheses, Halfspaces)
        return cls(hypotheses, np.array(snapshot["w"]), np.array(snapshot["B"]))


@lru_cache(maxsize=16)
def real_instances(hypotheses: Halfspaces) -> Array:
    """The features of every instance of a tabled class, in real units."""
    instances = map(hypotheses.instance, range(hypotheses.instance_count))
    return np.array([hypotheses.features(x) for x in instances], dtype=np.float64) / hypotheses.r
