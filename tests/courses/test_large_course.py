"""The shortcuts that keep a large course fast give the answers of the long way."""

import sqlalchemy as sa

from app.accounts import service as accounts
from app.assignments import service as assignments
from app.assignments.service import Adjusted
from app.courses.models import ENROLMENT
from app.dashboard import gradebook
from app.demo.course import populate
from app.own_data import service as own_data
from app.students import service as students
from tests.loops import run_async


async def simulate(site):
    """A course, and the entry of each of its players."""
    owner = await site.db.write(lambda db: accounts.add_player(db, "Ada", "instructor"))
    course = await populate(site, owner, 20, ["even-splits"], 2, persistent=True)
    return course, dict(await site.db.rows(sa.select(ENROLMENT.c["player_id", "entry_id"])))


def test_kept_grades_follow_every_change_to_a_student(site):
    async def grades(course, fresh=False):
        columns = await gradebook.read(site, course, lambda _, columns: columns, fresh=fresh)
        return [dict(each.grades) for each in columns]

    async def work():
        course, entries = await simulate(site)
        (leaver, _), (_, first), (_, second), (_, third), *_ = entries.items()
        homework = (await assignments.of_course(site, course.id))[0]
        await students.edit(site, course.id, third, students.Edit(removed=True))
        before = await grades(course)
        for change in (
            assignments.adjust(site, course, homework, first, Adjusted(points=1.5, reason="a"), ""),
            students.merge(site, course.id, first, second),
            assignments.adjust(site, course, homework, first, Adjusted(), ""),
            students.delete(site, course.id, third),
        ):
            await change
            kept = await grades(course)
            assert before != kept == await grades(course, fresh=True)
            before = kept
        await own_data.delete(site, accounts.Identity(leaver, "Leaver", "guest"))
        assert await grades(course) == before

    run_async(work())
