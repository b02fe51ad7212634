"""A course's grades in a learning system's layout."""

from functools import partial

import sqlalchemy as sa
from pydantic import BaseModel, Field

from app.assignments import service as assignments
from app.assignments.grading import NO_GRADE
from app.courses.models import ENTRY, Course
from app.dashboard import activities, gradebook, overview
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


def _points(column: Column, verified: list[int], missing_as_zero: bool) -> dict[int, float | None]:
    points = {key: grade.points for key, grade in column.grades.items()}
    for key in verified if missing_as_zero else []:
        if points.get(key) is None:
            due = column.grades.get(key, NO_GRADE).due_at(column.assignment)
            points[key] = 0 if due and due < now() else None
    return points


def _export(
    connection: sa.Connection, columns: list[Column], course: Course, choices: Choices
) -> Export:
    plain, held = choices.layout in ("csv", "xlsx"), activities.read(connection, course.id)
    students = entries.read_details(connection, course.id, ~ENTRY.c.removed)
    titles = [exports.Assignment(each.title, each.points) for each, _ in columns]
    cells = [_points(each, list(students), choices.missing_as_zero) for each in columns]
    if plain:
        others = [
            key for key, ok, _ in overview.read_students(connection, course.id, held) if not ok
        ]
        for each in entries.read_by_ids(connection, others):
            students[each.id] = Student(f"{each.label} (not approved)")
    if held and (plain or choices.attendance):
        titles.append(exports.Assignment("Attendance", len(held)))
        cells.append({key: sum(key in each.results for each in held) for key in students})
    for room in held if plain else []:
        titles += [exports.Assignment(f"{room.title}: {what}") for what in ("took part", "score")]
        cells += [{key: int(key in room.results) for key in students}, dict(room.results)]
    order = [key for key in directory.search(connection, course.id, "") if key in students]
    return exports.export_grades(
        choices.layout,
        [students[key] for key in order],
        titles,
        [[column.get(key) for column in cells] for key in order],
        grade_columns=course.grade_columns,
        leave_out_lacking=choices.leave_out_lacking,
    )


async def grades(site: Site, course: Course, choices: Choices) -> Export:
    homework, wanted = await assignments.of_course(site, course.id), choices.assignment
    only = [each for each in homework if not wanted or each.id in wanted]
    export = partial(_export, course=course, choices=choices)
    return await gradebook.read(site, course, export, only, fresh=True)
