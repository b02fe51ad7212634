"""The most common costly moves at a venue. Each game is reviewed once, in the background."""

import asyncio
from collections.abc import Sequence
from functools import partial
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
LOOKED_UP = 1000  # games at once, since finding them passes over all that are reviewed
REST_SECONDS = 0.1  # between batches, which leaves most of the server to its players
PATIENCE_SECONDS = 0.05  # for the last few games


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
    if pending := await site.db.read(partial(_count_pending, venue=venue)):
        patience = PATIENCE_SECONDS if pending <= BATCH else 0
        await asyncio.wait([catch_up(site, venue)], timeout=patience)
    rows, pending = await site.db.read(lambda connection: _tally(connection, venue, limit))
    return Found([await _common(site, players, row) for players, row in rows], pending)


def _finished(venue: str) -> sa.ColumnElement[bool]:
    return (GAME.c.venue == venue) & GAME.c.finished_at.is_not(None)


def _count_pending(connection: sa.Connection, venue: str) -> int:
    finished, reviewed = (
        connection.execute(sa.select(sa.func.count()).where(each)).scalar_one()
        for each in (_finished(venue), REVIEWED_GAME.c.venue == venue)
    )
    return finished - reviewed


def _tally(connection: sa.Connection, venue: str, limit: int) -> tuple[list[Any], int]:
    move = COSTLY_MOVE.c
    players = sa.func.count(move.player_id.distinct())
    patterns = connection.execute(
        sa.select(players, move.pattern, sa.func.min(move.game_id))
        .where(move.venue == venue)
        .group_by(move.pattern)
        .order_by(players.desc(), sa.func.max(move.cost).desc(), move.pattern)
        .limit(limit)
    )
    rows = []
    for count, pattern, game_id in patterns.all():
        example = COSTLY_MOVE.select().where(move.game_id == game_id, move.pattern == pattern)
        rows.append((count, connection.execute(example.limit(1)).one()._mapping))
    return rows, _count_pending(connection, venue)


async def _common(site: Site, players: int, row: Any) -> Common:
    game, t, better = await site.part(LiveGames).get(row["game_id"]), row["t"], row["better"]
    move = {name: freeze(value) for name, value in better["move"].items()}
    advice = Advice(move, better["why"], better["exact"])
    flaw = Flaw(t, game.position.setup.role, row["cost"], advice)
    return Common(players, game.id, await moment_at(site, game, t, [flaw]))


async def _review_all(site: Site, venue: str) -> None:
    reviewed = sa.exists().where(REVIEWED_GAME.c.game_id == GAME.c.id)
    due = sa.select(GAME.c.id).where(_finished(venue), ~reviewed).limit(LOOKED_UP)
    while ids := [game_id for (game_id,) in await site.db.rows(due)]:
        for start in range(0, len(ids), BATCH):
            logs = await site.db.read(partial(_read_logs, ids=ids[start : start + BATCH]))
            await _store(site, await site.compute.run(Cost.SEARCH, _costly_moves, logs))
            await asyncio.sleep(REST_SECONDS if start + BATCH < len(ids) else 0)


def _read_logs(connection: sa.Connection, ids: list[str]) -> list[_Log]:
    query = sa.select(*GAME.c["id", "setup", "seed", "given"]).where(GAME.c.id.in_(ids))
    return [
        _Log(
            game_id, setup, seed, given, store.read_rounds(connection, game_id, 0, MOST_ROUNDS + 1)
        )
        for game_id, setup, seed, given in connection.execute(query).all()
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
        fresh = sa.select(*GAME.c["id", "venue", "player_id"])
        fresh = fresh.where(GAME.c.id.in_(found), GAME.c.id.not_in(reviewed))
        for game_id, venue, player_id in connection.execute(fresh).all():
            connection.execute(REVIEWED_GAME.insert().values(game_id=game_id, venue=venue))
            if moves := found[game_id]:
                insert = COSTLY_MOVE.insert().values(venue=venue, player_id=player_id)
                connection.execute(insert, moves)

    await site.db.write(add)
