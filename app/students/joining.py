"""How a player becomes a student: by the course's code, or by a personal link."""

from typing import NamedTuple

import sqlalchemy as sa

from app.accounts import nicknames
from app.accounts import service as accounts
from app.accounts.models import PLAYER
from app.accounts.service import Identity
from app.courses import access
from app.courses import service as courses
from app.courses.access import Place
from app.courses.models import COURSE, ENROLMENT, ENTRY, TEACHER, Course
from app.errors import Forbidden, NotFound
from app.rosters.student import Student
from app.site import Site
from app.students import entries, service
from app.students.entries import Listed
from app.students.handing_over import hand_over


class Invitee(NamedTuple):
    """Whom a personal link stands for, and who this browser is in that course."""

    course: Course
    entry: Listed
    current: Listed | None


def _entry_of(connection: sa.Connection, course_id: int, player_id: int) -> Listed | None:
    own = sa.select(ENROLMENT.c.entry_id).filter_by(course_id=course_id, player_id=player_id)
    return next(iter(entries.read_entries(connection, ENTRY.c.id.in_(own))), None)


def _enrol(connection: sa.Connection, course_id: int, player_id: int, entry_id: int) -> None:
    values = {"course_id": course_id, "player_id": player_id, "entry_id": entry_id}
    connection.execute(ENROLMENT.insert(), values)


async def join(site: Site, player: Identity, course_id: int) -> Place:
    """Joining again changes nothing. Graded work waits for a link or an approved name."""
    if place := await access.place_in(site, player, course_id):
        return place
    person = player.person_id

    def store(connection: sa.Connection) -> None:
        if connection.scalar(sa.select(COURSE.c.archived).filter_by(id=course_id)):
            raise Forbidden("This course is archived, and takes no new students.")
        entry = _entry_of(connection, course_id, person)
        if entry and entry.removed:
            raise Forbidden("The staff have removed you from this course. Ask them to restore you.")
        if entry is None:
            row = entries.new_row(course_id, Student(), verified=False)
            entry_id = connection.execute(ENTRY.insert().returning(ENTRY.c.id), row).scalar_one()
            _enrol(connection, course_id, person, entry_id)

    await site.db.write(store)
    return await access.require_place(site, player, course_id)


def _read_invitee(connection: sa.Connection, link: str, visitor: Identity | None) -> Invitee:
    valid = ENTRY.c.link == link, ENTRY.c.verified, ~ENTRY.c.removed
    row = connection.execute(COURSE.select().join(ENTRY).where(*valid)).first()
    if row is None:
        raise NotFound("This personal link is incomplete, or has ended. Ask the staff for yours.")
    teaches = TEACHER.select().filter_by(course_id=row.id, player_id=visitor.id if visitor else 0)
    if connection.execute(teaches).first():
        raise Forbidden(
            "This is a student's personal link, and you teach the course. Use “View as a student”, "
            "or open the link in a private window."
        )
    [entry] = entries.read_entries(connection, *valid)
    current = _entry_of(connection, row.id, visitor.id) if visitor else None
    return Invitee(Course(**row._mapping), entry, current)


async def invitee(site: Site, link: str, visitor: Identity | None) -> Invitee:
    return await site.db.read(lambda connection: _read_invitee(connection, link, visitor))


async def follow(site: Site, link: str, visitor: Identity | None) -> tuple[Course, Identity]:
    """The player that this browser should be. `visitor` is who it is, if that is the student too.

    On a second device that is the player of the first, unless either is in another course: staff
    know these links, so one must never open more than its own course.
    """
    course = (await invitee(site, link, visitor)).course

    def store(connection: sa.Connection) -> tuple[Identity | None, Identity]:
        _, entry, current = _read_invitee(connection, link, visitor)
        if visitor and current and current.id == entry.id:
            return None, visitor
        guest = None if current and current.verified else visitor  # a classmate used this browser
        simple = sa.select(PLAYER.c.id, PLAYER.c.name).where(service.only_here(course.id))
        first = simple.where(PLAYER.c.id.in_(service.players_of(entry.id))).order_by(PLAYER.c.id)
        holder = connection.execute(first).first()
        if guest and current:
            service.merge_entries(connection, entry, current)
        if holder and not (guest and not connection.scalar(simple.filter_by(id=guest.id))):
            connection.execute(PLAYER.update().filter_by(id=holder.id).values(role="guest"))
            return guest, Identity(holder.id, holder.name, "guest")
        player = guest or accounts.add_player(connection, nicknames.generate(), "guest")
        if not (guest and current):
            _enrol(connection, course.id, player.id, entry.id)
        return None, player

    giver, player = await courses.change(site, course.id, store)
    if giver:
        await hand_over(site, giver.id, player.id)
    return course, player
