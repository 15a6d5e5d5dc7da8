"""A Word file's running text, with tracked changes accepted and without what is struck out or hidden."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rdfkbc.documents.document import Document
from rdfkbc.documents.pipe_tables import cell_text, table_text
from rdfkbc.documents.typography import raised
from rdfkbc.errors import KbcError, Skip
from rdfkbc.files import check_unpacking, read_bytes

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_UNREAD = ("strike", "dstrike", "vanish")
# A text box is there twice, the second time for older versions of Word.
_REMOVED = (f"{_W}del", f"{_W}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_NOTES = ("/word/footnotes.xml", "/word/endnotes.xml")
_MAX_XML_BYTES = 2**27  # its tree takes twenty times as much

Formats = dict[str, str]


def read_word(name: str, skip: Skip) -> Document:
    import docx
    from docx.oxml import parse_xml

    content = read_bytes(Path(name))
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
        check_unpacking(Path(name), len(content), sum(member.file_size for member in members))
        if sum(member.file_size for member in members if member.filename.endswith(".xml")) > _MAX_XML_BYTES:
            raise KbcError(f"{name}: its text and formatting unpack to more than {_MAX_XML_BYTES:,} bytes. Split it.")
        document = docx.Document(io.BytesIO(content))
        parts = {part.partname: part for part in document.part.package.iter_parts()}
        notes = [parse_xml(parts[each].blob) for each in _NOTES if each in parts]
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError) as error:
        raise KbcError(
            f"{name}: is not a Word document ({error}). Save it again as .docx, without a password."
        ) from error
    styles = _styles(document.styles.element)
    texts = (text for root in (document.element.body, *notes) for text in _blocks(root, styles))
    return Document(name, "\n\n".join(filter(str.strip, texts)), document.core_properties.title or None)


def _blocks(root: Any, styles: dict[str | None, Formats]) -> Iterator[str]:
    # `Paragraph.text` would leave out tracked insertions, and `paragraphs` those in tables and text boxes.
    in_tables = set()
    for block in root.iter(f"{_W}p", f"{_W}tbl"):
        if block.tag == f"{_W}p" and block not in in_tables:
            yield "".join(_runs(block, styles))
        elif block.tag == f"{_W}tbl" and _is_data_table(block):
            in_tables.update(block.iter(f"{_W}p"))
            yield table_text(rows) if (rows := list(filter(any, _rows(block, styles)))) else ""


def _is_data_table(table: Any) -> bool:
    """A single row or column, or a table around another, only lays the page out."""
    has_grid = table.find(f"{_W}tr[2]") is not None and table.find(f"{_W}tr/{_W}tc[2]") is not None
    return has_grid and table.find(f".//{_W}tbl") is None


def _rows(table: Any, styles: dict[str | None, Formats]) -> Iterator[list[str]]:
    """A cell that is merged downwards is repeated."""
    above: list[str] = []
    for row in table.iter(f"{_W}tr"):
        cells = [""] * _columns(row.find(f"{_W}trPr/{_W}gridBefore"))
        for cell in row.iter(f"{_W}tc"):
            text = cell_text("\n".join(_blocks(cell, styles)).split("\n"))
            if (merge := cell.find(f"{_W}tcPr/{_W}vMerge")) is not None and _value(merge) != "restart":
                text = text or "".join(above[len(cells) : len(cells) + 1])
            cells += [text, *[""] * (_columns(cell.find(f"{_W}tcPr/{_W}gridSpan")) - 1)]
        yield (above := cells)


def _columns(element: Any) -> int:
    """Word allows 63."""
    return int(count) if re.fullmatch(r"\d\d?", count := _value(element) or "") else 0


def _runs(paragraph: Any, styles: dict[str | None, Formats]) -> Iterator[str]:
    inherited = styles.get(_value(paragraph.find(f"{_W}pPr/{_W}pStyle")), {})
    for run in paragraph.iter(f"{_W}r"):
        if next(run.iterancestors(f"{_W}p")) is paragraph and next(run.iterancestors(*_REMOVED), None) is None:
            own = _formats(run)
            formats = inherited | styles.get(own.get("rStyle"), {}) | own
            if all(formats.get(each, "0") in ("0", "false", "off") for each in _UNREAD):
                yield raised(run.text) if formats.get("vertAlign") == "superscript" else run.text


def _styles(root: Any) -> dict[str | None, Formats]:
    """Each style's formats, with those of the styles that it is based on."""
    elements = {style.get(f"{_W}styleId"): style for style in root.iter(f"{_W}style")}
    styles: dict[str | None, Formats] = {}
    for name in filter(None, elements):
        chain = [name]
        while (base := _value(elements[chain[-1]].find(f"{_W}basedOn"))) in elements and base not in chain:
            chain.append(base)
        styles[name] = {key: value for each in reversed(chain) for key, value in _formats(elements[each]).items()}
    return styles


def _formats(element: Any) -> Formats:
    return {each.tag.removeprefix(_W): each.get(f"{_W}val", "1") for each in element.iterfind(f"{_W}rPr/*")}


def _value(element: Any) -> str | None:
    return None if element is None else str(element.get(f"{_W}val"))
