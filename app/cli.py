"""The `mistakebound` command. Features add theirs in commands.py, and import lazily there."""

import os
from pathlib import Path
from typing import Annotated

import typer

from app import features
from app.engine.errors import Refusal

cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
DataOption = Annotated[Path | None, typer.Option(help="The folder that holds the site's data.")]


@cli.callback()
def about() -> None:
    """Mistake Bound: online learning theory as a game."""


@cli.command()
def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on [127.0.0.1].")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="The port [8000].")] = None,
    data: DataOption = None,
    lan: Annotated[bool, typer.Option("--lan", help="Open the site to the room.")] = False,
) -> None:
    """Migrate the database, then serve the site."""
    from app import server
    from app.settings import Settings

    host = host or (server.EVERYWHERE if lan else None)
    server.serve(Settings.given(host=host, port=port, data=data))


def main() -> None:
    # The matrices are tiny, so extra BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for module in features.modules("commands"):
        cli.add_typer(module.commands)
    try:
        cli(prog_name="mistakebound")
    except Refusal as refusal:
        raise SystemExit(refusal.detail) from None
