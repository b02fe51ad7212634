"""Who stands where. Equal scores share a rank, and speed never decides.

A player's score comes from their personal bests or their last few games, each found by an index. So
a board takes no longer as its players play on.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.accounts.models import PLAYER
from app.courses.access import players_of
from app.courses.models import ENROLMENT, ENTRY
from app.engine.setup import Role
from app.leaderboard.visibility import visible
from app.levels.catalog import Level
from app.play.game import tidy
from app.play.models import GAME
from app.ranking import with_ranks
from app.site import Site

GAMES_IN_A_MEAN = 5
_VIEWER = sa.bindparam("viewer", type_=sa.Integer)
_KEYS = sa.bindparam("keys", type_=sa.Integer, expanding=True)


class Board(NamedTuple):
    venue: str
    role: Role
    lucky: bool = False  # rank by the mean gap to par over the last five games, not by the best
    bots: bool | None = None  # only bots, or only people
    course_id: int | None = None  # only its students
    homework: bool = False  # rank by the best gap to each game's own par
    games: sa.FromClause = GAME  # or other results under the same column names
    digits: int = 6  # of a gap

    @classmethod
    def of(cls, level: Level, bots: bool = False) -> "Board":
        return cls(level.venue, level.role, level.lucky, bots)


class Row(NamedTuple):
    rank: int
    player_id: int
    name: str
    score: float
    mistakes: float
    game_id: str | None = None  # the best game, on a board that ranks by one
    helped: bool = False  # the score was reached only after seeing a better move on the level


class Standings(NamedTuple):
    rows: list[Row]
    own: Row | None  # wherever it stands
    players: int


def _players(board: Board, only: bool) -> sa.Select[Any]:
    game = board.games.c
    present = sa.select(game.player_id).where(game.venue == board.venue, game.personal_best)
    query = sa.select(PLAYER.c.id.label("key"), PLAYER.c.id, PLAYER.c.name)
    query = query.where(PLAYER.c.id.in_(_KEYS if only else present))
    return query if board.bots is None else query.where((PLAYER.c.role == "bot") == board.bots)


def _students(course_id: int, only: bool) -> sa.Select[Any]:
    """A merged student has several players, and stands as the first. The key is the entry."""
    first, merged = sa.func.min(ENROLMENT.c.player_id), sa.func.count() > 1
    students = (
        sa.select(ENTRY.c.id.label("key"), first.label("id"), merged.label("merged"))
        .join_from(ENTRY, ENROLMENT)
        .where(ENTRY.c.id.in_(_KEYS) if only else ENTRY.c.course_id == course_id)
        .where(~ENTRY.c.removed)
        .group_by(ENTRY.c.id)
        .subquery()
    )
    return sa.select(students, PLAYER.c.name).join(PLAYER, PLAYER.c.id == students.c.id)


def _figures_of(board: Board, theirs: sa.Select[Any]) -> list[sa.Select[Any]]:
    """From one player's visible games: their score, if they have one, and the rest of their Row."""
    game, nature = board.games.c, board.role == "nature"

    def rounded(value: sa.ColumnElement[Any]) -> sa.ColumnElement[float]:
        return sa.cast(sa.func.round(sa.cast(value, sa.Numeric), board.digits), sa.Float)

    if board.lucky:  # a hint makes a game unranked, but must not be a way to drop it from a mean
        result = sa.case((game.ranked, game.result), else_=game.worst).label("result")
        counted = theirs.where(game.result.is_not(None), game.ranked | game.helped)
        latest = counted.add_columns(result, game.par).order_by(game.finished_at.desc())
        last = latest.limit(GAMES_IN_A_MEAN).subquery().c
        means = rounded(sa.func.avg(last.result - last.par)), sa.func.avg(last.result)
        return [sa.select(sa.case((sa.func.count() == GAMES_IN_A_MEAN, each))) for each in means]
    bests, best = theirs.where(game.personal_best), sa.func.max if nature else sa.func.min
    if board.homework:
        gap = rounded(best(game.result - game.par))
        return [bests.add_columns(gap), bests.add_columns(best(game.result))]
    bests = bests.where(game.ranked)
    score = bests.add_columns(best(game.result))
    order = game.result.desc() if nature else game.result, game.helped, game.finished_at
    first = bests.order_by(*order).limit(1)
    return [score, score, first.add_columns(game.id), first.add_columns(game.helped)]


def _figures(board: Board, who: sa.Subquery) -> list[sa.ColumnElement[Any]]:
    game = board.games.c
    here = sa.select().where(game.venue == board.venue).correlate(who)
    own = here.where(game.player_id == who.c.id, visible(who.c.id, game.finished_at, _VIEWER))
    figures = [each.scalar_subquery() for each in _figures_of(board, own)]
    if board.course_id is None:
        return list(figures)
    players = players_of(who.c.key).correlate(who)
    shown = visible(game.player_id, game.finished_at, _VIEWER)
    pooled = _figures_of(board, here.where(game.player_id.in_(players), shown))
    return [
        sa.case((who.c.merged, together.scalar_subquery()), else_=alone)
        for together, alone in zip(pooled, figures, strict=True)
    ]


@lru_cache(32)  # building them takes as long as ranking a few thousand players
def _queries(board: Board) -> tuple[sa.Executable, sa.Executable]:
    """Everyone's key and score in order of name, and the rest of a Row for some keys."""
    everyone, some = (
        (_students(board.course_id, only) if board.course_id else _players(board, only)).subquery()
        for only in (False, True)
    )
    scores = sa.select(everyone.c.key, _figures(board, everyone)[0])
    details = sa.select(*some.c["key", "id", "name"], *_figures(board, some)[1:])
    return scores.order_by(everyone.c.name, everyone.c.id), details


def _read(connection: sa.Connection, board: Board, viewer_id: int | None, limit: int) -> Standings:
    own_key = viewer_id
    if board.course_id is not None:
        enrolled = {"course_id": board.course_id, "player_id": viewer_id}
        own_key = connection.scalar(sa.select(ENROLMENT.c.entry_id).filter_by(**enrolled))

    (scoring, detailing), viewer = _queries(board), {"viewer": viewer_id}
    found, sign = connection.execute(scoring, viewer).all(), -1 if board.role == "nature" else 1
    scores = {key: score for key, score in found if score is not None}
    ranks = {key: rank for rank, key in with_ranks(scores, lambda key: sign * scores[key])}
    top = list(ranks)[:limit]

    shown, rows = viewer | {"keys": [*top, *ranks.keys() & {own_key}]}, {}
    for key, player_id, name, mistakes, *best_game in connection.execute(detailing, shown):
        rows[key] = Row(ranks[key], player_id, name, tidy(scores[key]), tidy(mistakes), *best_game)
    return Standings([rows[key] for key in top], rows.get(own_key), len(ranks))


async def standings(site: Site, board: Board, viewer_id: int | None, limit: int) -> Standings:
    return await site.db.read(lambda connection: _read(connection, board, viewer_id, limit))
