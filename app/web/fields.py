"""Kinds of field that many routes take."""

from typing import Annotated

from fastapi import Form, Path, Query

MOST_ROWS = 2**31 - 1  # a larger id would overflow its column
RowId = Annotated[int, Path(ge=1, le=MOST_ROWS)]
MaybeRowId = Annotated[int | None, Query(ge=1, le=MOST_ROWS)]
Text = Annotated[str, Form(max_length=1000)]
Tick = Annotated[bool, Form()]
