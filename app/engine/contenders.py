"""Who sets par, and the naive baselines, where Nature's moves depend on the player's."""

from app.engine.adversaries.grazing import AnyWrongDot, Grazing
from app.engine.classes.base import FiniteClass, HypothesisClass
from app.engine.classes.dots import Dots
from app.engine.classes.generated import Generated
from app.engine.learners.gradient_descent import FollowTheBestEnd, GradientDescent, StandStill
from app.engine.learners.hedge import FollowTheBestExpert, Hedge
from app.engine.learners.perceptron import Perceptron
from app.engine.learners.trusting import TrustingHalving
from app.engine.learners.weighted_majority import PlainMajority, WeightedMajority
from app.engine.learners.winnow import Winnow
from app.engine.protocols import BuiltIn

AGAINST: dict[str, tuple[type[BuiltIn], ...]] = {
    "lamplighter": (Winnow, Perceptron),
    "contrarian": (WeightedMajority, PlainMajority),
    "storm": (Hedge, FollowTheBestExpert),
    "gale": (GradientDescent, FollowTheBestEnd, StandStill),
}


def contenders(hypotheses: HypothesisClass, opponent: str) -> tuple[type[BuiltIn], ...]:
    """Built-ins for the seat that faces this opponent: first par, then the baselines."""
    if isinstance(hypotheses, Generated):
        return hypotheses.strategies
    if isinstance(hypotheses, Dots) and opponent == Perceptron.name:
        return Grazing, AnyWrongDot
    if isinstance(hypotheses, FiniteClass) and opponent == "contrarian":
        return WeightedMajority, TrustingHalving
    return AGAINST.get(opponent, ())
