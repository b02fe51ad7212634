"""Is there a whole w in [-r, r]^d with rows·w ≥ floors? Every yes is checked in integers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.engine.errors import Unverified

Whole = NDArray[np.int64]
Array = NDArray[np.float64]
ROUNDINGS = 400
BUDGET = {"node_limit": 50_000, "time_limit": 3.0}
CLEARLY_NEGATIVE = -1e-6
INFEASIBLE = 2


def deepest_point(rows: Whole, floors: Whole, r: int) -> Array | None:
    """The real w that rounding is least likely to spoil. None if no real w fits."""
    d = rows.shape[1]
    matrix = np.column_stack([rows, -np.abs(rows).sum(axis=1) / 2])
    low, high = np.append(np.full(d, -r), -np.inf), np.full(d + 1, r)
    found = _solve(np.append(np.zeros(d), -1), matrix, floors, low, high, whole=False)
    if found.x is None:
        raise _unverified()
    return None if found.x[-1] < CLEARLY_NEGATIVE else np.asarray(found.x[:-1])


def whole_points(rows: Whole, floors: Whole, r: int) -> Whole:
    """Some solutions, or none if there is none. `Unverified` if the budget runs out."""
    d = rows.shape[1]
    deepest = deepest_point(rows, floors, r)
    if deepest is None:
        return np.empty((0, d), dtype=np.int64)
    rng = np.random.default_rng(0)
    scaled = deepest * np.linspace(1, 0.6, ROUNDINGS)[:, None]
    jitter = rng.uniform(-1, 1, scaled.shape) * rng.random((ROUNDINGS, 1))
    points = _fitting(np.vstack([deepest, scaled + jitter]), rows, floors, r)
    if len(points):
        return points
    found = _solve(np.zeros(d), rows, floors, np.full(d, -r), np.full(d, r), whole=True)
    if found.x is not None:
        points = _fitting(found.x[None], rows, floors, r)
    if not len(points) and found.status != INFEASIBLE:
        raise _unverified()
    return points


def _fitting(real: Array, rows: Whole, floors: Whole, r: int) -> Whole:
    points = np.rint(real).astype(np.int64).clip(-r, r)
    fitting: Whole = points[(points @ rows.T >= floors).all(axis=1)]
    return fitting


def _solve(costs: Any, matrix: Any, floors: Whole, low: Any, high: Any, whole: bool) -> Any:
    from scipy.optimize import Bounds, LinearConstraint, milp

    options: Any = BUDGET | {"presolve": whole}
    return milp(
        costs,
        integrality=np.full(len(costs), int(whole)),
        bounds=Bounds(low, high),
        constraints=LinearConstraint(matrix, floors),
        options=options,
    )


def _unverified() -> Unverified:
    return Unverified(
        "The check of this label ran out of time. It may be possible: send it again with a "
        "witness, a weight vector that explains every label, or play another move."
    )
