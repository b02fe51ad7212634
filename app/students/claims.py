"""A student says who they are, and staff approve it. The class list is never shown to them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, NamedTuple

import sqlalchemy as sa
from pydantic import Field

from app.courses import service as courses
from app.courses.access import Place
from app.courses.models import ENTRY
from app.engine.errors import Invalid
from app.errors import Forbidden
from app.rosters.student import IDENTIFIERS, Student
from app.site import Site
from app.students import entries, service
from app.students.entries import Listed, folded

EntryId = Annotated[int, Field(strict=False, ge=1, lt=2**31)]
Decision = EntryId | Literal["new", "decline"]  # an id is the student whom the claim means
Decisions = Annotated[dict[EntryId, Decision], Field(max_length=10_000)]
MOST_CANDIDATES = 8


class Claim(NamedTuple):
    entry: Listed
    candidates: list[Listed]  # on the class list
    advice: Decision | None  # None where staff have to look
    doubt: str = ""


async def claim(site: Site, place: Place, name: str, identifier: str) -> None:
    field = "email" if "@" in identifier else "student_id"
    details = {
        "name": service.clean_detail("name", name),
        field: service.clean_detail(field, identifier),
    }
    if not details["name"]:
        raise Invalid("Type your name as the class list has it.")
    update = ENTRY.update().filter_by(id=place.entry_id, verified=False)
    update = update.values(vars(Student(**details)))
    if not await site.db.write(lambda connection: connection.execute(update).rowcount):
        raise Forbidden("Only a student whose name is not yet approved can claim one.")


def _name_key(student: Student) -> str:
    return " ".join(sorted(re.findall(r"\w+", folded(student.name or ""))))


def _identifier_keys(student: Student) -> Iterator[str]:
    return (key.lstrip("0") for field in IDENTIFIERS if (key := student.key(field)))


def waiting(listed: Sequence[Listed]) -> list[Claim]:
    """Each claim with whom it may mean. It is advised only if nothing speaks against it."""
    claimants = [each for each in listed if each.has_claim]
    roster = [each for each in listed if each.verified and not each.removed] if claimants else []
    by_name, by_identifier = defaultdict[str, list[Listed]](list), dict[str, Listed]()
    for entry in roster:
        by_name[_name_key(entry.student)].append(entry)
        by_identifier.update(dict.fromkeys(_identifier_keys(entry.student), entry))
    has_class_list = any(entry.nickname is None for entry in roster)

    def judge(entry: Listed) -> Claim:
        named = by_name.get(_name_key(entry.student), [])
        keys = list(_identifier_keys(entry.student))
        if known := next(filter(None, map(by_identifier.get, keys)), None):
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
        return _name_key(each.entry.student) if each.advice == "new" else each.advice

    claims = list(map(judge, claimants))
    wanted = Counter(map(target, claims))
    return [
        each._replace(advice=None, doubt="Another player claims this name too.")
        if each.advice and wanted[target(each)] > 1
        else each
        for each in claims
    ]


async def decide(site: Site, course_id: int, decisions: Decisions) -> None:
    """A claim that someone else has settled meanwhile is passed over."""

    def store(connection: sa.Connection) -> None:
        named = [*decisions, *(each for each in decisions.values() if isinstance(each, int))]
        found = entries.read_entries(
            connection, ENTRY.c.course_id == course_id, ENTRY.c.id.in_(named)
        )
        known = {entry.id: entry for entry in found}
        for entry_id, decision in decisions.items():
            if entry_id not in known or not known[entry_id].has_claim:
                continue
            if isinstance(decision, str):
                values = {"verified": True} if decision == "new" else vars(Student())
                connection.execute(ENTRY.update().filter_by(id=entry_id).values(values))
            elif decision in known and known[decision].verified:
                service.merge_entries(connection, known[decision], known[entry_id])
            else:
                raise Invalid(f"Student {decision} is not on the class list. Reload the page.")

    await courses.change(site, course_id, store)
