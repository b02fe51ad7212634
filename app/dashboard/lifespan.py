"""Grades a very large course soon after the start, so that its first dashboard is quick too."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import sqlalchemy as sa

from app.courses.models import COURSE, ENROLMENT, Course
from app.dashboard import gradebook
from app.errors import Unavailable
from app.site import Site

LARGE = 1500  # students
AFTER_SECONDS = 0.5  # the site's first answers come first


@asynccontextmanager
async def running(site: Site) -> AsyncIterator[None]:
    size = sa.select(sa.func.count()).where(ENROLMENT.c.course_id == COURSE.c.id).scalar_subquery()

    async def grade_large_courses() -> None:
        await asyncio.sleep(AFTER_SECONDS)
        with suppress(Unavailable):
            for row in await site.db.rows(COURSE.select().where(~COURSE.c.archived, size >= LARGE)):
                await gradebook.read(site, Course(**row._mapping), lambda _, columns: None)

    grading = asyncio.create_task(grade_large_courses())
    yield
    grading.cancel()
