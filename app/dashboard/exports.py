"""A course's grades in a learning system's layout."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple

import sqlalchemy as sa
from pydantic import BaseModel, Field

from app.assignments import service as assignments
from app.assignments.grading import NO_GRADE, Grade
from app.courses.models import ENTRY, Course
from app.dashboard import activities, gradebook, overview
from app.dashboard.activities import Activity
from app.dashboard.gradebook import Column
from app.db.columns import now
from app.rosters import exports
from app.rosters.exports import LAYOUTS, Export
from app.rosters.student import Student
from app.site import Site
from app.students import directory, entries


class Choices(BaseModel):
    layout: str = Field(default="csv", description=f"One of {', '.join(LAYOUTS)}.")
    assignment: list[int] = Field(default=[], description="Only these. Else all of them.")
    missing_as_zero: bool = Field(default=False, description="Once a student's deadline is past.")
    attendance: bool = Field(default=False, description="A column that counts rooms attended.")
    leave_out_lacking: bool = Field(
        default=False, description="Leave out students whom the system could not recognise."
    )


class _Cells(NamedTuple):
    """A column of the file."""

    title: exports.Assignment
    by_entry: Mapping[int, float | None]
    otherwise: float | None = None


def _points(column: Column, missing_as_zero: bool) -> _Cells:
    assignment, grades = column

    @cache
    def points(grade: Grade) -> float | None:
        due = grade.due_at(assignment)
        missed = missing_as_zero and grade.points is None and due and due < now()
        return 0 if missed else grade.points

    title = exports.Assignment(assignment.title, assignment.points)
    return _Cells(
        title, dict(zip(grades, map(points, grades.values()), strict=True)), points(NO_GRADE)
    )


def _taking_part(held: list[Activity], in_detail: bool) -> Iterator[_Cells]:
    attended = Counter(key for each in held for key in each.results)
    yield _Cells(exports.Assignment("Attendance", len(held)), attended, 0)
    for each in held if in_detail else []:
        present = dict.fromkeys(each.results, 1)
        yield _Cells(exports.Assignment(f"{each.title}: took part"), present, 0)
        yield _Cells(exports.Assignment(f"{each.title}: score"), each.results)


def _export(
    connection: sa.Connection, columns: list[Column], course: Course, choices: Choices
) -> Export:
    plain, held = choices.layout in ("csv", "xlsx"), activities.read(connection, course.id)
    graded = [_points(each, choices.missing_as_zero) for each in columns]
    rooms = list(_taking_part(held, plain)) if held and (plain or choices.attendance) else []
    approved = entries.read_details(connection, course.id, ~ENTRY.c.removed)
    shown = overview.read_students(connection, course.id, held) if plain else []
    others = entries.read_by_ids(connection, [key for key, verified, _ in shown if not verified])
    students = approved | {each.id: Student(f"{each.label} (not approved)") for each in others}
    order = [key for key in directory.search(connection, course.id, "") if key in students]

    def row(key: int) -> list[float | None]:
        owed = key in approved  # nobody else can miss a deadline
        points = [cells.get(key, otherwise if owed else None) for _, cells, otherwise in graded]
        return points + [cells.get(key, otherwise) for _, cells, otherwise in rooms]

    return exports.export_grades(
        choices.layout,
        [students[key] for key in order],
        [each.title for each in graded + rooms],
        map(row, order),
        grade_columns=course.grade_columns,
        leave_out_lacking=choices.leave_out_lacking,
    )


async def grades(site: Site, course: Course, choices: Choices) -> Export:
    homework, wanted = await assignments.of_course(site, course.id), choices.assignment
    only = [each for each in homework if not wanted or each.id in wanted]
    export = partial(_export, course=course, choices=choices)
    return await gradebook.read(site, course, export, only, fresh=True)
