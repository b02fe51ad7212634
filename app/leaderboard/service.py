"""Who stands where. Equal scores share a rank, and speed never decides."""

from typing import Any, NamedTuple

import sqlalchemy as sa

from app.accounts.models import PLAYER
from app.engine.setup import Role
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


def _counted(board: Board) -> sa.ColumnElement[bool]:
    # A hint makes a game unranked, but must not be a way to drop it from a mean.
    ranked = GAME.c.ranked | GAME.c.helped if board.lucky else GAME.c.ranked
    return (GAME.c.venue == board.venue) & ranked & GAME.c.result.is_not(None)


def _scores(board: Board) -> sa.Subquery:
    """A score and a count of mistakes for each ranked player."""
    if not board.lucky:
        best = (sa.func.max if board.role == "nature" else sa.func.min)(GAME.c.result)
        query = sa.select(GAME.c.player_id, best.label("score"), best.label("mistakes"))
        return query.where(_counted(board)).group_by(GAME.c.player_id).subquery()
    age = sa.func.row_number().over(
        partition_by=GAME.c.player_id, order_by=GAME.c.finished_at.desc()
    )
    result = sa.case((GAME.c.ranked, GAME.c.result), else_=GAME.c.worst).label("result")
    games = sa.select(GAME.c.player_id, result, GAME.c.par, age.label("age"))
    recent = games.where(_counted(board)).subquery()
    gap = sa.func.round(sa.cast(sa.func.avg(recent.c.result - recent.c.par), sa.Numeric), 6)
    return (
        sa.select(
            recent.c.player_id,
            sa.cast(gap, sa.Float).label("score"),
            sa.func.avg(recent.c.result).label("mistakes"),
        )
        .where(recent.c.age <= GAMES_IN_A_MEAN)
        .group_by(recent.c.player_id)
        .having(sa.func.count() == GAMES_IN_A_MEAN)
        .subquery()
    )


async def standings(site: Site, board: Board, viewer_id: int | None, limit: int) -> Standings:
    scores = _scores(board)
    order = scores.c.score.desc() if board.role == "nature" else scores.c.score.asc()
    ranked = (
        sa.select(
            sa.func.rank().over(order_by=order).label("rank"),
            scores.c.player_id,
            PLAYER.c.name,
            scores.c.score,
            scores.c.mistakes,
            sa.func.row_number().over(order_by=[order, PLAYER.c.name]).label("line"),
            sa.func.count().over().label("players"),
        )
        .join(PLAYER, PLAYER.c.id == scores.c.player_id)
        .where((PLAYER.c.role == "bot") == board.bots)
        .subquery()
    )

    def of_best_game(column: sa.ColumnElement[Any]) -> sa.ColumnElement[Any]:
        best = sa.select(column).where(
            _counted(board), GAME.c.player_id == ranked.c.player_id, GAME.c.result == ranked.c.score
        )
        first = best.order_by(GAME.c.helped, GAME.c.finished_at).limit(1)
        return sa.null() if board.lucky else first.scalar_subquery()

    game_id, helped = of_best_game(GAME.c.id), of_best_game(GAME.c.helped)
    shown = (ranked.c.line <= limit) | (ranked.c.player_id == viewer_id)
    query = sa.select(ranked, game_id.label("game_id"), helped.label("helped"))
    found = await site.db.rows(query.where(shown).order_by(ranked.c.line))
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
    own = next((row for row in rows if row.player_id == viewer_id), None)
    return Standings(rows[:limit], own, found[0].players if found else 0)
