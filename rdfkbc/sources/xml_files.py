"""XML made safe for other parsers. Expat reads no other file, and stops entities that blow up."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from xml.parsers import expat
from xml.sax.saxutils import XMLGenerator

from rdfkbc.errors import KbcError
from rdfkbc.files import open_bytes


@dataclass
class Xml:
    root: str = ""
    """The outermost element's namespace and name, run together like an IRI."""
    root_attributes: tuple[str, ...] = ()
    prefixes: dict[str, str] = field(default_factory=dict)
    """Those that the outermost element declares."""
    plain: bool = True
    """Whether the file is in UTF-8 and has no document type, which could define entities."""


def survey_xml(path: Path) -> Xml:
    """Read the whole file, and refuse it if it is malformed or depends on other files."""
    found, parser = Xml(), expat.ParserCreate(namespace_separator="")

    def root(name: str, attributes: dict[str, str]) -> None:
        found.root, found.root_attributes = name, tuple(attributes)
        parser.StartElementHandler = parser.StartNamespaceDeclHandler = None

    def declaration(version: str, encoding: str | None, standalone: int) -> None:
        found.plain &= (encoding or "utf-8").lower() == "utf-8"

    def document_type(name: str, system: str | None, public: str | None, has_subset: int) -> None:
        found.plain = False
        refuse_outside(system)

    def refuse_outside(address: str | None) -> None:
        if address is not None:
            raise KbcError(f"{path}: its DOCTYPE refers to {address!r:.80}, which is never read. Put that text inline.")

    parser.StartElementHandler = root
    parser.StartNamespaceDeclHandler = lambda name, address: found.prefixes.update({name or "": address or ""})
    parser.XmlDeclHandler = declaration
    parser.StartDoctypeDeclHandler = document_type
    parser.EntityDeclHandler = lambda name, is_parameter, value, base, system, *_: refuse_outside(system)
    with open_bytes(path) as stream:
        found.plain = b"\0" not in stream.read(4)  # UTF-16 needs no declaration
    _parse(parser, path)
    return found


@contextmanager
def open_plain(path: Path, xml: Xml) -> Iterator[IO[bytes]]:
    """The surveyed file in UTF-8, with its entities written out."""
    if xml.plain:
        with open_bytes(path) as stream:
            yield stream
        return
    with TemporaryFile() as copy:
        writer, parser = XMLGenerator(copy, "utf-8"), expat.ParserCreate()
        # Default values are another way to multiply text, and one that expat does not count.
        parser.specified_attributes = parser.buffer_text = True
        parser.StartElementHandler = writer.startElement  # type: ignore[assignment]
        parser.EndElementHandler = writer.endElement
        parser.CharacterDataHandler = writer.characters
        _parse(parser, path)
        writer.endDocument()
        copy.seek(0)
        yield copy


def _parse(parser: expat.XMLParserType, path: Path) -> None:
    with open_bytes(path) as stream:
        try:
            # In large pieces, because expat scans a long token again for each one.
            while piece := stream.read(2**24):
                parser.Parse(piece)
            parser.Parse(b"", True)
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise KbcError(f"{path}: is not valid XML: {error}. Correct it and load it again.") from error
