"""Finding the file that an `owl:imports` means. Only local files are looked at: nothing is ever downloaded."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname
from xml.etree.ElementTree import parse

from rdfkbc.errors import KbcError
from rdfkbc.files import kind_of
from rdfkbc.rdf.terms import Triple, short_name, value_of
from rdfkbc.rdf.vocabulary import BLANK, OWL, RDF
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.rdf_files import ONTOLOGY_KINDS, read_rdf
from rdfkbc.sources.xml_files import open_plain, survey_xml
from rdfkbc.store.manifest import Source
from rdfkbc.tables import Tables, one_of, quote

_DECLARATION = RDF.type, OWL.Ontology
_CATALOG = "catalog-v001.xml"
_SEARCHED_BYTES = 2**23  # a larger file is data, unless it is named like the import
_SEARCHED_TRIPLES = 200_000


def header_of(tables: Tables, table: str) -> tuple[list[str], list[str]]:
    """The IRIs by which a table's triples can be imported, and those that they import."""
    triples = tables.rows(
        f"SELECT s, p, o FROM {table} WHERE p IN {one_of([OWL.imports, OWL.versionIRI])} OR o = {quote(OWL.Ontology)}"
    )
    return _ontology_names(triples), sorted({_address(o) for _, p, o in triples if p == OWL.imports})


def _ontology_names(triples: Iterable[Triple]) -> list[str]:
    names = (o if p == OWL.versionIRI else s for s, p, o in triples if p == OWL.versionIRI or (p, o) == _DECLARATION)
    return sorted({_address(name) for name in names if name[0] == "<" and name not in BLANK})


class ImportFinder:
    """Looks in Protégé's catalog, then at the files in the importing file's folder, each of which it reads once."""

    def __init__(self, base: str) -> None:
        self._base = base
        self._names: dict[Path, list[str]] = {}

    def still_needed(self, importers: list[Source], present: list[Source]) -> list[Path]:
        """The files to load for these sources' imports. Each source notes which file answers which import."""
        provided = {name for source in present for name in source.ontologies}
        found = set()
        # A graph from Python has no folder to look in.
        for source in (source for source in importers if Path(source.path).is_file()):
            for address in source.imports.keys() - provided:
                if file := self._find(address, Path(source.name)):
                    source.imports[address] = str(file.resolve())
                    found.add(file)
        locations = {source.path for source in present}
        return sorted(file for file in found if str(file.resolve()) not in locations)

    def _find(self, address: str, importer: Path) -> Path | None:
        folder, last = importer.parent, short_name(f"<{address}>")
        if (listed := _catalog(folder).get(address)) and listed.is_file():
            return listed
        files = sorted(
            file
            for file in folder.iterdir()
            if kind_of(file) in ONTOLOGY_KINDS and file.is_file() and file.name not in (importer.name, _CATALOG)
        )
        alike = [file for file in files if file.name.partition(".")[0].lower() == last.partition(".")[0].lower()]
        for file in alike + [file for file in files if file.stat().st_size <= _SEARCHED_BYTES]:
            if address in self._names_of(file):
                return file
        # A file that declares no ontology can only be meant by its name.
        return next((file for file in alike if file.name == last and not self._names_of(file)), None)

    def _names_of(self, file: Path) -> list[str]:
        if file not in self._names:
            self._names[file] = []
            with suppress(KbcError):
                self._names[file] = _ontology_names(islice(read_rdf(file, self._base, ReadLog()), _SEARCHED_TRIPLES))
        return self._names[file]


def _catalog(folder: Path) -> dict[str, Path]:
    path = folder / _CATALOG
    if not path.is_file():
        return {}
    with open_plain(path, survey_xml(path)) as stream:
        entries = [
            (entry.get("name", ""), urlsplit(entry.get("uri", ""))) for entry in parse(stream).iterfind(".//{*}uri")
        ]
    return {
        name.rstrip("/#"): folder / url2pathname(place.path)
        for name, place in entries
        if place.scheme in ("", "file") and not place.netloc and not place.path.startswith("//")
    }


def _address(term: str) -> str:
    """Imports and headers often differ in their last character."""
    return value_of(term).rstrip("/#")
