"""Each par against the Ellipsoid is a run that the referee accepts."""

import json
from pathlib import Path

import pytest

from app.engine import referee
from app.engine.classes.halfspaces import Halfspaces
from app.engine.setup import Setup
from app.engine.solver import records
from app.engine.solver.par import par_of

RUNS = json.loads((Path(__file__).parents[1] / "data" / "ellipsoid_runs.json").read_bytes())


def test_every_record_has_a_run():
    assert {(run["d"], run["r"]) for run in RUNS} == {*records.OPTIMAL, *records.BEST_KNOWN}


@pytest.mark.parametrize("record", RUNS, ids=lambda run: f"{run['d']}-{run['r']}")
def test_a_stored_run_reaches_par(record):
    hypotheses = Halfspaces(d=record["d"], r=record["r"])
    position = referee.start(
        Setup.checked(hypotheses, "nature", "ellipsoid", 1000, record["target"]), "seed"
    )
    for x in record["run"]:
        position, _ = referee.play(position, {"x": x, "y": "opposite"})
    assert (
        position.score == position.t == par_of(Setup(hypotheses, "nature", "ellipsoid", 1000)).value
    )


@pytest.mark.parametrize("r", [1, 2])
def test_no_run_beats_an_optimal_record(r):
    hypotheses = Halfspaces(d=2, r=r)
    instances = [hypotheses.instance(index) for index in range(hypotheses.instance_count)]

    def longest(learner, space):
        best = 0
        for x in instances:
            y = -learner.predict(x, space)
            if rest := space.restrict(x, y):
                best = max(best, 1 + longest(learner.update(x, y, -y), rest))
        return best

    start = referee.start(Setup(hypotheses, "nature", "ellipsoid"), "seed")
    assert longest(start.learner, start.space) == records.OPTIMAL[2, r]
