"""`mistakebound owner-token` and `mistakebound reset-password`. Both work while the site runs."""

import asyncio
from contextlib import closing
from typing import Annotated

import typer

from app.cli import DataOption

commands = typer.Typer()


@commands.command()
def owner_token(data: DataOption = None) -> None:
    """Print a new API token of the site's owner."""
    from app.settings import Settings
    from app.site import Site
    from app.staff import service

    with closing(Site(Settings.given(data=data))) as site:
        typer.echo(asyncio.run(service.owner_token(site)))


@commands.command()
def reset_password(
    username: Annotated[str, typer.Argument(help="The account's username or email.")],
    data: DataOption = None,
) -> None:
    """Set a new password for a member of staff, and sign them out everywhere."""
    from app.settings import Settings
    from app.site import Site
    from app.staff import service

    password = typer.prompt("New password", hide_input=True, confirmation_prompt=True)
    with closing(Site(Settings.given(data=data))) as site:
        asyncio.run(service.reset_password(site, username, password))
    typer.echo("The password is set.")
