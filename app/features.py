"""Finds the parts of each feature folder by file name, so that none is listed by hand."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

_PACKAGE = Path(__file__).parent
_BUSIEST = {"play": 0, "rooms": 1}  # routes are tried in order


def modules(pattern: str) -> list[ModuleType]:
    """Import every app/<feature>/<pattern>.py."""
    paths = sorted(
        _PACKAGE.glob(f"*/{pattern}.py"), key=lambda p: (_BUSIEST.get(p.parent.name, 2), p)
    )
    return [import_module(f"app.{path.parent.name}.{path.stem}") for path in paths]
