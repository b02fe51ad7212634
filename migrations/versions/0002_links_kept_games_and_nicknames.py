"""Replaced links, kept games, nicknames that differ, and indexes that PostgreSQL can seek in"""

from collections import defaultdict
from itertools import count, product

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

PERSONAL_BESTS = {
    "game": ["player_id", "finished_at", "ranked", "helped", "result", "par"],
    "run": ["bot_id", "finished_at", "result"],
}
# What format 0001 made nicknames of. A name that a player chose is left alone.
COLOURS = (
    "Amber Azure Bronze Cedar Cherry Cobalt Copper Coral Crimson Dusky Ember Fern Frosty Golden "
    "Hazel Indigo Ivory Jade Lemon Lilac Maple Misty Mossy Navy Ochre Olive Onyx Pearl Plum Rosy "
    "Ruby Rusty Saffron Sage Sandy Scarlet Silver Slate Sunny Tawny Teal Topaz Umber Violet"
).split()
ANIMALS = (
    "Alpaca Badger Beaver Bison Camel Crane Dingo Dolphin Egret Falcon Ferret Finch Fox Gecko "
    "Heron Ibex Ibis Jackal Kestrel Koala Lemur Llama Lynx Magpie Marten Moose Newt Ocelot Orca "
    "Osprey Otter Owl Panda Pelican Puffin Quail Raven Robin Seal Stork Tapir Tiger Walrus Wren"
).split()


def upgrade() -> None:
    op.add_column(
        "course", sa.Column("links_unsent", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "kept_game",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("game_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["game.id"], name=op.f("fk_kept_game_game_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["player.id"], name=op.f("fk_kept_game_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", "game_id", name=op.f("pk_kept_game")),
    )
    op.create_index(op.f("ix_kept_game_game_id"), "kept_game", ["game_id"])
    op.create_index(op.f("ix_player_name"), "player", ["name"])
    for table, columns in PERSONAL_BESTS.items():
        op.drop_index(f"ix_{table}_personal_bests", table)
        op.create_index(
            f"ix_{table}_personal_bests",
            table,
            ["venue", *columns, "personal_best"],
            sqlite_where=sa.text("personal_best = 1"),
            postgresql_where=sa.text("personal_best"),
        )
    number_namesakes(op.get_bind())


def number_namesakes(connection: sa.Connection) -> None:
    """The first guest with a generated nickname keeps it."""
    players = connection.execute(sa.text("SELECT id, name, role FROM player ORDER BY id")).all()
    taken, holders = {name for _, name, _ in players}, defaultdict(list)
    for player, name, role in players:
        if role in ("guest", "stand-in"):
            holders[name].append(player)
    rename = sa.text("UPDATE player SET name = :name WHERE id = :player")
    for name in map(" ".join, product(COLOURS, ANIMALS)):
        numbers = ("".join(each) for size in count(1) for each in product("234579", repeat=size))
        free = (new for number in numbers if (new := f"{name} {number}") not in taken)
        if later := holders[name][1:]:
            connection.execute(rename, [{"player": each, "name": next(free)} for each in later])
