"""The first lecture's voters where Nature lies. They drop a hypothesis at its first error, so a lie
can cost them the target. With no hypothesis left they say +1 for ever, and no bound holds.
"""

from dataclasses import dataclass

from app.engine.learners.consistent import Consistent
from app.engine.learners.halving import Halving
from app.engine.learners.voting import VotingLearner
from app.engine.protocols import Instance, Learner, Space
from app.engine.spaces.ledger import ledger_of
from app.engine.spaces.listed import Listed
from app.engine.spaces.table import pack


@dataclass(frozen=True)
class Trusting(VotingLearner):
    def predict(self, x: Instance, space: Space) -> int:
        spotless = ledger_of(space).totals == 0
        if not spotless.any():
            return 1
        return super().predict(x, Listed(self.hypotheses, pack(spotless), int(spotless.sum())))

    def bound(self) -> None:  # type: ignore[override]
        return None


class TrustingHalving(Trusting, Halving):
    pass


class TrustingConsistent(Trusting, Consistent):
    pass


TRUSTING: dict[str, type[Learner]] = {"halving": TrustingHalving, "consistent": TrustingConsistent}
