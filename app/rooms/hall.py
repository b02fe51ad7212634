"""A room at one moment: its row, its people and its game, as one snapshot of the database."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import sqlalchemy as sa
from cachetools import LRUCache

from app import venues
from app.db.columns import now
from app.engine.position import Round
from app.engine.reading import freeze
from app.levels.catalog import Level, levels
from app.play import records, store
from app.play.game import LiveGame, Terms, tidy
from app.play.live import LiveGames
from app.play.models import GAME
from app.rooms.models import MEMBER, ROOM, TALLY, Room
from app.site import Site

# "closed" lies between the last vote and the truth; "interlude" between two games of one mode.


class Run(NamedTuple):
    """A member's own game in a race."""

    game_id: str
    t: int
    score: float
    over: bool
    result: float | None
    par: float | None

    @property
    def cut_short(self) -> bool:
        """A Learner who was stopped is given the worst score, whatever they had."""
        return self.over and self.result != self.score


class Member(NamedTuple):
    player_id: int
    name: str
    simulated: bool
    removed: bool
    voted_t: int
    vote: Any
    answered: int
    points: int
    hypothesis: int | None
    run: Run | None


class Revealed(NamedTuple):
    t: int  # the room's count, which runs on through a second game
    played: Round
    plus: int
    minus: int
    called_id: int | None


class Placed(NamedTuple):
    rank: int
    member: Member


@dataclass(frozen=True)
class Hall:
    room: Room
    members: dict[int, Member]  # by player, in order of arrival
    games: list[LiveGame]
    log: list[Revealed]
    race_terms: Terms | None = None  # of each member's game
    # What has been drawn or worked out for this step, shared by its snapshots.
    memo: dict[Any, Any] = field(default_factory=dict)

    @property
    def game(self) -> LiveGame:
        return self.games[-1]

    @property
    def level(self) -> Level | None:
        return levels().get(self.room.level_id or "")

    @property
    def cue(self) -> str:
        """Names this moment. A press carries it, and does nothing once the room has moved on."""
        room = self.room
        return f"{room.number}-{room.t}-{room.phase}-{room.shown_t}"

    @property
    def moment(self) -> tuple[int, int]:
        """Grows with every change."""
        return self.room.number, self.room.step

    @property
    def asking(self) -> bool:
        return self.room.phase in ("voting", "closed")

    @property
    def game_round(self) -> int | None:
        """The round of the hall's own game that is being asked, or has just been revealed."""
        if self.games and (self.asking or self.room.phase == "revealed"):
            return self.game.position.t + self.asking
        return None

    @property
    def game_log(self) -> list[Revealed]:
        """The rounds of the game now in play."""
        return self.log[len(self.log) - self.game.position.t :] if self.games else []

    @cached_property
    def present(self) -> list[Member]:
        return [member for member in self.members.values() if not member.removed]

    @cached_property
    def simulated(self) -> list[Member]:
        return [member for member in self.present if member.simulated]

    @cached_property
    def votes(self) -> Counter[Any]:
        """Of the round last opened. A secret while it is open."""
        t = self.room.t
        return Counter(member.vote for member in self.present if t and member.voted_t == t)

    @cached_property
    def voted(self) -> int:
        return self.votes.total()

    @property
    def shown(self) -> Member | None:
        """Whose game of a race is on the projector."""
        game_id = self.room.shown_id
        return next((m for m in self.present if m.run and m.run.game_id == game_id), None)

    def name_of(self, player_id: int) -> str:
        member = self.members.get(player_id)
        return member.name if member and not member.removed else "Someone who left"


def venue_of(room: Room) -> str:
    return venues.name("room", room.code, room.number)


def seconds_left(room: Room) -> float | None:
    if room.deadline is None:
        return None
    return (room.deadline - (room.paused_at or now())).total_seconds()


def latest(code: str) -> sa.Select[Any]:
    return ROOM.select().where(ROOM.c.code == code).order_by(ROOM.c.number.desc()).limit(1)


