"""A course's grades in a learning system's layout, and every round as data for research."""

import asyncio
from collections.abc import Iterator
from itertools import islice
from typing import Any

import orjson
import sqlalchemy as sa
from pydantic import BaseModel, Field

from app.assignments import service as assignments
from app.assignments.grading import NO_GRADE
from app.assignments.models import Assignment
from app.courses.models import ENROLMENT, ENTRY, Course
from app.dashboard import gradebook
from app.dashboard.gradebook import Column, Gradebook
from app.db.columns import now
from app.db.database import AnyRow
from app.engine.snapshot import sealed_truths
from app.play.game import tidy
from app.play.models import GAME, ROUND
from app.rosters import exports
from app.rosters.exports import LAYOUTS, Export
from app.rosters.student import Student
from app.site import Site
from app.students import entries
from app.students.entries import Listed
from app.tables.writing import CSV_TYPE, XLSX_TYPE, Cell, write_csv, write_xlsx

GAMES_AT_ONCE = 200
ROUND_HEADER = (
    "student section assignment_id assignment game started finished result par "
    "t given x prediction y loss score remaining"
).split()


class Choices(BaseModel):
    layout: str = Field(default="csv", description=f"One of {', '.join(LAYOUTS)}.")
    assignment: list[int] = Field(default=[], description="Only these. Else all of them.")
    missing_as_zero: bool = Field(default=False, description="Once a student's deadline is past.")
    attendance: bool = Field(default=False, description="A column that counts rooms attended.")
    leave_out_lacking: bool = Field(
        default=False, description="Leave out students whom the system could not recognise."
    )


def _points(column: Column, entry: Listed, missing_as_zero: bool) -> float | None:
    grade = column.grades.get(entry.id, NO_GRADE)
    if grade.points is None and missing_as_zero and entry.verified:
        due = grade.due_at(column.assignment)
        return 0 if due and due < now() else None
    return grade.points


def _export(course: Course, book: Gradebook, choices: Choices) -> Export:
    plain = choices.layout in ("csv", "xlsx")
    listed = sorted((s for s in book.students if s.verified or plain), key=entries.by_name)
    wanted = choices.assignment
    columns = [each for each in book.columns if not wanted or each.assignment.id in wanted]
    titles = [exports.Assignment(each.title, each.points) for each, _ in columns]
    rows = [[_points(each, s, choices.missing_as_zero) for each in columns] for s in listed]
    if book.activities and (plain or choices.attendance):
        titles.append(exports.Assignment("Attendance", len(book.activities)))
        for row, entry in zip(rows, listed, strict=True):
            row.append(sum(entry.id in each.results for each in book.activities))
    for each in book.activities if plain else []:
        titles += [exports.Assignment(f"{each.title}: {what}") for what in ("took part", "score")]
        for row, entry in zip(rows, listed, strict=True):
            row += [int(entry.id in each.results), each.results.get(entry.id)]
    return exports.export_grades(
        choices.layout,
        [s.student if s.verified else Student(f"{s.label} (not approved)") for s in listed],
        titles,
        rows,
        grade_columns=course.grade_columns,
        leave_out_lacking=choices.leave_out_lacking,
    )


async def grades(site: Site, course: Course, choices: Choices) -> Export:
    book = await gradebook.read(site, course, fresh=True)
    return await asyncio.to_thread(_export, course, book, choices)


def _cell(value: Any) -> Cell:
    return orjson.dumps(value).decode() if isinstance(value, list | dict) else value


async def rounds(site: Site, course: Course, workbook: bool) -> Export:
    """Finished games only. A student is a number. Its chunks must be drawn off the event loop."""
    loop, homework = asyncio.get_running_loop(), await assignments.of_course(site, course.id)

    def fetch(query: sa.Executable) -> list[AnyRow]:
        return asyncio.run_coroutine_threadsafe(site.db.rows(query), loop).result()

    def rows_of(assignment: Assignment) -> Iterator[list[Cell]]:
        facts = GAME.c["id", "given", "created_at", "finished_at", "result", "par", "snapshot"]
        games = iter(
            fetch(
                sa.select(ENTRY.c.id, ENTRY.c.section, *facts)
                .select_from(GAME)
                .join(ENROLMENT, ENROLMENT.c.player_id == GAME.c.player_id)
                .join(ENTRY)
                .where(GAME.c.venue == assignment.venue, GAME.c.finished_at.is_not(None))
                .where(ENROLMENT.c.course_id == course.id, ~ENTRY.c.removed)
                .order_by(GAME.c.id)
            )
        )
        while batch := list(islice(games, GAMES_AT_ONCE)):
            heads = {}
            for entry_id, section, game_id, given, begun, ended, result, par, saved in batch:
                times = (each.isoformat(timespec="seconds") for each in (begun, ended))
                which = entry_id, section, assignment.id, assignment.title, game_id
                heads[game_id] = (*which, *times, result, par), given, sealed_truths(saved)
            log = ROUND.c["game_id", "t", "x", "prediction", "y", "loss", "score", "remaining"]
            query = sa.select(*log).where(ROUND.c.game_id.in_(heads)).order_by(*log[:2])
            for game_id, t, x, prediction, y, loss, score, remaining in fetch(query):
                head, given, sealed = heads[game_id]
                y, loss = sealed.get(t, (y, loss))
                move = _cell(x), _cell(prediction), _cell(y), tidy(loss), tidy(score), remaining
                yield [*head, t, int(t <= given), *move]

    rows = (row for assignment in homework for row in rows_of(assignment))
    if workbook:
        return Export(write_xlsx(ROUND_HEADER, rows), XLSX_TYPE, ".xlsx")
    return Export(write_csv(ROUND_HEADER, rows), CSV_TYPE, ".csv")
