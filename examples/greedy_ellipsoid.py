"""A greedy attack on the Ellipsoid. It needs numpy.

It fixes a target first. Of the instances that the learner gets wrong, it poses the one whose
update leaves the centre farthest from the target's ray.
"""

import numpy as np

GAME = {"class": {"kind": "halfspaces", "d": 3, "r": 5}, "opponent": "ellipsoid"}
KINDS = ["halfspaces"]


def target(hypotheses):
    return [1 + index % hypotheses["r"] for index in range(hypotheses["d"])]


def adversary(view):
    d, r = view.hypotheses["d"], view.hypotheses["r"]
    u, w, A = np.array(view.target), np.array(view.state["w"]), np.array(view.state["A"])
    xs = np.random.default_rng(len(view.rounds)).integers(-r, r + 1, (20_000, d))
    ys = np.where(xs @ u > 0, 1, -1)
    wrong = ys != np.where(xs @ w / r > 1 / (2 * r**2) + 1e-12, 1, -1)
    if not wrong.any():
        return None
    xs, ys = xs[wrong], ys[wrong]
    g = xs @ A / np.sqrt((xs @ A * xs).sum(axis=1))[:, None]
    centres = w + ys[:, None] * g / (d + 1)
    on_ray = np.maximum(centres @ u, 0)[:, None] * u / (u @ u)
    best = np.linalg.norm(centres - on_ray, axis=1).argmax()
    return {"x": xs[best], "y": ys[best]}
