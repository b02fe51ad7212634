"""Students' personal links. Staff can read them, so they last only as long as the staff do."""

import secrets

import sqlalchemy as sa

from app.courses.models import COURSE, ENTRY

_REPLACE = ENTRY.update().where(ENTRY.c.id == sa.bindparam("entry"))


def new_link() -> str:
    return secrets.token_hex(16)


def replace(connection: sa.Connection, entry_ids: list[int]) -> None:
    """The old links end. Browsers and bots that came by them stay signed in."""
    connection.execute(_REPLACE, [{"entry": each, "link": new_link()} for each in entry_ids])


def replace_all(connection: sa.Connection, course_id: int) -> list[int]:
    """Returns the entries. Removed ones are among them, since they can be restored."""
    listed = sa.select(ENTRY.c.id).filter_by(course_id=course_id, verified=True)
    if entry_ids := list(connection.scalars(listed)):
        replace(connection, entry_ids)
        connection.execute(COURSE.update().filter_by(id=course_id).values(links_unsent=True))
    return entry_ids
