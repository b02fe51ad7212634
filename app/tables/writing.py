"""The one way out for every table. Both writers stream, in constant memory.

Text stays text and numbers stay numbers: pass a number as a number, never as its string.
"""

import csv
import io
import math
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import chain, islice

Cell = str | int | float | None

CSV_TYPE = "text/csv; charset=utf-8"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
BATCH = 1_000
SHEET_ROWS = 1_048_575  # Excel's limit, less the header

FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
SCHEMAS = "http://schemas.openxmlformats.org"
SPREADSHEET = f"{SCHEMAS}/spreadsheetml/2006/main"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
PART_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"


def write_csv(
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    *,
    bom: bool = True,
    quote_all: bool = False,
) -> Iterator[bytes]:
    """UTF-8, by default with the byte-order mark that Excel needs to show accents."""
    buffer = io.StringIO()
    buffer.write("\ufeff" if bom else "")
    writer = csv.writer(buffer, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    for batch in _batches(chain([header], rows)):
        writer.writerows(
            [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
            for row in batch
        )
        yield buffer.getvalue().encode(errors="replace")
        buffer.seek(0)
        buffer.truncate()


def write_xlsx(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    """Rows past Excel's limit go on to further sheets.

    openpyxl is no use here: it spools every row to disk before it gives up the first byte.
    """
    pipe, remaining, sheets = _Pipe(), iter(rows), 0
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        while (first := list(islice(remaining, 1))) or not sheets:
            sheets += 1
            with archive.open(f"xl/worksheets/sheet{sheets}.xml", "w") as part:
                part.write(f'<worksheet xmlns="{SPREADSHEET}"><sheetData>'.encode())
                for batch in _batches(chain([header], first, islice(remaining, SHEET_ROWS - 1))):
                    xml = (f"<row>{''.join(map(_xml_cell, row))}</row>" for row in batch)
                    part.write("".join(xml).encode())
                    yield pipe.drain()
                part.write(b"</sheetData></worksheet>")
        for name, text in _index_parts(range(1, sheets + 1)).items():
            archive.writestr(name, text)
    yield pipe.drain()


def _batches(rows: Iterator[Sequence[Cell]]) -> Iterator[list[Sequence[Cell]]]:
    while batch := list(islice(rows, BATCH)):
        yield batch


class _Pipe(io.BytesIO):
    """Cannot seek, so that zipfile never goes back to bytes that have been sent."""

    def seek(self, *_: int) -> int:
        raise io.UnsupportedOperation

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def drain(self) -> bytes:
        chunk = self.getvalue()
        super().seek(0)
        self.truncate(0)
        return chunk


def _xml_cell(cell: Cell) -> str:
    if cell is None:
        return "<c/>"
    if isinstance(cell, bool):
        return f'<c t="b"><v>{cell:d}</v></c>'
    if isinstance(cell, int | float) and math.isfinite(cell):
        return f"<c><v>{cell}</v></c>"
    text = escape(NOT_IN_XML.sub("", str(cell)), quote=False)
    return f'<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _index_parts(sheets: range) -> dict[str, str]:
    """The parts that tell a spreadsheet program where the sheets are."""

    def relations(kind: str, targets: Iterable[str]) -> str:
        links = "".join(
            f'<Relationship Id="rId{n}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
            for n, target in enumerate(targets, 1)
        )
        return (
            f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>'
        )

    paths = [f"worksheets/sheet{n}.xml" for n in sheets]
    types = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{PART_TYPE}.worksheet+xml"/>'
        for path in paths
    )
    tabs = "".join(f'<sheet name="Sheet{n}" sheetId="{n}" r:id="rId{n}"/>' for n in sheets)
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Override PartName="/xl/workbook.xml" ContentType="{PART_TYPE}.sheet.main+xml"/>'
            f"{types}</Types>"
        ),
        "_rels/.rels": relations("officeDocument", ["xl/workbook.xml"]),
        "xl/_rels/workbook.xml.rels": relations("worksheet", paths),
        "xl/workbook.xml": (
            f'<workbook xmlns="{SPREADSHEET}" xmlns:r="{RELATIONS}">'
            f"<sheets>{tabs}</sheets></workbook>"
        ),
    }
