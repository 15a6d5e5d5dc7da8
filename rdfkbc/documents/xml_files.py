"""XML files of documents, read record by record. The parser fetches no DTD, and stops entities that blow up."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from rdfkbc.documents.articles import Entry
from rdfkbc.documents.bioc import read_bioc_xml
from rdfkbc.documents.pubmed import read_pubmed_xml
from rdfkbc.errors import KbcError, Skip
from rdfkbc.files import MAX_DEPTH, open_bytes

_READERS = {"PubmedArticleSet": read_pubmed_xml, "collection": read_bioc_xml}


def read_xml(name: str, skip: Skip) -> Iterator[Entry]:
    with open_bytes(Path(name)) as stream:
        try:
            events = ElementTree.iterparse(stream, ("start", "end"))
            if (root := next(events)[1]).tag not in _READERS:
                raise KbcError(
                    f"{name}: is not PubMed's XML or BioC, the only XML that `extract` reads. RDF goes to `load`."
                )
            yield from _READERS[root.tag](name, _records(name, root, events), skip)
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise KbcError(f"{name}: is not valid XML: {error}. Export it again.") from error


def _records(
    name: str, root: ElementTree.Element, events: Iterator[tuple[str, ElementTree.Element]]
) -> Iterator[ElementTree.Element]:
    """The root's children, each forgotten once it is read."""
    depth = 0
    for event, element in events:
        depth += 1 if event == "start" else -1
        if depth >= MAX_DEPTH:
            raise KbcError(f"{name}: its elements are nested {MAX_DEPTH} deep or more. Export it again.")
        if event == "end" and depth == 0:
            yield element
            root.clear()
