"""What a course keeps off every board: its hidden students, and games since its freeze."""

from typing import Any

import sqlalchemy as sa

from app.accounts.models import PLAYER
from app.accounts.service import household
from app.courses.models import COURSE, ENROLMENT, ENTRY
from app.db.columns import NEVER

_PLAYER, _ENROLMENT, _ENTRY = PLAYER.alias(), ENROLMENT.alias(), ENTRY.alias()
_RUNNING = sa.select(COURSE.c.id).where(~COURSE.c.archived).correlate(None)

_HIDDEN_STUDENTS = sa.select(_ENROLMENT.c.player_id).where(
    _ENROLMENT.c.entry_id.in_(
        sa.select(_ENTRY.c.id).where(_ENTRY.c.hidden, _ENTRY.c.course_id.in_(_RUNNING))
    )
)
_HIDDEN = _HIDDEN_STUDENTS.union_all(
    sa.select(_PLAYER.c.id).where(_PLAYER.c.author_id.in_(_HIDDEN_STUDENTS))
)
_REMOVED = sa.select(_ENTRY.c.id).where(_ENTRY.c.removed)
# The earliest freeze among the courses of a player, or of a bot's author.
_FROZEN_AT = (
    sa.select(sa.func.min(COURSE.c.frozen_at))
    .join_from(
        _PLAYER,
        _ENROLMENT,
        _ENROLMENT.c.player_id == sa.func.coalesce(_PLAYER.c.author_id, _PLAYER.c.id),
    )
    .join(COURSE, COURSE.c.id == _ENROLMENT.c.course_id)
    .where(~COURSE.c.archived, _ENROLMENT.c.entry_id.not_in(_REMOVED))
)
_ANY_FROZEN = _RUNNING.where(COURSE.c.frozen_at.is_not(None)).exists()


def visible(
    player_id: sa.ColumnElement[int],
    finished_at: sa.ColumnElement[Any],
    viewer_id: sa.ColumnElement[int] | None = None,
) -> sa.ColumnElement[bool]:
    """Whether a result may count on a board that this viewer sees. Their own always does.

    It is one limit on `finished_at` for each player, so an index skips whatever came later.
    """
    frozen_at = _FROZEN_AT.where(_PLAYER.c.id == player_id).correlate_except(
        _PLAYER, _ENROLMENT, COURSE
    )
    never = sa.literal(NEVER, finished_at.type)
    own = [] if viewer_id is None else [(player_id.in_(household(viewer_id)), never)]
    return finished_at <= sa.case(
        *own,
        (player_id.in_(_HIDDEN), sa.null()),
        (_ANY_FROZEN, sa.func.coalesce(frozen_at.scalar_subquery(), never)),
        else_=never,
    )
