"""What a course keeps off every board: its hidden students, and games since its freeze."""

from typing import Any

import sqlalchemy as sa

from app.accounts.models import PLAYER
from app.courses.models import COURSE, ENROLMENT, ENTRY

_ENROLLED = ENROLMENT.join(COURSE).join(ENTRY, ENTRY.c.id == ENROLMENT.c.entry_id)
_OWN_PLAYER = PLAYER.alias("own_player")


def _players(condition: sa.ColumnElement[bool], *more: sa.ColumnElement[Any]) -> sa.Select[Any]:
    """Students of courses that are running, with their bots."""
    student = ENROLMENT.c.player_id
    theirs = (_OWN_PLAYER.c.id == student) | (_OWN_PLAYER.c.author_id == student)
    query = sa.select(*(more or [_OWN_PLAYER.c.id])).select_from(
        _ENROLLED.join(_OWN_PLAYER, theirs)
    )
    return query.where(condition, ~COURSE.c.archived)


def visible(
    player_id: sa.ColumnElement[int], finished_at: sa.ColumnElement[Any], viewer_id: int | None
) -> sa.ColumnElement[bool]:
    """Whether a result may count on a board that this viewer sees. Their own always does."""
    frozen_at = sa.func.min(COURSE.c.frozen_at)
    earliest = sa.select(frozen_at).where(~COURSE.c.archived)  # looked up once, and settles most
    own = _players(~ENTRY.c.removed, frozen_at).where(_OWN_PLAYER.c.id == player_id)
    until = [sa.func.coalesce(each.scalar_subquery(), finished_at) for each in (earliest, own)]
    thawed = sa.or_(*(finished_at <= each for each in until))
    hidden = sa.select(ENTRY.c.id).where(ENTRY.c.hidden).correlate(None)
    shown = player_id.not_in(_players(ENROLMENT.c.entry_id.in_(hidden))) & thawed
    if viewer_id is None:
        return shown
    mine = (_OWN_PLAYER.c.id == viewer_id) | (_OWN_PLAYER.c.author_id == viewer_id)
    return shown | player_id.in_(sa.select(_OWN_PLAYER.c.id).where(mine))
