"""Initial tables"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "course",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("code", sa.String(), nullable=False),
        sa.Column("time_zone", sa.String(), nullable=False),
        sa.Column("archived", sa.Boolean(), nullable=False),
        sa.Column("board_hidden", sa.Boolean(), nullable=False),
        sa.Column("frozen_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("grade_columns", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_course")),
        sa.UniqueConstraint("code", name=op.f("uq_course_code")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "player",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["author_id"], ["player.id"], name=op.f("fk_player_author_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_player")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("player", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_player_author_id"), ["author_id"], unique=False)

    op.create_table(
        "assignment",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("spec", sa.Text(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("par", sa.Float(), nullable=False),
        sa.Column("par_kind", sa.String(), nullable=True),
        sa.Column("level_id", sa.String(), nullable=True),
        sa.Column("worst", sa.Float(), nullable=True),
        sa.Column("random_openings", sa.Boolean(), nullable=False),
        sa.Column("for_finishing", sa.Boolean(), nullable=False),
        sa.Column("opens_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=True),
        sa.Column("points", sa.Float(), nullable=False),
        sa.Column("slack", sa.Float(), nullable=False),
        sa.Column("reach", sa.Float(), nullable=False),
        sa.Column("late_penalty", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["course.id"], name=op.f("fk_assignment_course_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_assignment")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("assignment", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_assignment_course_id"), ["course_id"], unique=False)

    op.create_table(
        "entry",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=True),
        sa.Column("student_id", sa.String(), nullable=True),
        sa.Column("email", sa.String(), nullable=True),
        sa.Column("section", sa.String(), nullable=True),
        sa.Column("username", sa.String(), nullable=True),
        sa.Column("canvas_id", sa.String(), nullable=True),
        sa.Column("verified", sa.Boolean(), nullable=False),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.Column("link", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["course.id"], name=op.f("fk_entry_course_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_entry")),
        sa.UniqueConstraint("link", name=op.f("uq_entry_link")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("entry", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_entry_course_id"), ["course_id"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_entry_hidden_course_id"), ["hidden", "course_id"], unique=False
        )

    op.create_table(
        "game",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("rival_id", sa.Integer(), nullable=True),
        sa.Column("request_key", sa.String(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("venue", sa.String(), nullable=False),
        sa.Column("level_id", sa.String(), nullable=True),
        sa.Column("ranked", sa.Boolean(), nullable=False),
        sa.Column("helped", sa.Boolean(), nullable=False),
        sa.Column("par", sa.Float(), nullable=True),
        sa.Column("par_kind", sa.String(), nullable=True),
        sa.Column("worst", sa.Float(), nullable=True),
        sa.Column("given", sa.Integer(), nullable=False),
        sa.Column("setup", sa.Text(), nullable=False),
        sa.Column("seed", sa.String(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("t", sa.Integer(), nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.Column("snapshot", sa.Text(), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("result", sa.Float(), nullable=True),
        sa.Column("personal_best", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name=op.f("fk_game_player_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["rival_id"], ["player.id"], name=op.f("fk_game_rival_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_game")),
        sa.UniqueConstraint("player_id", "request_key", name=op.f("uq_game_player_id_request_key")),
    )
    with op.batch_alter_table("game", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_game_finished_at"),
            ["finished_at"],
            unique=False,
            sqlite_where=sa.text("par_kind = 'best_known' AND result > par"),
            postgresql_where=sa.text("par_kind = 'best_known' AND result > par"),
        )
        batch_op.create_index(
            "ix_game_personal_bests",
            [
                "venue",
                "personal_best",
                "player_id",
                "finished_at",
                "ranked",
                "helped",
                "result",
                "par",
            ],
            unique=False,
            sqlite_where=sa.text("personal_best = 1"),
            postgresql_where=sa.text("personal_best"),
        )
        batch_op.create_index(
            batch_op.f("ix_game_player_id_venue_created_at"),
            ["player_id", "venue", "created_at"],
            unique=False,
        )
        batch_op.create_index(
            "ix_game_results",
            ["venue", "player_id", "finished_at", "result", "par", "ranked", "helped", "worst"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_game_rival_id"),
            ["rival_id"],
            unique=False,
            sqlite_where=sa.text("rival_id IS NOT NULL"),
            postgresql_where=sa.text("rival_id IS NOT NULL"),
        )

    op.create_table(
        "invitation",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=True),
        sa.Column("course_id", sa.Integer(), nullable=True),
        sa.Column("sender_id", sa.Integer(), nullable=True),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["course.id"], name=op.f("fk_invitation_course_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name=op.f("fk_invitation_player_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["sender_id"], ["player.id"], name=op.f("fk_invitation_sender_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_invitation")),
    )
    with op.batch_alter_table("invitation", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_invitation_course_id"), ["course_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_invitation_player_id"), ["player_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_invitation_sender_id"), ["sender_id"], unique=False)

    op.create_table(
        "login",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("username", sa.String(), nullable=False),
        sa.Column("password_hash", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name=op.f("fk_login_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", name=op.f("pk_login")),
        sa.UniqueConstraint("username", name=op.f("uq_login_username")),
    )
    op.create_table(
        "presence",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("roles", sa.Text(), nullable=False),
        sa.Column("kinds", sa.Text(), nullable=False),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name=op.f("fk_presence_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", name=op.f("pk_presence")),
    )
    op.create_table(
        "room",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("code", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("host_id", sa.Integer(), nullable=True),
        sa.Column("course_id", sa.Integer(), nullable=True),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("request_key", sa.String(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("mode", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("level_id", sa.String(), nullable=True),
        sa.Column("rounds", sa.Integer(), nullable=True),
        sa.Column("game_ids", sa.Text(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("phase", sa.String(), nullable=False),
        sa.Column("t", sa.Integer(), nullable=False),
        sa.Column("x", sa.Text(), nullable=False),
        sa.Column("called_id", sa.Integer(), nullable=True),
        sa.Column("seconds", sa.Integer(), nullable=True),
        sa.Column("deadline", sa.DateTime(timezone=True), nullable=True),
        sa.Column("paused_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("locked", sa.Boolean(), nullable=False),
        sa.Column("ended", sa.Boolean(), nullable=False),
        sa.Column("shown_id", sa.String(), nullable=True),
        sa.Column("shown_t", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["course.id"], name=op.f("fk_room_course_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["host_id"], ["player.id"], name=op.f("fk_room_host_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name=op.f("fk_room_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_room")),
        sa.UniqueConstraint("code", "number", name=op.f("uq_room_code_number")),
        sa.UniqueConstraint("host_id", "request_key", name=op.f("uq_room_host_id_request_key")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("room", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_room_course_id"), ["course_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_room_player_id"), ["player_id"], unique=False)

    op.create_table(
        "roundrobin",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["course.id"], name=op.f("fk_roundrobin_course_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_roundrobin")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("roundrobin", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_roundrobin_course_id"), ["course_id"], unique=False)

    op.create_table(
        "run",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("venue", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("bot_id", sa.Integer(), nullable=False),
        sa.Column("request_key", sa.String(), nullable=True),
        sa.Column("stages", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("result", sa.Float(), nullable=True),
        sa.Column("par", sa.Float(), nullable=False),
        sa.Column("personal_best", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["bot_id"], ["player.id"], name=op.f("fk_run_bot_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name=op.f("fk_run_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_run")),
        sa.UniqueConstraint("bot_id", "request_key", name=op.f("uq_run_bot_id_request_key")),
    )
    with op.batch_alter_table("run", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_run_finished_at"),
            ["finished_at"],
            unique=False,
            sqlite_where=sa.text("finished_at IS NULL"),
            postgresql_where=sa.text("finished_at IS NULL"),
        )
        batch_op.create_index(
            "ix_run_personal_bests",
            ["venue", "personal_best", "bot_id", "finished_at", "result"],
            unique=False,
            sqlite_where=sa.text("personal_best = 1"),
            postgresql_where=sa.text("personal_best"),
        )
        batch_op.create_index(batch_op.f("ix_run_player_id"), ["player_id"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_run_venue_bot_id_finished_at_result"),
            ["venue", "bot_id", "finished_at", "result"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_run_venue_player_id_personal_best"),
            ["venue", "player_id", "personal_best"],
            unique=False,
        )

    op.create_table(
        "spoiler",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("level_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name=op.f("fk_spoiler_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", "level_id", name=op.f("pk_spoiler")),
    )
    op.create_table(
        "teacher",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["course.id"], name=op.f("fk_teacher_course_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name=op.f("fk_teacher_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("course_id", "player_id", name=op.f("pk_teacher")),
    )
    with op.batch_alter_table("teacher", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_teacher_player_id"), ["player_id"], unique=False)

    op.create_table(
        "token",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("purpose", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name=op.f("fk_token_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_token")),
    )
    with op.batch_alter_table("token", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_token_player_id"), ["player_id"], unique=False)

    op.create_table(
        "upload",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=True),
        sa.Column("course_id", sa.Integer(), nullable=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("rows", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("ready", sa.Boolean(), nullable=False),
        sa.Column("edition", sa.String(), nullable=False),
        sa.Column("reading", sa.Text(), nullable=False),
        sa.Column("outline", sa.Text(), nullable=False),
        sa.Column("choice", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["course_id"], ["course.id"], name=op.f("fk_upload_course_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name=op.f("fk_upload_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_upload")),
    )
    with op.batch_alter_table("upload", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_upload_course_id"), ["course_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_upload_player_id"), ["player_id"], unique=False)

    op.create_table(
        "adjustment",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("entry_id", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("extra_attempts", sa.Integer(), nullable=False),
        sa.Column("points", sa.Float(), nullable=True),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("made_by", sa.String(), nullable=False),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignment.id"],
            name=op.f("fk_adjustment_assignment_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["entry_id"], ["entry.id"], name=op.f("fk_adjustment_entry_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("assignment_id", "entry_id", name=op.f("pk_adjustment")),
    )
    with op.batch_alter_table("adjustment", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_adjustment_entry_id"), ["entry_id"], unique=False)

    op.create_table(
        "costlymove",
        sa.Column("game_id", sa.String(), nullable=False),
        sa.Column("t", sa.Integer(), nullable=False),
        sa.Column("venue", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("pattern", sa.String(), nullable=False),
        sa.Column("cost", sa.Integer(), nullable=False),
        sa.Column("better", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["game.id"], name=op.f("fk_costlymove_game_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("game_id", "t", name=op.f("pk_costlymove")),
    )
    with op.batch_alter_table("costlymove", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_costlymove_venue_pattern_player_id_cost_game_id"),
            ["venue", "pattern", "player_id", "cost", "game_id"],
            unique=False,
        )

    op.create_table(
        "duel",
        sa.Column("code", sa.String(), nullable=False),
        sa.Column("challenger_id", sa.Integer(), nullable=False),
        sa.Column("rival_id", sa.Integer(), nullable=True),
        sa.Column("accepted", sa.Boolean(), nullable=False),
        sa.Column("is_match", sa.Boolean(), nullable=False),
        sa.Column("listing", sa.String(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("first_id", sa.String(), nullable=False),
        sa.Column("second_id", sa.String(), nullable=True),
        sa.Column("rematch_code", sa.String(), nullable=True),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("challenger_forced", sa.Float(), nullable=True),
        sa.Column("rival_forced", sa.Float(), nullable=True),
        sa.Column("winner", sa.String(), nullable=True),
        sa.Column("forfeited", sa.Boolean(), nullable=True),
        sa.ForeignKeyConstraint(
            ["challenger_id"], ["player.id"], name=op.f("fk_duel_challenger_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["first_id"], ["game.id"], name=op.f("fk_duel_first_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["rival_id"], ["player.id"], name=op.f("fk_duel_rival_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["second_id"], ["game.id"], name=op.f("fk_duel_second_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("code", name=op.f("pk_duel")),
    )
    with op.batch_alter_table("duel", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_duel_challenger_id"), ["challenger_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_duel_finished_at"), ["finished_at"], unique=False)
        batch_op.create_index(batch_op.f("ix_duel_first_id"), ["first_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_duel_listing"), ["listing"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_duel_rival_id_finished_at"), ["rival_id", "finished_at"], unique=False
        )
        batch_op.create_index(batch_op.f("ix_duel_second_id"), ["second_id"], unique=False)

    op.create_table(
        "enrolment",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("entry_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["course.id"], name=op.f("fk_enrolment_course_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["entry_id"], ["entry.id"], name=op.f("fk_enrolment_entry_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name=op.f("fk_enrolment_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", "course_id", name=op.f("pk_enrolment")),
    )
    with op.batch_alter_table("enrolment", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_enrolment_course_id_player_id_entry_id"),
            ["course_id", "player_id", "entry_id"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_enrolment_entry_id_player_id"), ["entry_id", "player_id"], unique=False
        )

    op.create_table(
        "leg",
        sa.Column("run_id", sa.String(), nullable=False),
        sa.Column("n", sa.Integer(), nullable=False),
        sa.Column("game_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["game.id"], name=op.f("fk_leg_game_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["run_id"], ["run.id"], name=op.f("fk_leg_run_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", "n", name=op.f("pk_leg")),
        sa.UniqueConstraint("game_id", name=op.f("uq_leg_game_id")),
    )
    op.create_table(
        "piece",
        sa.Column("upload_id", sa.String(), nullable=False),
        sa.Column("part", sa.String(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["upload_id"], ["upload.id"], name=op.f("fk_piece_upload_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("upload_id", "part", "place", name=op.f("pk_piece")),
    )
    op.create_table(
        "race",
        sa.Column("upload_id", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("progress", sa.Float(), nullable=False),
        sa.Column("heard_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("problem", sa.String(), nullable=True),
        sa.Column("report", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["upload_id"], ["upload.id"], name=op.f("fk_race_upload_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("upload_id", name=op.f("pk_race")),
    )
    op.create_table(
        "reviewedgame",
        sa.Column("game_id", sa.String(), nullable=False),
        sa.Column("venue", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["game.id"], name=op.f("fk_reviewedgame_game_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("game_id", name=op.f("pk_reviewedgame")),
    )
    with op.batch_alter_table("reviewedgame", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_reviewedgame_venue"), ["venue"], unique=False)

    op.create_table(
        "roommember",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("room_id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("simulated", sa.Boolean(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.Column("voted_t", sa.Integer(), nullable=False),
        sa.Column("vote", sa.Text(), nullable=True),
        sa.Column("answered", sa.Integer(), nullable=False),
        sa.Column("points", sa.Integer(), nullable=False),
        sa.Column("hypothesis", sa.Integer(), nullable=True),
        sa.Column("game_id", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name=op.f("fk_roommember_player_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["room_id"], ["room.id"], name=op.f("fk_roommember_room_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_roommember")),
        sa.UniqueConstraint("room_id", "player_id", name=op.f("uq_roommember_room_id_player_id")),
    )
    with op.batch_alter_table("roommember", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_roommember_player_id"), ["player_id"], unique=False)

    op.create_table(
        "roomtally",
        sa.Column("room_id", sa.Integer(), nullable=False),
        sa.Column("t", sa.Integer(), nullable=False),
        sa.Column("plus", sa.Integer(), nullable=False),
        sa.Column("minus", sa.Integer(), nullable=False),
        sa.Column("called_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["room_id"], ["room.id"], name=op.f("fk_roomtally_room_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("room_id", "t", name=op.f("pk_roomtally")),
    )
    op.create_table(
        "round",
        sa.Column("game_id", sa.String(), nullable=False),
        sa.Column("t", sa.Integer(), nullable=False),
        sa.Column("x", sa.Text(), nullable=False),
        sa.Column("prediction", sa.Text(), nullable=False),
        sa.Column("y", sa.Text(), nullable=False),
        sa.Column("loss", sa.Float(), nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.Column("remaining", sa.BigInteger(), nullable=True),
        sa.Column("telling", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["game.id"], name=op.f("fk_round_game_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("game_id", "t", name=op.f("pk_round")),
        sqlite_with_rowid=False,
    )
