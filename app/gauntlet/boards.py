"""Who stands where in the gauntlets and on the records, and who may watch a record's proof."""

from itertools import groupby
from statistics import fmean
from typing import NamedTuple

import sqlalchemy as sa

from app.accounts.models import PLAYER
from app.accounts.service import Identity
from app.engine.setup import Role
from app.errors import Forbidden
from app.gauntlet.models import RUN
from app.gauntlet.service import record_venue, venue_of
from app.leaderboard import service as leaderboard
from app.leaderboard.service import GAMES_IN_A_MEAN, Board, Standings
from app.leaderboard.visibility import visible
from app.play import records
from app.play.game import LiveGame
from app.play.models import GAME
from app.site import Site


class Placing(NamedTuple):
    rank: int
    player_id: int
    name: str
    score: float


async def gauntlet_board(site: Site, role: Role, viewer_id: int | None) -> list[Placing]:
    """Nature's best run counts. Luck touches a Learner's, so there the last five do."""
    lucky = role == "learner"
    order = RUN.c.finished_at.desc() if lucky else RUN.c.result.desc()
    place = sa.func.row_number().over(partition_by=RUN.c.bot_id, order_by=order).label("place")
    runs = (
        sa.select(RUN.c.bot_id, RUN.c.result, place)
        .where(RUN.c.venue == venue_of(role), RUN.c.result.is_not(None))
        .where(visible(RUN.c.bot_id, RUN.c.finished_at, viewer_id))
        .subquery()
    )
    counted = GAMES_IN_A_MEAN if lucky else 1
    rows = await site.db.rows(
        sa.select(PLAYER.c.id, PLAYER.c.name, runs.c.result)
        .join(runs, runs.c.bot_id == PLAYER.c.id)
        .where(runs.c.place <= counted)
        .order_by(PLAYER.c.id)
    )
    scores = []
    for (player_id, name), own in groupby(rows, lambda row: (row.id, row.name)):
        results = [row.result for row in own]
        if len(results) == counted:
            scores.append((-round(fmean(results), 1), name, player_id))
    ranks: dict[float, int] = {}
    return [
        Placing(ranks.setdefault(score, line), player_id, name, -score)
        for line, (score, name, player_id) in enumerate(sorted(scores), 1)
    ]


async def record_board(
    site: Site, size: records.Size, viewer_id: int | None, limit: int
) -> Standings:
    board = Board(record_venue(size), "nature", lucky=False, bots=True)
    return await leaderboard.standings(site, board, viewer_id, limit)


async def holder_of(site: Site, record: records.Record) -> str | None:
    """A hidden student's record is shown without their name."""
    shown = visible(GAME.c.player_id, GAME.c.finished_at, None)
    query = sa.select(sa.case((shown, PLAYER.c.name), else_="a student").label("name"))
    query = query.join_from(GAME, PLAYER, PLAYER.c.id == GAME.c.player_id)
    found = record.game_id and await site.db.first(query.where(GAME.c.id == record.game_id))
    return found.name if found else None


async def may_watch_record(site: Site, viewer: Identity, game: LiveGame) -> bool:
    """A game on a record's board, or its proof, opens to those whose bots have matched it."""
    size, result = records.size_of(game.position.setup), game.result
    if size is None or result is None:
        return False
    if game.terms.venue != record_venue(size) and result <= records.SEEDS[size]:
        return False
    own = (PLAYER.c.id == viewer.id) | (PLAYER.c.author_id == viewer.id)
    matched = (GAME.c.venue == record_venue(size)) & (GAME.c.result >= result)
    query = sa.select(GAME.c.id).join(PLAYER, PLAYER.c.id == GAME.c.player_id)
    if viewer.is_staff or await site.db.first(query.where(own, matched | (GAME.c.id == game.id))):
        return True
    raise Forbidden(
        f"This replay gives away a solution. It opens once a bot of yours has forced {result:g} "
        "mistakes on the same record's board."
    )
