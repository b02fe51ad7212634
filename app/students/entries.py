"""Reading and adding a course's entries."""

import re
import secrets
import unicodedata
from collections.abc import Iterable
from dataclasses import fields
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.accounts.models import PLAYER
from app.courses.access import NO_SUCH_STUDENT
from app.courses.models import ENROLMENT, ENTRY
from app.errors import NotFound
from app.rosters.student import Student
from app.site import Site

DETAILS = [field.name for field in fields(Student)]
PAGE = 100
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")


class Listed(NamedTuple):
    id: int
    verified: bool
    hidden: bool
    removed: bool
    link: str
    nickname: str | None  # None until they have joined
    student: Student

    @property
    def label(self) -> str:
        return self.student.label or self.nickname or "Unnamed"

    @property
    def has_claim(self) -> bool:
        return not self.verified and not self.removed and bool(self.student.label)

    @property
    def sections(self) -> list[str]:
        return self.student.section.split(", ") if self.student.section else []


_NICKNAME = (
    sa.select(PLAYER.c.name)
    .select_from(ENROLMENT.join(PLAYER))
    .where(ENROLMENT.c.entry_id == ENTRY.c.id, PLAYER.c.role != "stand-in")
    .order_by(PLAYER.c.id)
    .limit(1)
    .scalar_subquery()
)
_LISTED = sa.select(*ENTRY.c[Listed._fields[:5]], _NICKNAME, *ENTRY.c[tuple(DETAILS)])


def read_entries(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Listed]:
    rows = connection.execute(_LISTED.where(*conditions).order_by(ENTRY.c.id)).all()
    return [Listed._make((*row[:6], Student(*row[6:]))) for row in rows]


def read_course(connection: sa.Connection, course_id: int) -> list[Listed]:
    return read_entries(connection, ENTRY.c.course_id == course_id)


def read_entry(connection: sa.Connection, course_id: int, entry_id: int) -> Listed:
    found = read_entries(connection, ENTRY.c.course_id == course_id, ENTRY.c.id == entry_id)
    if not found:
        raise NotFound(NO_SUCH_STUDENT)
    return found[0]


async def of_course(site: Site, course_id: int) -> list[Listed]:
    return await site.db.read(lambda connection: read_course(connection, course_id))


async def find(site: Site, course_id: int, entry_id: int) -> Listed:
    return await site.db.read(lambda connection: read_entry(connection, course_id, entry_id))


def new_link() -> str:
    return secrets.token_hex(16)


def new_row(course_id: int, student: Student, verified: bool) -> dict[str, Any]:
    flags = {"verified": verified, "hidden": False, "removed": False}
    return {"course_id": course_id, "link": new_link(), **flags, **vars(student)}


def folded(text: str) -> str:
    """Without case and accents, for searching and sorting."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return _BEYOND_ASCII.sub(lambda at: "" if unicodedata.combining(at[0]) else at[0], letters)


def search(entries: Iterable[Listed], typed: str) -> list[Listed]:
    """Those who have every typed word in a name, an identifier or their nickname."""
    words = folded(typed).replace(",", " ").split()

    def has_all(entry: Listed) -> bool:
        text = folded(" ".join(filter(None, [entry.nickname, *vars(entry.student).values()])))
        return all(word in text for word in words)

    return list(filter(has_all, entries) if words else entries)


def by_name(entry: Listed) -> str:
    return folded(entry.label)
