"""Every built-in learner. A new one needs a file in this folder and a line in this list."""

from app.engine.learners.centroid import Centroid
from app.engine.learners.consistent import Consistent
from app.engine.learners.ellipsoid import Ellipsoid
from app.engine.learners.ellipsoid_textbook import TextbookEllipsoid
from app.engine.learners.gradient_descent import GradientDescent
from app.engine.learners.halving import Halving
from app.engine.learners.hedge import Hedge
from app.engine.learners.midpoint import Midpoint
from app.engine.learners.perceptron import Perceptron
from app.engine.learners.soa import Soa
from app.engine.learners.weighted_majority import WeightedMajority
from app.engine.learners.winnow import Winnow
from app.engine.protocols import Learner

_ALL: list[type[Learner]] = [
    Halving,
    Consistent,
    Soa,
    Ellipsoid,
    TextbookEllipsoid,
    Centroid,
    Midpoint,
    Perceptron,
    Winnow,
    WeightedMajority,
    Hedge,
    GradientDescent,
]
LEARNERS = {learner.name: learner for learner in _ALL}
