"""Every student's grade on every assignment."""

import asyncio
from collections import Counter
from typing import NamedTuple

import sqlalchemy as sa
from cachetools import TTLCache

from app.assignments import grading
from app.assignments import service as assignments
from app.assignments.grading import Grades
from app.assignments.models import VENUE, Assignment
from app.courses.models import Course
from app.dashboard import activities
from app.dashboard.activities import Activity
from app.site import Site
from app.students import entries
from app.students.entries import Listed

MOST_GRADES_KEPT = 400_000
EVERYTHING = "*"


class Column(NamedTuple):
    assignment: Assignment
    grades: Grades


class Gradebook(NamedTuple):
    students: list[Listed]  # those who may do graded work, and others who took part in something
    columns: list[Column]
    activities: list[Activity]
    unapproved: list[Listed]


class _Kept(NamedTuple):
    version: tuple[int, int]
    grades: Grades


class RecentGrades:
    """A live page asks again and again, and mostly one assignment at most has changed."""

    def __init__(self, site: Site) -> None:
        self.kept: TTLCache[int, _Kept] = TTLCache(
            MOST_GRADES_KEPT, ttl=120, getsizeof=lambda kept: min(len(kept.grades), 50_000) + 1
        )
        self.changes = Counter[str]()
        self.reading = asyncio.Lock()  # dashboards take one of the site's readers, never all
        site.events.listen("course", self._count)
        site.events.on_gap(lambda: self._count(EVERYTHING))
        for topic in ("attempt", "finished"):
            site.events.listen(topic, self._count_homework)

    def _count(self, key: str) -> None:
        self.changes[key] += 1

    def _count_homework(self, venue: str) -> None:
        if venue.startswith(VENUE):
            self._count(venue)


async def read(
    site: Site, course: Course, only: list[Assignment] | None = None, fresh: bool = False
) -> Gradebook:
    """`fresh` works out every grade anew."""
    recent = site.part(RecentGrades)
    async with recent.reading:
        # Versions are taken before anything is read, so that no change can slip in between.
        course_version = recent.changes[str(course.id)] + recent.changes[EVERYTHING]
        chosen = only or await assignments.of_course(site, course.id)
        versions = {each.id: (course_version, recent.changes[each.venue]) for each in chosen}
        known = {
            key: kept.grades
            for key, version in versions.items()
            if not fresh and (kept := recent.kept.get(key)) and kept.version == version
        }
        book = await site.db.read(lambda connection: _read(connection, course, chosen, known))
        for assignment, grades in book.columns:
            if assignment.id not in known and not only:
                recent.kept[assignment.id] = _Kept(versions[assignment.id], grades)
    return book


def _read(
    connection: sa.Connection, course: Course, chosen: list[Assignment], known: dict[int, Grades]
) -> Gradebook:
    stale = [each for each in chosen if each.id not in known]
    grades = known | (grading.read_grades(connection, course, stale) if stale else {})
    held = activities.read(connection, course.id)
    present = {entry_id for each in held for entry_id in each.results}
    listed = [each for each in entries.read_course(connection, course.id) if not each.removed]
    return Gradebook(
        [each for each in listed if each.verified or each.id in present],
        [Column(each, grades[each.id]) for each in chosen],
        held,
        [each for each in listed if not each.verified],
    )
