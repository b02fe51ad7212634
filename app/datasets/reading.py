"""A file's bytes as a data set: its rows, and an outline of its columns."""

from typing import NamedTuple

from pydantic import BaseModel, Field

from app.datasets.columns import MOST_LABELS, Column, Marks, describe, names_for
from app.datasets.frame import Frame
from app.datasets.layout import find_layout
from app.engine.errors import Invalid
from app.tables.cells import Decimal, decimal_of, shortened
from app.tables.reading import read_table
from app.tables.table import MB, Limits, Source, Table

LIMITS = Limits(size=50 * MB, rows=200_000, columns=2_000)
PREVIEW_ROWS = 5
PREVIEW_LETTERS = 80
VALUES_LISTED = 10_000
CELLS_FOR_MARK = 5_000


class Reading(BaseModel):
    """How to read a file. Whatever is left out is detected."""

    encoding: str | None = Field(default=None, max_length=40, examples=["cp1250"])
    sheet: str | None = Field(default=None, max_length=100)
    header: bool | None = Field(default=None, description="Whether a row names the columns.")
    decimal: Decimal | None = Field(default=None, description="The decimal mark.")


class Outline(BaseModel):
    rows: int
    columns: list[Column]
    preview: list[list[str]] = Field(description="The first rows, with long cells cut short.")
    header_row: int | None = Field(description="Rows are numbered as a spreadsheet shows them.")
    first_row: int
    source: Source


class Data(NamedTuple):
    frame: Frame
    outline: Outline


def read_data(content: bytes, reading: Reading) -> Data:
    table = read_table(content, LIMITS, encoding=reading.encoding, sheet=reading.sheet)
    header, first = find_layout(table, reading.header)
    frame = Frame.of(table.body(first, header, even=True))
    if not frame.batches:
        raise Invalid("The file has no rows below its header.")
    numbers = frame.row_numbers()
    LIMITS.check_rows(len(numbers))

    titles = header.cells if header else []
    titles += [""] * (len(frame.batches[0]) - 1 - len(titles))
    kept = [at for at, title in enumerate(titles) if title or any(frame.column(at))]
    frame = Frame([[batch[at] for at in [*kept, -1]] for batch in frame.batches])
    if len(kept) < 2:
        raise Invalid(
            "The file has only one column. It needs one for the label and one or more to predict "
            "it from, separated by commas, semicolons or tabs."
        )
    marks = Marks(reading.decimal, _usual_mark(table, first))
    names = names_for([titles[at] for at in kept])
    columns = []
    for at, name in enumerate(names):
        # Every request loads the outline, so that of a wide table lists fewer values.
        most = MOST_LABELS if at in (0, len(names) - 1) else VALUES_LISTED // len(names)
        columns.append(describe(name, frame.column(at), numbers, marks, min(most, MOST_LABELS)))
    top = Frame(frame.batches[:PREVIEW_ROWS]).rows(range(min(PREVIEW_ROWS, len(numbers))))
    outline = Outline(
        rows=len(numbers),
        columns=columns,
        preview=[[shortened(cell, PREVIEW_LETTERS) for cell in row.cells] for row in top],
        header_row=header.number if header else None,
        first_row=numbers[0],
        source=table.source,
    )
    return Data(frame, outline)


def _usual_mark(table: Table, first: int) -> Decimal | None:
    """A workbook's numbers come with a point, and so do those between commas."""
    count = 1 + CELLS_FOR_MARK // len(table.rows[first].cells)
    proved = decimal_of(cell for row in table.rows[first : first + count] for cell in row.cells)
    if table.source.separator in (None, ","):
        return proved or "point"
    return proved
