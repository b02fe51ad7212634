"""The shortcuts that keep a large course fast give the answers of the long way."""

import asyncio
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import fmean

import pytest
import sqlalchemy as sa

from app.accounts import service as accounts
from app.assignments import service as assignments
from app.assignments.service import Adjusted
from app.courses.models import ENROLMENT
from app.dashboard import gradebook
from app.demo.course import populate
from app.leaderboard.service import GAMES_IN_A_MEAN, Board, standings
from app.own_data import service as own_data
from app.play.models import GAME
from app.settings import Settings
from app.site import Site
from app.students import service as students


@pytest.fixture
def site(tmp_path):
    with closing(Site(Settings(data=tmp_path))) as opened:
        yield opened


def run(work):
    """In a thread, since Playwright may have a loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, work).result()


async def simulate(site):
    """A course, and the entry of each of its players."""
    owner = await site.db.write(lambda db: accounts.add_player(db, "Ada", "instructor"))
    course = await populate(site, owner, 20, ["even-splits"], 2, persistent=True)
    return course, dict(await site.db.rows(sa.select(ENROLMENT.c["player_id", "entry_id"])))


def test_kept_grades_follow_every_change_to_a_student(site):
    async def grades(course, fresh=False):
        book = await gradebook.read(site, course, fresh=fresh)
        return [dict(each.grades) for each in book.columns]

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

    run(work())


@pytest.mark.parametrize(
    ("role", "lucky"), [("nature", False), ("learner", False), ("learner", True)]
)
def test_a_board_ranks_as_a_look_at_every_game_would(site, role, lucky):
    async def work():
        course, entries = await simulate(site)
        await site.db.write(lambda db: db.execute(GAME.update().values(venue="board")))
        first, second = sorted(entries)[:2]
        await students.merge(site, course.id, entries[first], entries[second])
        games = await site.db.rows(GAME.select().order_by(GAME.c.finished_at))
        for course_id in None, course.id:
            own = defaultdict(list)
            for game in games:
                own[first if course_id and game.player_id == second else game.player_id].append(
                    game
                )
            best, sign = (max, -1) if role == "nature" else (min, 1)
            scores = {
                player: round(fmean(e.result - e.par for e in played[-GAMES_IN_A_MEAN:]), 6)
                if lucky
                else best(e.result for e in played)
                for player, played in own.items()
            }
            ranks = {
                p: 1 + sum(sign * e < sign * s for e in scores.values()) for p, s in scores.items()
            }
            board = Board("board", role, lucky, course_id=course_id)
            whole, top = [await standings(site, board, second, limit) for limit in (100, 1)]
            assert {e.player_id: (e.rank, e.score) for e in whole.rows} == {
                player: (ranks[player], scores[player]) for player in own
            }
            assert [e.rank for e in whole.rows] == sorted(ranks.values())
            assert (top.rows, top.own, top.players) == (whole.rows[:1], whole.own, len(own))
            assert top.own.player_id == (first if course_id else second)

    run(work())
