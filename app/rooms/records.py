"""What a course's dashboard and export hold of its rooms."""

import sqlalchemy as sa

from app.dashboard.activities import Activity
from app.rooms.hall import read_members
from app.rooms.models import ROOM, TALLY
from app.rooms.modes import MODES


def activities(connection: sa.Connection, course_id: int) -> list[Activity]:
    """Games that were begun with a real student in the room. A rehearsal alone leaves nothing."""
    rounds = sa.select(sa.func.count()).where(TALLY.c.room_id == ROOM.c.id).scalar_subquery()
    query = sa.select(ROOM.c["id", "mode", "title", "created_at"], rounds)
    begun = query.where(ROOM.c.course_id == course_id, ROOM.c.t > 0)
    found = []
    for room_id, mode, title, created_at, played in connection.execute(begun).all():
        results = {
            member.player_id: MODES[mode].result(member, played)
            for member in read_members(connection, room_id).values()
            if not (member.simulated or member.removed)
        }
        if results:
            found.append(Activity(title, f"/rooms/results/{room_id}", created_at, results))
    return found
