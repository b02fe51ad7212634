"""The heat map: which students are shown and in what order, and each assignment in sum."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from app.assignments.grading import NO_GRADE, Grade
from app.assignments.models import Assignment
from app.assignments.service import is_open
from app.dashboard.gradebook import Column, Gradebook
from app.engine.text import counted, number
from app.students import entries
from app.students.entries import Listed

PAGE = 50
SHADES = 4


class Filters(BaseModel):
    q: str = ""
    section: str = ""
    show: Literal["all", "idle", "stuck"] = "all"
    on: int | None = None  # an assignment that `show` is about, else any
    sort: str = "name"  # name, total, or an assignment's id. A leading minus reverses it
    page: int = Field(default=1, ge=1)


class Summary(NamedTuple):
    assignment: Assignment
    idle: set[int]  # entries that have not started
    stuck: set[int]
    full: int  # students with all the points
    mean: float | None  # of those who have a grade


class Cell(NamedTuple):
    text: str
    style: str
    meaning: str


class Line(NamedTuple):
    entry: Listed
    total: float | None
    cells: list[Cell]


class Overview(NamedTuple):
    summaries: list[Summary]
    idle: set[int]  # have started nothing
    stuck: set[int]
    students: int  # in the section
    found: int
    lines: list[Line]
    sections: list[str]


def summarise(column: Column, students: NDArray[np.int_]) -> Summary:
    assignment, table = column.assignment, column.grades.table
    table = table[np.isin(table["entry"], students)]
    points = table["points"][~np.isnan(table["points"])]
    idle = students[~np.isin(students, table["entry"][table["begun"]])]
    return Summary(
        assignment,
        set(idle.tolist()) if is_open(assignment) else set(),
        set(table["entry"][table["stuck"]].tolist()),
        int((points >= assignment.points).sum()),
        float(points.mean()) if len(points) else None,
    )


def verified(students: Iterable[Listed]) -> NDArray[np.int_]:
    return np.array([each.id for each in students if each.verified], int)


def cell(assignment: Assignment, grade: Grade) -> Cell:
    if grade.points is None:
        return Cell("…", "open", "playing") if grade.playing else Cell("", "none", "not started")
    shade = min(SHADES, int(SHADES * grade.points / assignment.points))
    marks = {"stuck": grade.stuck, "late": grade.late, "overridden": grade.overridden}
    said = [name for name, holds in marks.items() if holds]
    meaning = ", ".join([counted(grade.attempts, "attempt"), *said])
    return Cell(number(round(grade.points, 1)), " ".join([f"s{shade}", *said]), meaning)


def _totals(columns: list[Column]) -> dict[int, float]:
    """For those who have any points."""
    if not columns:
        return {}
    keys, points = (
        np.concatenate([each.grades.table[field] for each in columns])
        for field in ("entry", "points")
    )
    graded = ~np.isnan(points)
    found = np.flatnonzero(np.bincount(keys[graded]))
    sums = np.bincount(keys[graded], points[graded])[found]
    return dict(zip(found.tolist(), sums.tolist(), strict=True))


def _order(book: Gradebook, sort: str, totals: dict[int, float]) -> Callable[[Listed], Any]:
    by = next(([each] for each in book.columns if str(each.assignment.id) == sort), None)
    if by is None and sort != "total":
        return entries.by_name
    points = _totals(by) if by else totals
    return lambda entry: (points.get(entry.id, -1), entries.by_name(entry))


def of(book: Gradebook, filters: Filters) -> Overview:
    students = [s for s in book.students if not filters.section or filters.section in s.sections]
    graded = verified(students)
    summaries = [summarise(column, graded) for column in book.columns]
    opened = [each.idle for each in summaries if is_open(each.assignment)]
    idle = set.intersection(*opened) if opened else set()
    stuck = set[int]().union(*(each.stuck for each in summaries))
    wanted = {"idle": idle, "stuck": stuck}
    for each in summaries:
        if each.assignment.id == filters.on:
            wanted = {"idle": each.idle, "stuck": each.stuck}
    kept = (s for s in students if filters.show == "all" or s.id in wanted[filters.show])
    found, totals = entries.search(kept, filters.q), _totals(book.columns)
    found.sort(key=_order(book, filters.sort.lstrip("-"), totals), reverse="-" in filters.sort)
    lines = [
        Line(
            entry,
            totals.get(entry.id),
            [cell(each, grades.get(entry.id, NO_GRADE)) for each, grades in book.columns],
        )
        for entry in found[(filters.page - 1) * PAGE : filters.page * PAGE]
    ]
    sections = sorted({section for each in book.students for section in each.sections})
    return Overview(summaries, idle, stuck, len(students), len(found), lines, sections)
