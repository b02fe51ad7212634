"""The most common costly moves at a venue. Each game is reviewed once, in the background."""

import asyncio
from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.engine.position import Round
from app.engine.protocols import Cost
from app.engine.reading import freeze
from app.engine.review.game import MOST_ROUNDS, judge
from app.engine.review.report import Advice, Flaw
from app.engine.setup import Setup
from app.play import store
from app.play.live import LiveGames
from app.play.models import GAME
from app.review.models import COSTLY_MOVE, REVIEWED_GAME
from app.review.moments import Moment, moment_at
from app.site import Site

BATCH = 10  # games in one search, which players' own searches may have to wait for
PATIENCE_SECONDS = 0.1


class Common(NamedTuple):
    """Moves that are alike, with one of them to draw."""

    players: int
    game_id: str
    moment: Moment


class Found(NamedTuple):
    moves: list[Common]
    pending: int  # finished games that are not yet reviewed


class _Log(NamedTuple):
    game_id: str
    setup: dict[str, Any]
    seed: str
    given: int
    rounds: list[Round]


def catching_up(site: Site) -> dict[str, asyncio.Task[None]]:
    """The background work, by venue."""
    return {}


def catch_up(site: Site, venue: str) -> asyncio.Task[None]:
    """Review the venue's finished games that are not yet reviewed."""
    tasks = site.part(catching_up)
    if venue not in tasks:
        tasks[venue] = asyncio.create_task(_review_all(site, venue))
        tasks[venue].add_done_callback(lambda _: tasks.pop(venue))
    return tasks[venue]


async def most_common(site: Site, venue: str, limit: int = 4) -> Found:
    """For staff: these show better moves, and mark nobody's scores."""
    await asyncio.wait([catch_up(site, venue)], timeout=PATIENCE_SECONDS)
    rows, pending = await site.db.read(lambda connection: _tally(connection, venue, limit))
    return Found([await _common(site, players, row) for players, row in rows], pending)


def _unreviewed(venue: str) -> sa.ColumnElement[bool]:
    reviewed = sa.exists().where(REVIEWED_GAME.c.game_id == GAME.c.id)
    return (GAME.c.venue == venue) & GAME.c.finished_at.is_not(None) & ~reviewed


def _tally(connection: sa.Connection, venue: str, limit: int) -> tuple[list[Any], int]:
    move = COSTLY_MOVE.c
    players = sa.func.count(GAME.c.player_id.distinct())
    patterns = connection.execute(
        sa.select(players, move.pattern, sa.func.min(move.game_id))
        .join(GAME, GAME.c.id == move.game_id)
        .where(GAME.c.venue == venue)
        .group_by(move.pattern)
        .order_by(players.desc(), sa.func.max(move.cost).desc(), move.pattern)
        .limit(limit)
    )
    rows = []
    for count, pattern, game_id in patterns.all():
        example = COSTLY_MOVE.select().where(move.game_id == game_id, move.pattern == pattern)
        rows.append((count, connection.execute(example.limit(1)).one()._mapping))
    pending = sa.select(sa.func.count()).select_from(GAME).where(_unreviewed(venue))
    return rows, connection.execute(pending).scalar_one()


async def _common(site: Site, players: int, row: Any) -> Common:
    game, t, better = await site.part(LiveGames).get(row["game_id"]), row["t"], row["better"]
    move = {name: freeze(value) for name, value in better["move"].items()}
    advice = Advice(move, better["why"], better["exact"])
    flaw = Flaw(t, game.position.setup.role, row["cost"], advice)
    return Common(players, game.id, await moment_at(site, game, t, [flaw]))


async def _review_all(site: Site, venue: str) -> None:
    while logs := await site.db.read(lambda connection: _next_logs(connection, venue)):
        await _store(site, await site.compute.run(Cost.SEARCH, _costly_moves, logs))


def _next_logs(connection: sa.Connection, venue: str) -> list[_Log]:
    query = sa.select(GAME.c.id, GAME.c.setup, GAME.c.seed, GAME.c.given).where(_unreviewed(venue))
    return [
        _Log(
            game_id, setup, seed, given, store.read_rounds(connection, game_id, 0, MOST_ROUNDS + 1)
        )
        for game_id, setup, seed, given in connection.execute(query.limit(BATCH)).all()
    ]


def _costly_moves(logs: Sequence[_Log]) -> dict[str, list[dict[str, Any]]]:
    """Each game's rows. Stopping early costs too, but is no move that could be drawn."""
    found = {}
    for game_id, stored, seed, given, rounds in logs:
        setup = Setup.from_json(stored)
        own = {
            flaw.t: flaw
            for flaw in judge(setup, seed, rounds, given).flaws
            if flaw.seat == setup.role and flaw.t <= len(rounds)
        }
        found[game_id] = [
            {
                "game_id": game_id,
                "t": t,
                "pattern": _pattern(flaw, rounds),
                "cost": flaw.cost,
                "better": {
                    "move": flaw.better.move,
                    "why": flaw.better.why,
                    "exact": flaw.better.exact,
                },
            }
            for t, flaw in own.items()
        ]
    return found


def _pattern(flaw: Flaw, rounds: Sequence[Round]) -> str:
    """Solved moves are alike if they split as many hypotheses in the same way, at the same cost.

    So mirror images count together, and so do games with different openings or questions.
    """
    played = rounds[flaw.t - 1]
    if not flaw.better.exact:
        return f"{played.t} {played.x} {played.y}"[:200]
    before = rounds[flaw.t - 2].remaining if flaw.t > 1 else "all"
    return f"{before} {played.remaining} {played.loss} {flaw.cost}"


async def _store(site: Site, found: dict[str, list[dict[str, Any]]]) -> None:
    def add(connection: sa.Connection) -> None:
        # Meanwhile a game may have been deleted, or reviewed by another instance.
        reviewed = sa.select(REVIEWED_GAME.c.game_id).where(REVIEWED_GAME.c.game_id.in_(found))
        fresh = sa.select(GAME.c.id).where(GAME.c.id.in_(found), GAME.c.id.not_in(reviewed))
        for game_id in connection.scalars(fresh).all():
            connection.execute(REVIEWED_GAME.insert().values(game_id=game_id))
            if found[game_id]:
                connection.execute(COSTLY_MOVE.insert(), found[game_id])

    await site.db.write(add)
