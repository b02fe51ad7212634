"""One running site: what every service is handed."""

from collections.abc import Callable
from typing import Any, TypeVar

from app.compute import Compute
from app.db.database import Database
from app.events import Events
from app.settings import Settings

Part = TypeVar("Part")


class Site:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.db = Database(settings)
        self.compute = Compute()
        self.events = Events()
        self.address = ""  # where other devices reach the site, once it is serving
        self._parts: dict[Callable[[Site], Any], Any] = {}

    def part(self, make: Callable[["Site"], Part]) -> Part:
        """This site's one object of a kind, such as a feature's cache, made on first use."""
        if make not in self._parts:
            self._parts[make] = make(self)
        part: Part = self._parts[make]
        return part

    def close(self) -> None:
        self.compute.close()
        self.db.close()
