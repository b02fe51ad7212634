"""Every built-in learner. A new one needs a file in this folder and a line in this list."""

from app.engine.learners.consistent import Consistent
from app.engine.learners.ellipsoid import Ellipsoid
from app.engine.learners.halving import Halving
from app.engine.protocols import Learner

_ALL: list[type[Learner]] = [
    Halving,
    Consistent,
    Ellipsoid,
]
LEARNERS = {learner.name: learner for learner in _ALL}
