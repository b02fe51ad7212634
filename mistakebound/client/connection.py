"""Requests to a site, on one kept-alive connection. Every one is safe to send again."""

import http.client
import json
import sys
import time
import uuid
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]
REPLY_SECONDS = 90  # longer than a site is ever silent


class Refused(Exception):
    """The site said no, and changed nothing. `problem` is its whole reply."""

    def __init__(self, problem: Json) -> None:
        super().__init__(problem["detail"])
        self.code: str = problem["code"]
        self.problem = problem


class Unreachable(Exception):
    """No site answered at the address."""


def tell(message: str) -> None:
    """A remark on stderr, over any line of progress."""
    print("\r\x1b[K" * sys.stderr.isatty() + message, file=sys.stderr, flush=True)


def _plain(value: Any) -> Any:
    """Lets moves hold numpy's numbers and arrays, sets, ranges and fractions."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return str(value) if hasattr(value, "denominator") else list(value)


encode_json = json.JSONEncoder(default=_plain).encode


class Site:
    """One player at one site. Use it from one thread, and `another` for each further thread."""

    def __init__(self, url: str, token: str, patience: float = 300) -> None:
        """Once the site has answered, an outage of up to `patience` seconds is waited out."""
        parts = urlsplit(url if "://" in url else f"http://{url}")
        root = parts.path.rstrip("/").removesuffix("/api/v1")
        self.url = f"{parts.scheme}://{parts.netloc}{root}"
        self._token, self._patience, self._prefix = token.strip(), patience, f"{root}/api/v1"
        self._headers = {
            "Authorization": f"Bearer {self._token}",
            "Content-Type": "application/json",
        }
        secure = parts.scheme == "https"
        connect = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        try:
            self._connection = connect(parts.netloc, timeout=REPLY_SECONDS)
        except http.client.InvalidURL as error:
            raise Unreachable(f"{url} is not a site's address: {error}.") from None
        self._answered = False

    def another(self) -> "Site":
        twin = Site(self.url, self._token, self._patience)
        twin._answered = self._answered
        return twin

    def close(self) -> None:
        self._connection.close()

    def request(self, method: str, path: str, body: Any = None) -> Json:
        """Call the API, at a path such as "/catalog". Raises `Refused` or `Unreachable`."""
        content = None if body is None else encode_json(body).encode()
        headers = self._headers
        if method == "POST":
            headers = {**headers, "Idempotency-Key": uuid.uuid4().hex}
        failures, give_up_at = 0, 0.0
        while True:
            try:
                self._connection.request(method, self._prefix + path, content, headers)
                reply = self._connection.getresponse()
                text = reply.read()
            except (OSError, http.client.HTTPException) as error:
                self._connection.close()
                if not self._answered:
                    raise Unreachable(f"Cannot reach {self.url}: {error}") from None
                cause, asked_pause = str(error), ""
            else:
                self._answered = True
                if reply.status not in (429, 502, 503, 504):
                    return self._read(reply, text)
                cause, asked_pause = reply.reason, reply.getheader("Retry-After", "")
                if reply.status == 429:  # the site is well, so this is no outage
                    give_up_at = time.monotonic() + self._patience
            if not failures:
                give_up_at = time.monotonic() + self._patience
            elif time.monotonic() > give_up_at:
                raise Unreachable(f"{self.url} has stopped answering: {cause}")
            # The first failure is usually an idle connection that the site has closed.
            pause = int(asked_pause) if asked_pause.isdigit() else min(5, (2**failures - 1) / 10)
            if pause >= 1:
                tell(f"{cause}: trying again in {pause:g} s.")
            time.sleep(pause)
            failures = min(failures + 1, 10)

    def _read(self, reply: http.client.HTTPResponse, text: bytes) -> Json:
        kind = reply.getheader("Content-Type", "")
        if kind.startswith("application/problem+json"):
            raise Refused(json.loads(text))
        if reply.status >= 300 or not kind.startswith("application/json"):
            moved = reply.getheader("Location")
            hint = f"It points to {moved}." if moved else "Give the address of the home page."
            raise Unreachable(f"{self.url} answered {reply.status}, but not as the API. {hint}")
        answer: Json = json.loads(text)
        return answer

    def address(self, path: str) -> str:
        """Where a browser finds a page of the site."""
        return self.url + path
