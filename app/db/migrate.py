"""Brings a database up to this program's format."""

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from app.settings import RESOURCES


def alembic_config(connection: sa.Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(RESOURCES / "migrations").replace("%", "%%"))
    return config


def migrate(engine: sa.Engine) -> None:
    with engine.begin() as connection:
        command.upgrade(alembic_config(connection), "head")
