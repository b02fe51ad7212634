"""A round robin among a course's waiting bots, and its cross table."""

from itertools import combinations
from typing import NamedTuple

import sqlalchemy as sa

from app.accounts.models import PLAYER
from app.courses.access import students_of
from app.db.columns import now
from app.db.database import AnyRow
from app.duels import service, waiting
from app.duels.models import DUEL, ROUND_ROBIN
from app.duels.service import Rules
from app.engine.errors import Invalid
from app.errors import NotFound
from app.play.clock import Clock
from app.play.game import tidy
from app.ranking import with_ranks
from app.site import Site

MOST_BOTS = 40  # which is 780 matches at once


class Cell(NamedTuple):
    """One match, from one bot's side."""

    code: str
    forced: float | None
    conceded: float | None
    points: float | None  # 1 for a win and ½ for a draw; None while it is played
    forfeited: bool


class Entrant(NamedTuple):
    rank: int
    id: int
    name: str
    points: float
    cells: dict[int, Cell]  # by the other bot's id


class Table(NamedTuple):
    id: int
    title: str
    entrants: list[Entrant]
    playing: int  # matches


async def waiting_in(site: Site, course_id: int) -> list[AnyRow]:
    author = sa.func.coalesce(PLAYER.c.author_id, PLAYER.c.id)
    return await waiting.online(site, author.in_(students_of(course_id)))


async def start(site: Site, course_id: int, rules: Rules) -> int:
    """A waiting bot has agreed to play, so its matches start at once."""
    setup = rules.setup
    bots = [
        bot.id
        for bot in await waiting_in(site, course_id)
        if not waiting.misfit(bot, ["nature", "learner"], setup.hypotheses.kind)
    ]
    if not 2 <= len(bots) <= MOST_BOTS:
        raise Invalid(
            f"A round robin takes 2 to {MOST_BOTS} waiting bots that play both seats of "
            f"{setup.hypotheses.kind}. The course has {len(bots)} now."
        )
    clock = Clock.starting(rules.move_seconds)
    games = [
        await service.deal(site, service.new_code(), setup, clock, *pair)
        for pair in combinations(bots, 2)
    ]

    def store(connection: sa.Connection) -> int:
        values = {"course_id": course_id, "title": str(setup.hypotheses), "created_at": now()}
        insert = ROUND_ROBIN.insert().returning(ROUND_ROBIN.c.id)
        made: int = connection.execute(insert, values).scalar_one()
        for game in games:
            service.add_duel(connection, game, is_match=True, listing=f"round-robin:{made}")
        return made

    made = await site.db.write(store)
    for game in games:
        service.announce(site, service.code_of(game), game.player_id, game.rival_id)
    return made


async def held_in(site: Site, course_id: int) -> list[AnyRow]:
    query = ROUND_ROBIN.select().filter_by(course_id=course_id)
    return await site.db.rows(query.order_by(ROUND_ROBIN.c.id.desc()))


async def table(site: Site, course_id: int, round_robin_id: int) -> Table:
    held = await site.db.first(
        ROUND_ROBIN.select().filter_by(id=round_robin_id, course_id=course_id)
    )
    if held is None:
        raise NotFound("This course has no such round robin.")
    listed = DUEL.c.listing == f"round-robin:{round_robin_id}"
    duels = await site.db.rows(service.WITH_NAMES.where(listed, DUEL.c.rival_id.is_not(None)))
    cells: dict[tuple[str, int], dict[int, Cell]] = {}
    for duel in duels:
        row = duel._mapping
        for own, other in (("challenger", "rival"), ("rival", "challenger")):
            points = {own: 1, other: 0, None: 0.5}[duel.winner] if duel.finished_at else None
            forced = [(score := row[f"{side}_forced"]) and tidy(score) for side in (own, other)]
            cell = Cell(duel.code, forced[0], forced[1], points, bool(duel.forfeited))
            cells.setdefault((row[own], row[f"{own}_id"]), {})[row[f"{other}_id"]] = cell
    totals = {bot: sum(cell.points or 0 for cell in own.values()) for bot, own in cells.items()}
    entrants = [
        Entrant(rank, bot[1], bot[0], totals[bot], cells[bot])
        for rank, bot in with_ranks(sorted(totals), lambda bot: -totals[bot])
    ]
    return Table(held.id, held.title, entrants, sum(not duel.finished_at for duel in duels))
