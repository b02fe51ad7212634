"""Who stands where. Equal scores share a rank, and speed never decides."""

from typing import Any, NamedTuple

import sqlalchemy as sa

from app.accounts.models import PLAYER
from app.courses.models import ENROLMENT, ENTRY
from app.engine.setup import Role
from app.leaderboard.visibility import visible
from app.levels.catalog import Level
from app.play.game import tidy
from app.play.models import GAME
from app.site import Site

GAMES_IN_A_MEAN = 5


class Board(NamedTuple):
    venue: str
    role: Role
    lucky: bool  # rank by the mean gap to par over the last five games, not by the best game
    bots: bool = False
    course_id: int | None = None  # only its students, in place of people or bots
    homework: sa.Table | None = None  # the table of attempts: rank by the best gap to their own par

    @classmethod
    def of(cls, level: Level, bots: bool = False) -> "Board":
        return cls(level.venue, level.role, level.lucky, bots)


class Row(NamedTuple):
    rank: int
    player_id: int
    name: str
    score: float
    mistakes: float
    game_id: str | None  # the best game, on a board that ranks by one
    helped: bool  # the score was reached only after seeing a better move on the level


class Standings(NamedTuple):
    rows: list[Row]
    own: Row | None  # wherever it stands
    players: int


def _shown_as(player_id: Any, course_id: int) -> sa.ScalarSelect[int]:
    """A merged student has several players, and stands as the first. Null for anyone else."""
    own, any_of_them = ENROLMENT.alias(), ENROLMENT.alias()
    return (
        sa.select(sa.func.min(any_of_them.c.player_id))
        .select_from(own.join(ENTRY).join(any_of_them, any_of_them.c.entry_id == ENTRY.c.id))
        .where(own.c.player_id == player_id, own.c.course_id == course_id, ~ENTRY.c.removed)
        .correlate_except(own, any_of_them, ENTRY)
        .scalar_subquery()
    )


def _games(board: Board, viewer_id: int | None) -> sa.Subquery:
    """The games that count."""
    table = GAME if board.homework is None else board.homework
    game = table.c
    who = game.player_id if board.course_id is None else _shown_as(game.player_id, board.course_id)
    query = sa.select(who.label("player_id"), game.id, game.par, game.finished_at).where(
        game.venue == board.venue,
        game.result.is_not(None),
        visible(game.player_id, game.finished_at, viewer_id),
    )
    if board.homework is not None:
        return query.add_columns(game.result).subquery()
    if board.lucky:  # a hint makes a game unranked, but must not be a way to drop it from a mean
        result = sa.case((game.ranked, game.result), else_=game.worst).label("result")
        return query.add_columns(result).where(game.ranked | game.helped).subquery()
    return query.add_columns(game.result, game.helped).where(game.ranked).subquery()


def _rounded(value: sa.ColumnElement[Any]) -> sa.ColumnElement[float]:
    return sa.cast(sa.func.round(sa.cast(value, sa.Numeric), 6), sa.Float)


def _scores(board: Board, games: sa.Subquery) -> sa.Subquery:
    """A score and a count of mistakes for each ranked player."""
    game = games.c
    if not board.lucky:
        best = sa.func.max if board.role == "nature" else sa.func.min
        score = best(game.result if board.homework is None else _rounded(game.result - game.par))
        query = sa.select(game.player_id, score.label("score"), best(game.result).label("mistakes"))
        return query.group_by(game.player_id).subquery()
    age = sa.func.row_number().over(partition_by=game.player_id, order_by=game.finished_at.desc())
    recent = sa.select(game.player_id, game.result, game.par, age.label("age")).subquery()
    return (
        sa.select(
            recent.c.player_id,
            _rounded(sa.func.avg(recent.c.result - recent.c.par)).label("score"),
            sa.func.avg(recent.c.result).label("mistakes"),
        )
        .where(recent.c.age <= GAMES_IN_A_MEAN)
        .group_by(recent.c.player_id)
        .having(sa.func.count() == GAMES_IN_A_MEAN)
        .subquery()
    )


async def standings(site: Site, board: Board, viewer_id: int | None, limit: int) -> Standings:
    scores = _scores(board, _games(board, viewer_id))
    order = scores.c.score.desc() if board.role == "nature" else scores.c.score.asc()
    everyone = sa.select(
        sa.func.rank().over(order_by=order).label("rank"),
        scores.c.player_id,
        PLAYER.c.name,
        scores.c.score,
        scores.c.mistakes,
        sa.func.row_number().over(order_by=[order, PLAYER.c.name]).label("line"),
        sa.func.count().over().label("players"),
    ).join(PLAYER, PLAYER.c.id == scores.c.player_id)
    viewer: Any = viewer_id or 0
    if board.course_id is None:
        everyone = everyone.where((PLAYER.c.role == "bot") == board.bots)
    else:
        viewer = _shown_as(viewer, board.course_id)
    ranked = everyone.subquery()

    def of_best_game(column: str) -> sa.ColumnElement[Any]:
        if board.lucky or board.homework is not None:
            return sa.null()
        game = _games(board._replace(course_id=None), viewer_id).c
        best = sa.select(game[column]).where(
            game.player_id == ranked.c.player_id, game.result == ranked.c.score
        )
        return best.order_by(game.helped, game.finished_at).limit(1).scalar_subquery()

    own = ranked.c.player_id == viewer
    extra = of_best_game("id").label("game_id"), of_best_game("helped").label("helped")
    query = sa.select(ranked, *extra, own.label("own")).where((ranked.c.line <= limit) | own)
    found = await site.db.rows(query.order_by(ranked.c.line))
    rows = [
        Row(
            row.rank,
            row.player_id,
            row.name,
            tidy(row.score),
            tidy(row.mistakes),
            row.game_id,
            bool(row.helped),
        )
        for row in found
    ]
    own_row = next((row for row, raw in zip(rows, found, strict=True) if raw.own), None)
    return Standings(rows[:limit], own_row, found[0].players if found else 0)
