"""Whom each claim to a name may mean. One is advised only if nothing speaks against it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import sqlalchemy as sa

from app.courses.models import ENTRY
from app.rosters.student import IDENTIFIERS
from app.students import entries
from app.students.claims import Decision
from app.students.directory import folded
from app.students.entries import Listed

MOST_CANDIDATES = 8
_WORD = re.compile(r"\w+")


class Claim(NamedTuple):
    entry: Listed
    candidates: list[Listed]  # on the class list
    advice: Decision | None  # None where staff have to look
    doubt: str = ""


def _name_key(name: str | None) -> str:
    return " ".join(sorted(_WORD.findall(folded(name or ""))))


def _identifier_keys(values: Iterable[str | None]) -> list[str]:
    return [each.casefold().lstrip("0") for each in values if each]


def _identifiers_of(entry: Listed) -> list[str]:
    return _identifier_keys(getattr(entry.student, field) for field in IDENTIFIERS)


def read_waiting(connection: sa.Connection, course_id: int) -> list[Claim]:
    claimants = entries.read_entries(connection, ENTRY.c.course_id == course_id, entries.CLAIMING)
    if not claimants:
        return []
    names = {_name_key(each.student.name) for each in claimants}
    identifiers = {key for each in claimants for key in _identifiers_of(each)}
    listed = entries.on_class_list(course_id) & ~ENTRY.c.removed
    clues = sa.select(ENTRY.c.id, ENTRY.c.name, *ENTRY.c[IDENTIFIERS]).where(listed)
    alike = [
        key
        for key, name, *others in connection.execute(clues).all()
        if _name_key(name) in names or not identifiers.isdisjoint(_identifier_keys(others))
    ]
    absent = sa.exists().where(listed, entries.NICKNAME.is_(None))
    has_class_list = bool(connection.scalar(sa.select(absent)))
    return _advise(claimants, entries.read_by_ids(connection, sorted(alike)), has_class_list)


def _advise(claimants: list[Listed], alike: list[Listed], has_class_list: bool) -> list[Claim]:
    by_name, by_identifier = defaultdict[str, list[Listed]](list), dict[str, Listed]()
    for entry in alike:
        by_name[_name_key(entry.student.name)].append(entry)
        by_identifier.update(dict.fromkeys(_identifiers_of(entry), entry))

    def judge(entry: Listed) -> Claim:
        named = by_name.get(_name_key(entry.student.name), [])
        if known := next(filter(None, map(by_identifier.get, _identifiers_of(entry))), None):
            if known.student.name and known not in named:
                return Claim(entry, [known, *named], None, "The name does not go with this ID.")
            named = [known]
        elif len(named) == 1 and entry.student.contradicts(named[0].student):
            return Claim(entry, named, None, "The class list has another ID for this name.")
        if not named:
            doubt = "Nobody on the class list has this name." if has_class_list else ""
            return Claim(entry, [], None if doubt else "new", doubt)
        if len(named) > 1:
            return Claim(entry, named[:MOST_CANDIDATES], None, "Several students have this name.")
        if named[0].nickname:
            return Claim(entry, named, None, f"They have joined already, as {named[0].nickname}.")
        return Claim(entry, named, named[0].id)

    def target(each: Claim) -> object:
        return _name_key(each.entry.student.name) if each.advice == "new" else each.advice

    claims = list(map(judge, claimants))
    wanted = Counter(map(target, claims))
    return [
        each._replace(advice=None, doubt="Another player claims this name too.")
        if each.advice and wanted[target(each)] > 1
        else each
        for each in claims
    ]
