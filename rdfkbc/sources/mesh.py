"""MeSH as NLM and BioPortal publish it, as records with names, under the IRIs that tables of pairs use."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, iterparse

from rdfkbc.errors import KbcError
from rdfkbc.files import kind_of, open_bytes
from rdfkbc.rdf.prefixes import MESH
from rdfkbc.rdf.terms import Triple, literal
from rdfkbc.rdf.vocabulary import OWL, RDF, RDFS, SKOS, Namespace
from rdfkbc.sources.column_tables import CLASS
from rdfkbc.tables import Tables, one_of, quote, within

_VOCABULARY = Namespace(f"{MESH.address}vocab#")
_BIOPORTAL = Namespace("http://purl.bioontology.org/ontology/MESH/")
_BIOPORTAL_SPACES = [Namespace(f"http://{host}.bioontology.org/") for host in ("purl", "bioportal")]
_ID = "[CD][0-9]{6,9}"
_OTHER_SPELLING = rf"^<https?://(?:id\.nlm\.nih\.gov/mesh(?:/\d{{4}})?|purl\.bioontology\.org/ontology/ME?SH)/({_ID})>$"
_USUAL_SPELLING = MESH[r"\1"]
_XML_ROOT = re.compile(rb"<(Descriptor|Supplemental)RecordSet\b")
_RECORD_TYPES = {"1": _VOCABULARY.SCR_Chemical, "3": _VOCABULARY.SCR_Disease}


def is_mesh_xml(path: Path) -> bool:
    if kind_of(path) not in ("xml", "") or path.is_dir():  # NLM calls it desc2025.gz
        return False
    with open_bytes(path) as stream:
        return bool(_XML_ROOT.search(stream.read(2**12)))


def read_mesh_xml(path: Path) -> Iterator[Triple]:
    """Descriptors or supplementary records, in the vocabulary of NLM's RDF."""
    with open_bytes(path) as stream:
        try:
            for _, element in iterparse(stream):
                if element.tag in ("DescriptorRecord", "SupplementalRecord"):
                    yield from _record(element)
                    element.clear()
        except (ParseError, LookupError, ValueError) as error:
            raise KbcError(f"{path}: is not MeSH as NLM writes it: {error}. Download it again.") from error


def _record(element: Element) -> Iterator[Triple]:
    kind = "Descriptor" if element.tag == "DescriptorRecord" else element.tag
    id_, name = (element.findtext(path, "").strip() for path in (f"{kind}UI", f"{kind}Name/String"))
    if not name or not re.fullmatch(_ID, id_):
        raise ValueError(f"the record {id_ or name!r:.60} lacks its id or its name")
    record = MESH[id_]
    yield record, RDFS.label, literal(name)
    if class_ := _RECORD_TYPES.get(element.get("SCRClass", "")):
        yield record, RDF.type, class_
    for predicate, path in (
        (SKOS.altLabel, "ConceptList/Concept/TermList/Term/String"),
        (SKOS.definition, "ConceptList/Concept[@PreferredConceptYN='Y']/ScopeNote"),
        (_VOCABULARY.treeNumber, "TreeNumberList/TreeNumber"),
    ):
        texts = ((each.text or "").strip() for each in element.iterfind(path))
        yield from ((record, predicate, literal(text)) for text in texts if text not in ("", name))


def translate_mesh(tables: Tables, table: str) -> None:
    """Changes one file's triples, if they speak of MeSH."""
    spaces = " OR ".join(f"contains({place}, '/mesh/') OR contains({place}, '.bioontology.org/')" for place in "so")
    if not tables.count(f"SELECT count(*) FROM {table} WHERE {spaces}"):
        return
    for place in "so":
        usual = f"regexp_replace({place}, {quote(_OTHER_SPELLING)}, {quote(_USUAL_SPELLING)})"
        tables.run(f"UPDATE {table} SET {place} = {usual} WHERE {place} <> {usual}")
    is_catalogued = f"{within('p', _VOCABULARY, *_BIOPORTAL_SPACES)} OR {within('o', _VOCABULARY)}"
    # Other files that name records, such as a user's facts, stay as they are.
    if tables.count(f"SELECT count(*) FROM {table} WHERE {_is_record('s')} AND ({is_catalogued})"):
        tables.create(table, " UNION ".join([_records(table), _synonyms(table), _classes(table)]))


def _records(table: str) -> str:
    """Without catalogue data, and without the concepts, terms and qualifiers, whose names repeat the records'.

    Links between records are kept, but not looked for in texts.
    """
    spaces = (_VOCABULARY, *_BIOPORTAL_SPACES)
    is_link = f"{within('p', *spaces)} AND {_is_record('s')} AND {_is_record('o')}"
    as_class = f"p IN {one_of([RDFS.subClassOf, SKOS.notation])} OR o = {quote(OWL.Class)}"
    dropped = f"""{within("p", *spaces)} OR {within("o", *spaces)}
                  OR if({_is_record("s")}, {as_class}, {within("s", MESH, *spaces)})"""
    return f"""SELECT s, p, o FROM {table} WHERE {is_link} OR NOT ({dropped})
               UNION SELECT p, {quote(RDF.type)}, {quote(OWL.AnnotationProperty)} FROM {table} WHERE {is_link}"""


def _synonyms(table: str) -> str:
    """A record has concepts, a concept has terms and a scope note, and a term has spellings."""

    def step(*names: str) -> str:
        return f"(SELECT s, p, o FROM {table} WHERE p IN {one_of(_VOCABULARY[name] for name in names)})"

    return f"""(SELECT concept.s, {quote(SKOS.altLabel)}, spelling.o FROM {step("concept", "preferredConcept")} concept
                JOIN {step("term", "preferredTerm")} term ON term.s = concept.o
                JOIN {step("prefLabel", "altLabel")} spelling ON spelling.s = term.o
                EXCEPT SELECT s, {quote(SKOS.altLabel)}, o FROM {table} WHERE p = {quote(RDFS.label)})
               UNION SELECT concept.s, {quote(SKOS.definition)}, note.o FROM {step("preferredConcept")} concept
                     JOIN {step("scopeNote")} note ON note.s = concept.o"""


def _classes(table: str) -> str:
    """As CTD has them: the tree D holds the chemicals, and C and F03 the diseases. What is in both gets no class."""
    class_ = f"""CASE WHEN regexp_matches(o, '["/]D[0-9]|#SCR_Chemical>') THEN {quote(CLASS.chemical)}
                      WHEN regexp_matches(o, '["/](C[0-9]|F03)|#SCR_Disease>') THEN {quote(CLASS.disease)} END"""
    telling = one_of([RDF.type, _VOCABULARY.treeNumber, _BIOPORTAL.MN])
    return f"""SELECT s, {quote(RDF.type)}, min({class_}) FROM {table} WHERE {_is_record("s")} AND p IN {telling}
               GROUP BY s HAVING count(DISTINCT {class_}) = 1"""


def _is_record(column: str) -> str:
    return f"regexp_matches({column}, {quote(f'^{re.escape(MESH.opening)}{_ID}>$')})"
