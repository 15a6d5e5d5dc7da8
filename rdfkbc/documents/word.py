"""A Word file's running text, with tracked changes accepted and without what is struck out or hidden."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rdfkbc.documents.document import Document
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
    # `Paragraph.text` would leave out tracked insertions, and `paragraphs` those in tables and text boxes.
    paragraphs = (each for root in (document.element.body, *notes) for each in root.iter(f"{_W}p"))
    texts = ("".join(_runs(paragraph, styles)) for paragraph in paragraphs)
    return Document(name, "\n\n".join(filter(str.strip, texts)), document.core_properties.title or None)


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
