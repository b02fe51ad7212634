"""The solver's answers in the terms of a game: version spaces, instances and labels."""

from app.engine.classes.base import FiniteClass, HypothesisClass
from app.engine.protocols import Cost, Instance
from app.engine.solver.search import Node, Search, Side, Voter
from app.engine.solver.tree import tree_of
from app.engine.spaces.listed import Listed


def why_not_solved(hypotheses: HypothesisClass) -> str | None:
    """Why a built-in that asks the solver in every round cannot play on a class."""
    if isinstance(hypotheses, FiniteClass) and hypotheses.solvable:
        return None
    return (
        f"It asks the solver in every round, and {hypotheses} is past the limit for that: 4,096 "
        "thresholds or words, halfspaces(2, 20) or (3, 3), and about 100 hypotheses otherwise."
    )


def solving_cost(hypotheses: HypothesisClass) -> Cost:
    assert isinstance(hypotheses, FiniteClass)
    tiny = hypotheses.size <= 100 and (hypotheses.divisible or hypotheses.instance_count <= 100)
    return Cost.LIGHT if tiny else Cost.SEARCH


def ldim(side: Side) -> int:
    """The Littlestone dimension: the mistakes that Nature can force on every learner."""
    if isinstance(side, Node):
        return side.search.ldim(side.bits, side.splits)
    assert isinstance(side, Listed)
    if side.hypotheses.divisible:
        return side.size.bit_length() - 1
    tree = tree_of(side.hypotheses)
    return Search(tree).ldim(tree.node(side))


def worst_case(voter: Voter, space: Listed) -> int:
    tree = tree_of(space.hypotheses)
    return Search(tree).worst_case(voter, tree.node(space))


def best_line(voter: Voter, space: Listed) -> list[tuple[Instance, int, bool]]:
    """A run of (x, y, mistake) that forces as many mistakes as can be forced."""
    tree = tree_of(space.hypotheses)
    search = Search(tree)
    line = []
    left = search.worst_case(voter, tree.node(space))
    while left:
        node = tree.node(space)
        splits = search.splits(node)
        plus, y, mistake = next(
            (plus, -prediction if mistake else prediction, mistake)
            for mistake in (True, False)
            for plus, prediction, erred, right in search.moves(voter, node, splits)
            if search.forces(voter, erred if mistake else right, left - mistake, splits)
        )
        x = tree.instance(space, plus)
        line.append((x, y, mistake))
        rest = space.restrict(x, y)
        assert rest is not None
        space, left = rest, left - mistake
    return line
