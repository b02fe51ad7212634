"""An adversary that makes any learner of thresholds err in every round.

It asks about the middle of what is still open, and contradicts the answer. On the real line
something always stays open, so no learner has a mistake bound there.
"""

from fractions import Fraction

GAME = {"class": {"kind": "real_thresholds"}, "opponent": "midpoint", "max_rounds": 70}
KINDS = ["real_thresholds", "thresholds"]


def adversary(view):
    whole = view.hypotheses["kind"] == "thresholds"
    low = max((Fraction(past.x) for past in view.rounds if past.y == 1), default=0)
    top = view.hypotheses["r"] + 1 if whole else 1
    high = min((Fraction(past.x) for past in view.rounds if past.y == -1), default=top)
    if whole:
        return {"x": int(low + high) // 2, "y": "opposite"} if high - low > 1 else None
    return {"x": str(Fraction(low + high, 2)), "y": "opposite"}
