"""Who stands where. Equal scores share a rank, and speed never decides.

Each player's score is looked up in an index, so a board takes no longer as its players play on.
"""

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


def _players_at(venue: str) -> sa.CTE:
    """It hops along the index from each player to the next, over their games."""
    first = sa.select(sa.func.min(GAME.c.player_id).label("id")).where(GAME.c.venue == venue)
    hops = first.cte(recursive=True)
    following = first.where(GAME.c.player_id > hops.c.id).scalar_subquery()
    return hops.union_all(sa.select(following).where(hops.c.id.is_not(None)))


def _players(bots: bool) -> sa.Subquery:
    query = sa.select(PLAYER.c.id, PLAYER.c.name, PLAYER.c.id.label("key"))
    return query.where((PLAYER.c.role == "bot") == bots).subquery()


def _students(course_id: int) -> sa.Subquery:
    """A merged student has several players, and stands as the first. The key is the entry."""
    first = sa.select(sa.func.min(ENROLMENT.c.player_id)).where(ENROLMENT.c.entry_id == ENTRY.c.id)
    return (
        sa.select(PLAYER.c.id, PLAYER.c.name, ENTRY.c.id.label("key"))
        .join_from(ENTRY, PLAYER, PLAYER.c.id == first.correlate(ENTRY).scalar_subquery())
        .where(ENTRY.c.course_id == course_id, ~ENTRY.c.removed)
        .subquery()
    )


def _rounded(value: sa.ColumnElement[Any]) -> sa.ColumnElement[float]:
    return sa.cast(sa.func.round(sa.cast(value, sa.Numeric), 6), sa.Float)


def _figures(board: Board, who: sa.Subquery, viewer_id: int | None) -> list[sa.ColumnElement[Any]]:
    """For a row of `who`: the last four fields of a Row. The score is null if they have none."""
    game = (GAME if board.homework is None else board.homework).c
    theirs = game.player_id == who.c.id
    if board.course_id is not None:
        merged = ENROLMENT.alias()
        players = sa.select(merged.c.player_id).where(merged.c.entry_id == who.c.key)
        theirs = game.player_id.in_(players.correlate(who))
    shown = visible(game.player_id, game.finished_at, viewer_id)
    games = sa.select().where(game.venue == board.venue, theirs, game.result.is_not(None), shown)
    games, nature = games.correlate(who), board.role == "nature"
    if board.homework is not None:
        best = sa.func.max if nature else sa.func.min
        gap = _rounded(best(game.result - game.par))
        found = [games.add_columns(gap), games.add_columns(best(game.result))]
    elif board.lucky:  # a hint makes a game unranked, but must not be a way to drop it from a mean
        result = sa.case((game.ranked, game.result), else_=game.worst).label("result")
        games = games.add_columns(result, game.par).where(game.ranked | game.helped)
        recent = games.order_by(game.finished_at.desc()).limit(GAMES_IN_A_MEAN).subquery().c
        means = _rounded(sa.func.avg(recent.result - recent.par)), sa.func.avg(recent.result)
        found = [sa.select(sa.case((sa.func.count() == GAMES_IN_A_MEAN, e))) for e in means]
    else:
        games = games.where(game.ranked).order_by(game.result.desc() if nature else game.result)
        first = games.order_by(game.helped, game.finished_at)
        score = games.add_columns(game.result).limit(1)
        found = [score, score, *(first.add_columns(e).limit(1) for e in (game.id, game.helped))]
    return [*(each.scalar_subquery() for each in found), sa.null(), sa.null()][:4]


async def standings(site: Site, board: Board, viewer_id: int | None, limit: int) -> Standings:
    viewer: sa.ColumnElement[int] = sa.literal(viewer_id or 0)
    if board.course_id is None:
        who, present = _players(board.bots), _players_at(board.venue)
        everyone = sa.select(who.c.key).join_from(present, who, who.c.id == present.c.id)
    else:
        who = _students(board.course_id)
        everyone = sa.select(who.c.key)
        entry = sa.select(ENROLMENT.c.entry_id).filter_by(
            course_id=board.course_id, player_id=viewer
        )
        viewer = entry.scalar_subquery()
    figures = _figures(board, who, viewer_id)
    score = figures[0].label("score")
    order = score.desc() if board.role == "nature" else score
    ranking = everyone.add_columns(score).order_by(order, who.c.name, who.c.id)

    def read(connection: sa.Connection) -> Standings:
        own_key = connection.scalar(sa.select(viewer))
        scored = [(k, value) for k, value in connection.execute(ranking).all() if value is not None]
        ranks: dict[float, int] = {}
        shown = {}
        for line, (key, value) in enumerate(scored, 1):
            rank = ranks.setdefault(value, line)
            if line <= limit or key == own_key:
                shown[key] = rank, tidy(value)
        details = sa.select(who.c.key, who.c.id, who.c.name, *figures[1:])
        rows = {}
        for key, player_id, name, mistakes, game_id, helped in connection.execute(
            details.where(who.c.key.in_(shown))
        ):
            rank, value = shown[key]
            rows[key] = Row(rank, player_id, name, value, tidy(mistakes), game_id, bool(helped))
        return Standings([rows[key] for key in shown][:limit], rows.get(own_key), len(scored))

    return await site.db.read(read)
