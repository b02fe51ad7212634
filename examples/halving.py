"""The Halving learner: follow the majority of the hypotheses that explain every label so far."""

from itertools import combinations, product

GAME = {"class": {"kind": "any_of", "n": 9, "k": 2}, "opponent": "splitting"}
KINDS = ["thresholds", "words", "any_of", "halfspaces"]


def rules_of(hypotheses):
    """Each hypothesis, as a function that says whether x is +1."""
    kind, n, r = hypotheses["kind"], hypotheses.get("n"), hypotheses.get("r")
    if kind == "thresholds":
        return [lambda x, k=k: x <= k for k in range(r + 1)]
    if kind == "halfspaces":
        grid = product(range(-r, r + 1), repeat=hypotheses["d"])
        return [lambda x, w=w: sum(map(int.__mul__, w, x)) > 0 for w in grid]
    choices = combinations(range(n), hypotheses.get("k", 1))
    return [lambda x, words=words: any(word in x for word in words) for words in choices]


def learner(view):
    alive = view.memory.get("alive") or rules_of(view.hypotheses)
    for past in view.rounds[view.memory.get("seen", 0) :]:
        alive = [h for h in alive if h(past.x) == (past.y == 1)]
    view.memory.update(alive=alive, seen=len(view.rounds))
    return 1 if 2 * sum(h(view.x) for h in alive) >= len(alive) else -1