def read_room(connection: sa.Connection, query: sa.Select[Any]) -> Room | None:
    row = connection.execute(query).first()
    return None if row is None else Room(**{**row._mapping, "x": freeze(row.x)})


def hold_room(connection: sa.Connection, room_id: int) -> Room | None:
    """For a write, during which nothing else changes the room."""
    return read_room(connection, ROOM.select().where(ROOM.c.id == room_id))


_MEMBERS = (
    sa.select(
        *(MEMBER.c[name] for name in Member._fields[:-1]),
        *(GAME.c[name] for name in ("id", "t", "score", "finished_at", "result", "par")),
    )
    .outerjoin(GAME, GAME.c.id == MEMBER.c.game_id)
    .where(MEMBER.c.room_id == sa.bindparam("room"))
    .order_by(MEMBER.c.id)
)


def read_members(connection: sa.Connection, room_id: int) -> dict[int, Member]:
    members, namesakes = {}, dict[str, int]()
    for row in connection.execute(_MEMBERS, {"room": room_id}).all():
        player_id, name, simulated, removed, voted_t, vote, answered, points, hypothesis = row[:9]
        count = namesakes[name] = namesakes.get(name, 0) + 1
        members[player_id] = Member(
            player_id,
            name if count == 1 else f"{name} {count}",
            simulated,
            removed,
            voted_t,
            freeze(vote),
            answered,
            points,
            hypothesis,
            _run(*row[9:]) if row[9] else None,
        )
    return members


def _run(game_id: str, t: int, score: float, finished_at: Any, result: Any, par: Any) -> Run:
    return Run(game_id, t, tidy(score), finished_at is not None, result and tidy(result), par)


def _logs(site: Site) -> LRUCache[str, list[Revealed]]:
    """A room's log only grows, so what was read of it once is never read again."""
    return LRUCache(16)


def _read_log(
    connection: sa.Connection, room: Room, lengths: list[int], known: list[Revealed]
) -> list[Revealed]:
    known, rounds = known[: sum(lengths)], []
    skipped = len(known)
    for game_id, length in zip(room.game_ids, lengths, strict=True):
        rounds += store.read_rounds(connection, game_id, after=skipped)
        skipped = max(0, skipped - length)
    new = TALLY.select().where(TALLY.c.room_id == room.id, TALLY.c.t > len(known)).order_by("t")
    paired = enumerate(zip(rounds, connection.execute(new).all(), strict=True), len(known) + 1)
    return known + [
        Revealed(t, played, tally.plus, tally.minus, tally.called_id)
        for t, (played, tally) in paired
    ]


async def load(site: Site, query: sa.Select[Any], known: Hall | None = None) -> Hall | None:
    """The room that the query finds. Its games and log are `known`'s if it has not moved since."""

    def read(connection: sa.Connection) -> tuple[Hall, list[int] | None] | None:
        room = read_room(connection, query)
        if room is None:
            return None
        members = read_members(connection, room.id)
        if known and (known.room.id, known.room.step) == (room.id, room.step):
            return replace(known, room=room, members=members), None
        progress = sa.select(GAME.c.step, GAME.c.t).where
        games = [connection.execute(progress(GAME.c.id == each)).one() for each in room.game_ids]
        log = _read_log(
            connection, room, [t for _, t in games], read_before.get(venue_of(room), [])
        )
        return Hall(room, members, [], log), [step for step, _ in games]

    cache, logs = site.part(LiveGames), site.part(_logs)
    read_before = dict(logs)  # `read` runs on another thread
    while found := await site.db.read(read):
        hall, steps = found
        if steps is None:
            return hall
        if level := hall.level:
            terms = Terms.of(level)._replace(venue=venue_of(hall.room), ranked=False)
            return replace(hall, race_terms=await records.with_site_par(site, level.setup, terms))
        logs[venue_of(hall.room)] = hall.log
        hall.games.extend([await cache.get(game_id) for game_id in hall.room.game_ids])
        if [game.step for game in hall.games] == steps:
            return hall
        for game in hall.games:  # another instance moved it, or it has moved since the snapshot
            cache.forget(game.id)
    return None
