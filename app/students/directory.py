"""Searches and sorts a class list of any size, reading only a text or two for each student."""

import operator
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

import sqlalchemy as sa

from app.courses.models import ENTRY
from app.rosters.student import IDENTIFIERS, Student
from app.students.entries import (
    CLAIMING,
    DETAILS,
    LABEL,
    NICKNAME,
    Listed,
    on_class_list,
    read_by_ids,
)

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_TEXTS = [sa.func.coalesce(each, "") + " " for each in (NICKNAME, *ENTRY.c[DETAILS])]
_ALL_TEXT = reduce(operator.add, _TEXTS)


class Counts(NamedTuple):
    listed: int  # with those who are removed
    removed: int
    verified: int
    unapproved: int
    claims: int


def read_counts(connection: sa.Connection, course_id: int) -> Counts:
    kinds = ENTRY.c.removed, ENTRY.c.verified, ~ENTRY.c.verified & ~ENTRY.c.removed, CLAIMING
    query = sa.select(sa.func.count(), *(sa.func.count().filter(each) for each in kinds))
    return Counts._make(connection.execute(query.where(ENTRY.c.course_id == course_id)).one())


def folded(text: str) -> str:
    """Without case and accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return _BEYOND_ASCII.sub(lambda at: "" if unicodedata.combining(at[0]) else at[0], letters)


def search(
    connection: sa.Connection, course_id: int, typed: str, *conditions: sa.ColumnElement[bool]
) -> list[int]:
    """In order of name, those who have every typed word in a detail or in their nickname."""
    words = folded(typed).replace(",", " ").split()
    query = sa.select(ENTRY.c.id, LABEL).where(ENTRY.c.course_id == course_id, *conditions)
    if words:
        rows = connection.execute(query.add_columns(_ALL_TEXT)).all()
        found = [(key, label, folded(text)) for key, label, text in rows]
        for word in set(words):
            found = [each for each in found if word in each[2]]
        names = {key: folded(label) for key, label, _ in found}
    else:
        names = {key: folded(label) for key, label in connection.execute(query).all()}
    return sorted(sorted(names), key=names.__getitem__)


def identifier_keys(student: Student) -> list[str]:
    """Without case, and without the leading zeros that a spreadsheet drops."""
    return [key.lstrip("0") for field in IDENTIFIERS if (key := student.key(field))]


def alike(
    connection: sa.Connection,
    course_id: int,
    students: Sequence[Student],
    name_key: Callable[[str], str] = str.casefold,
) -> list[int]:
    """On the class list, at least all who share a name or an identifier with these students."""
    names = {name_key(each.name or "") for each in students}
    identifiers = {key for each in students for key in identifier_keys(each)}
    bare = (sa.func.coalesce(sa.func.ltrim(each, "0"), "") for each in ENTRY.c[IDENTIFIERS])
    query = sa.select(ENTRY.c.id, ENTRY.c.name, *bare).where(on_class_list(course_id))
    return [
        key
        for key, name, *theirs in connection.execute(query.order_by(ENTRY.c.id)).all()
        if name_key(name or "") in names or not identifiers.isdisjoint(map(str.casefold, theirs))
    ]


def read_shapes(connection: sa.Connection, course_id: int) -> list[Student]:
    """The class list, where the first who lacks the same identifiers stands in for each student."""
    first = sa.func.min(ENTRY.c.id)
    query = sa.select(first, sa.func.count()).where(on_class_list(course_id), ~ENTRY.c.removed)
    query = query.group_by(*(each.is_(None) for each in ENTRY.c[IDENTIFIERS])).order_by(first)
    counts = dict(connection.execute(query).all())
    firsts = read_by_ids(connection, list(counts))
    return [each.student for each in firsts for _ in range(counts[each.id])]


def read_page(connection: sa.Connection, ids: list[int], page: int, size: int) -> list[Listed]:
    return read_by_ids(connection, ids[(page - 1) * size : page * size])
