"""The `mistakebound` command. Features add theirs in commands.py, and import lazily there."""

import os
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from app import features
from app.engine.errors import Refusal

if TYPE_CHECKING:
    from app.site import Site

cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
DataOption = Annotated[Path | None, typer.Option(help="The folder that holds the site's data.")]
DatabaseOption = Annotated[
    str | None, typer.Option(help="Keep the site in PostgreSQL: postgresql://USER@HOST/NAME.")
]
Result = TypeVar("Result")


@cli.callback()
def about() -> None:
    """Mistake Bound: online learning theory as a game."""


@cli.command()
def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on [127.0.0.1].")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="The port [8000].")] = None,
    data: DataOption = None,
    lan: Annotated[bool, typer.Option("--lan", help="Open the site to the room.")] = False,
    database_url: DatabaseOption = None,
    public_url: Annotated[
        str | None, typer.Option(help="The address that players use, behind a proxy.")
    ] = None,
    proxy: Annotated[
        str | None, typer.Option(help="Trust forwarded headers from these IP addresses.")
    ] = None,
    log_level: Annotated[str | None, typer.Option(help="info, warning or error.")] = None,
) -> None:
    """Migrate the database, then serve the site."""
    from app import server
    from app.settings import Settings

    settings = Settings.given(
        host=host or (server.EVERYWHERE if lan else None),
        port=port,
        data=data,
        database_url=database_url,
        public_url=public_url,
        proxy=proxy,
        log_level=log_level,
    )
    server.serve(settings)


def on_site(
    data: Path | None, database_url: str | None, work: Callable[["Site"], Awaitable[Result]]
) -> Result:
    """Run a command's work on a site, which may be serving meanwhile."""
    import asyncio

    from app.settings import Settings
    from app.site import Site

    async def run() -> Result:
        async with site.connected():  # leaving is a gap to the instances, which then look again
            return await work(site)

    with closing(Site(Settings.given(data=data, database_url=database_url))) as site:
        return asyncio.run(run())


def with_features() -> typer.Typer:
    for module in features.modules("commands"):
        cli.add_typer(module.commands)
    return cli


def main() -> None:
    # The matrices are tiny, so extra BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with_features()(prog_name="mistakebound")
    except Refusal as refusal:
        raise SystemExit(refusal.detail) from None
