"""Excel workbooks, read as the text that their cells show."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from typing import Any

import openpyxl

from app.engine.errors import Invalid
from app.tables.table import MB, SAMPLE_ROWS, Limits, Row, Rows, Source, Table

UNPACKED_PER_LIMIT = 8  # XML is this much wordier than CSV
UNPACKED_PER_BYTE = 100  # real sheets pack 5 to 30 times
EXCEL_ROWS = 1_048_576
PADDED = re.compile(r"0{2,}")  # the number format that shows 7319 as 00007319
FILLED = re.compile(rb"<v>[^<]|<is>")


def read_workbook(content: bytes, limits: Limits, sheet: str | None) -> Table:
    try:
        _check_archive(content, limits)
        book = openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=True, keep_links=False
        )
        with closing(book):
            return _read_sheet(book, limits, sheet)
    except Invalid:
        raise
    except Exception as error:  # openpyxl has no error of its own for a broken file
        raise Invalid("The workbook is damaged. Save it again as xlsx or CSV.") from error


def _check_archive(content: bytes, limits: Limits) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
    if not any(re.fullmatch(r"xl/workbook\d*\.xml", part.filename) for part in parts):
        raise Invalid(
            "This is a zip archive or another program's document (.ods, .numbers, .docx, .xlsb), "
            "which cannot be read. Save the table as CSV or xlsx."
        )
    # zipfile never unpacks more than a part declares, so the declared sizes can be trusted.
    unpacked = sum(part.file_size for part in parts)
    allowed = min(UNPACKED_PER_LIMIT * limits.size, max(UNPACKED_PER_BYTE * len(content), 10 * MB))
    if unpacked > allowed:
        raise Invalid(
            f"The workbook unpacks to {unpacked / MB:,.0f} MB, and the limit for this file is "
            f"{allowed / MB:,.0f} MB. Save the sheet as CSV."
        )


def _read_sheet(book: openpyxl.Workbook, limits: Limits, wanted: str | None) -> Table:
    """The sheet asked for, else the first that holds a table and not merely notes."""
    names = tuple(sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible")
    if wanted is not None and wanted not in names:
        raise Invalid(f"The workbook has no such sheet. It has: {', '.join(names)}.", sheets=names)
    best = Table(Rows([]), Source())
    for name in [wanted] if wanted else names:
        _count_rows(book[name], limits)
        table = Table(limits.collect(_rows(book[name])), Source(sheet=name, sheets=names))
        if sum(sum(map(bool, row.cells)) > 1 for row in table.rows[:SAMPLE_ROWS]) > 1:
            return table
        best = max(best, table, key=lambda candidate: len(candidate.rows))
    return best


def _count_rows(sheet: Any, limits: Limits) -> None:
    """Skimming the XML refuses a long sheet a hundred times sooner than parsing it would."""
    count = 0
    with sheet._get_source() as xml:
        while block := xml.read(MB):
            count += sum(1 for row in block.split(b"</row>")[:-1] if FILLED.search(row))
            limits.check_rows(count - SAMPLE_ROWS)


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # many programs state them wrongly
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > EXCEL_ROWS:
            raise Invalid(f"The sheet goes on past row {EXCEL_ROWS:,}, Excel's last.")
        texts = [_text(cell) for cell in cells]
        while texts and not texts[-1]:
            texts.pop()
        yield Row(number, texts)


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if type(value) is int and PADDED.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return str(value).strip()
