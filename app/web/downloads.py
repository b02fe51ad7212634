"""Replies that a browser saves as a file."""

import re
from collections.abc import AsyncIterator, Iterator
from urllib.parse import quote

from fastapi.responses import StreamingResponse


def download(
    chunks: Iterator[bytes] | AsyncIterator[bytes], media_type: str, name: str
) -> StreamingResponse:
    name = re.sub(r"[^\w.]+", "-", name).strip("-.")
    plain = name.encode("ascii", "ignore").decode()
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"
    return StreamingResponse(
        chunks, media_type=media_type, headers={"Content-Disposition": disposition}
    )
