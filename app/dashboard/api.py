from functools import cache, partial
from typing import Annotated, Any, Literal

import orjson
import sqlalchemy as sa
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from app.assignments.api import GradeReply
from app.assignments.grading import NO_GRADE, Grade
from app.courses.models import ENTRY
from app.courses.routing import API, PROBLEMS, StaffCaller
from app.dashboard import exports, gradebook, round_export
from app.dashboard.exports import Choices
from app.dashboard.gradebook import Column
from app.students import entries
from app.tables.writing import XLSX_TYPE
from app.web.context import ThisSite
from app.web.downloads import download
from app.web.replies import as_json

router = APIRouter(prefix=API, tags=["Grades"], responses=PROBLEMS)
A_TABLE: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}, XLSX_TYPE: {}}}}


class StudentGrades(BaseModel):
    id: int
    name: str | None
    student_id: str | None
    email: str | None
    grades: list[GradeReply] = Field(description="In the order of `assignments`.")


class GradesReply(BaseModel):
    assignments: list[int]
    students: list[StudentGrades]


def _reply(connection: sa.Connection, columns: list[Column], course_id: int) -> Response:
    @cache
    def written(grade: Grade) -> orjson.Fragment:
        return orjson.Fragment(GradeReply.of(grade).model_dump_json())

    students = [
        {
            "id": key,
            **{field: getattr(student, field) for field in ("name", "student_id", "email")},
            "grades": [written(grades.get(key, NO_GRADE)) for _, grades in columns],
        }
        for key, student in entries.read_details(connection, course_id, ~ENTRY.c.removed).items()
    ]
    return as_json({"assignments": [each.id for each, _ in columns], "students": students})


@router.get("/grades", response_model=GradesReply)
async def get_grades(site: ThisSite, place: StaffCaller) -> Response:
    """Every student's grade on every assignment."""
    reply = partial(_reply, course_id=place.course.id)
    return await gradebook.read(site, place.course, reply, fresh=True)


@router.get("/grades/export", response_class=Response, responses=A_TABLE)
async def export_grades(
    site: ThisSite, place: StaffCaller, choices: Annotated[Choices, Query()]
) -> Response:
    """The grades as a file that a learning system imports. No grade is an empty cell."""
    chunks, media_type, suffix = await exports.grades(site, place.course, choices)
    return download(chunks, media_type, f"grades{suffix}")


@router.get("/rounds/export", response_class=Response, responses=A_TABLE)
async def export_rounds(
    site: ThisSite, place: StaffCaller, layout: Literal["csv", "xlsx"] = "csv"
) -> Response:
    """Every round of every finished graded game, without names."""
    chunks, media_type, suffix = await round_export.export(site, place.course, layout == "xlsx")
    return download(chunks, media_type, f"rounds{suffix}")
