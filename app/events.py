"""Tells listeners that something stored has changed. They read the news from the database."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from app.errors import Unavailable

Found = TypeVar("Found")


class Events:
    """An event is a topic and a key, such as ("game", its id). Publish only after the commit."""

    def __init__(self) -> None:
        self._listeners: dict[str, list[Callable[[str], None]]] = defaultdict(list)
        self._watchers: dict[tuple[str, str], set[asyncio.Event]] = {}

    def publish(self, topic: str, key: str) -> None:
        for listener in self._listeners[topic]:
            listener(key)
        for watcher in self._watchers.get((topic, key), ()):
            watcher.set()

    def listen(self, topic: str, listener: Callable[[str], None]) -> None:
        """Call `listener` with the key of every event of the topic."""
        self._listeners[topic].append(listener)

    @contextmanager
    def watch(self, topic: str, key: str) -> Iterator[asyncio.Event]:
        """A flag that each such event sets. Enter before reading, so that none is missed."""
        flag = asyncio.Event()
        watchers = self._watchers.setdefault((topic, key), set())
        watchers.add(flag)
        try:
            yield flag
        finally:
            watchers.discard(flag)
            if not watchers:
                del self._watchers[topic, key]

    async def until(
        self,
        topic: str,
        key: str,
        seconds: float,
        look: Callable[[], Awaitable[Found]],
        ready: Callable[[Found], object],
    ) -> Found:
        """A long poll: `look` now and after each such event, until it is `ready` or time is up."""
        end = asyncio.get_running_loop().time() + seconds
        with self.watch(topic, key) as flag:
            while not ready(found := await look()):
                try:
                    async with asyncio.timeout_at(end):
                        await flag.wait()
                except TimeoutError:
                    break
                except asyncio.CancelledError:
                    raise Unavailable("The server is stopping. Try again.") from None
                flag.clear()
        return found
