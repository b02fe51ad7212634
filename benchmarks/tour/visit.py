"""Who takes the tour, and what its stops leave behind for the pages that show it."""

import re
from collections import defaultdict
from typing import Any

from httpx2 import Client

from tests.courses.classroom import ok
from tests.server import Server

COURSE = "/courses/1"
THRESHOLDS = {"kind": "thresholds", "r": 63}
AS_NATURE = {"role": "nature", "opponent": "halving"}


class Visit:
    """The owner, and a student with a term's work, in a browser and by the API."""

    def __init__(self, server: Server, tokens: dict[str, tuple[str, str]]) -> None:
        self.server = server
        self.owner, self.owner_api = self._as(*tokens["owner"])
        self.student, self.student_api = self._as(*tokens["student"])
        # For each parameter of a path or a query, the values to try.
        self.values = defaultdict[str, list[Any]](list)
        self.readers = [self.owner, self.student]
        self.api_readers = [self.owner_api, self.student_api]

    def _as(self, cookie: str, token: str) -> tuple[Client, Client]:
        pages = self.server.guest()
        pages.cookies["mistakebound"] = cookie
        return pages, self.server.api(token)

    def note(self, **values: Any) -> None:
        for name, value in values.items():
            self.values[name].append(value)


def post(pages: Client, path: str, **form: Any) -> Any:
    return ok(pages.post(path, data=form))


def call(api: Client, method: str, path: str, **body: Any) -> Any:
    return ok(api.request(method, path, json=body or None))


def find(pattern: str, reply: Any) -> str:
    found = re.search(pattern, reply.text)
    assert found, f"{reply.url.path} has no {pattern}"
    return found[1]


def last_part(address: Any) -> str:
    return str(address).partition("?")[0].rpartition("/")[2]
