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
from rdfkbc.rdf.vocabulary import BLANK, KBC, OWL, RDF, RDFS
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.rdf_files import ONTOLOGY_KINDS, read_rdf
from rdfkbc.sources.xml_files import open_plain, survey_xml
from rdfkbc.store.manifest import Source
from rdfkbc.tables import Tables, one_of, quote

_DECLARATION = RDF.type, OWL.Ontology
_CATALOG = "catalog-v001.xml"
# Importing these adds nothing. Each of Wikidata's dumps imports the last.
_UNDERSTOOD = {*(space.address.rstrip("#") for space in (RDF, RDFS, OWL, KBC)), "http://wikiba.se/ontology-1.0.owl"}
_SEARCHED_BYTES = 2**23  # a larger file is data, unless it is named like the import
_SEARCHED_TRIPLES = 200_000


def header_of(tables: Tables, table: str) -> tuple[list[str], list[str]]:
    """The IRIs by which a table's triples can be imported, and those that they import."""
    triples = tables.rows(
        f"SELECT s, p, o FROM {table} WHERE p IN {one_of([OWL.imports, OWL.versionIRI])} OR o = {quote(OWL.Ontology)}"
    )
    return _ontology_names(triples), sorted({_address(o) for _, p, o in triples if p == OWL.imports} - _UNDERSTOOD)


def _ontology_names(triples: Iterable[Triple]) -> list[str]:
    names = (o if p == OWL.versionIRI else s for s, p, o in triples if p == OWL.versionIRI or (p, o) == _DECLARATION)
    return sorted({_address(name) for name in names if name[0] == "<" and name not in BLANK})


class ImportFinder:
    """Looks in Protégé's catalogs, the root's first, then at the files in the importing file's folder."""

    def __init__(self, base: str) -> None:
        self._base = base
        self._names: dict[Path, list[str]] = {}
        self._catalogs: dict[str, dict[str, Path]] = {}
        """For each imported file, the entries that held for its importer."""

    def still_needed(self, importers: list[Source], present: list[Source]) -> list[Path]:
        """The files to load for these sources' imports. Each source notes which file answers which import."""
        provided = {name for source in present for name in source.ontologies}
        found = set()
        # A graph from Python has no folder to look in.
        for source in (source for source in importers if Path(source.path).is_file()):
            for address in sorted(source.imports.keys() - provided):
                catalog = _catalog(Path(source.name).parent) | self._catalogs.get(source.path, {})
                if file := self._find(address, Path(source.name), catalog):
                    source.imports[address] = str(file.resolve())
                    self._catalogs.setdefault(source.imports[address], catalog)
                    found.add(file)
        locations = {source.path for source in present}
        return sorted(file for file in found if str(file.resolve()) not in locations)

    def _find(self, address: str, importer: Path, catalog: dict[str, Path]) -> Path | None:
        folder, last = importer.parent, short_name(f"<{address}>")
        if listed := catalog.get(address):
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
                self._names[file] = _ontology_names(
                    islice(read_rdf(file, self._base, ReadLog(skip=lambda _: None)), _SEARCHED_TRIPLES)
                )
        return self._names[file]


def _catalog(folder: Path) -> dict[str, Path]:
    path = folder / _CATALOG
    if not path.is_file():
        return {}
    with open_plain(path, survey_xml(path)) as stream:
        entries = [
            (entry.get("name", ""), urlsplit(entry.get("uri", ""))) for entry in parse(stream).iterfind(".//{*}uri")
        ]
    files = {
        name.rstrip("/#"): folder / url2pathname(place.path)
        for name, place in entries
        if place.scheme in ("", "file") and not place.netloc and not place.path.startswith("//")
    }
    return {name: file for name, file in files.items() if file.is_file()}


def _address(term: str) -> str:
    """Imports and headers often differ in their last character."""
    return value_of(term).rstrip("/#")
