import csv
import gzip
import io
import json

import pytest
import rdflib

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.results.export import as_text

EX = rdflib.Namespace("http://ex/")
ONTOLOGY = """
:birthPlace a owl:FunctionalProperty ; rdfs:domain :Person ; rdfs:label "Geburtsort"@de, "place of birth"@en .
:age rdfs:range xsd:int .  :ada rdfs:label "=cmd|' /C calc'!A0" .  :bob :birthPlace :york .
"""
CANDIDATES = """
<< :ada :birthPlace :tarn >> kbc:confidence 0.9 .  << :ada :birthPlace :york >> kbc:confidence 0.6 .
<< :ada :age -3 >> kbc:confidence 0.7 .
"""


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    """The tests only read it."""
    file = tmp_path_factory.mktemp("filled") / "input.ttl"
    spaces = {"": EX, "kbc": KBC.address, "owl": rdflib.OWL, "rdfs": rdflib.RDFS, "xsd": rdflib.XSD}
    file.write_text(
        "".join(f"@prefix {name}: <{address}> ." for name, address in spaces.items()) + ONTOLOGY + CANDIDATES
    )
    kb = KnowledgeBase(file.with_name("kb"))
    kb.build(load=file)
    return kb


def exported(kb, syntax, **filters):
    output = io.BytesIO()
    kb.export(output, syntax, **filters)
    return output.getvalue()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_rdf_exports_load_in_rdflib_and_never_assert_a_loser(filled):
    new = {(EX.ada, EX.birthPlace, EX.tarn), (EX.ada, EX.age, rdflib.Literal("-3", datatype=rdflib.XSD.int))}
    for syntax, name in {"nt": "nt", "ttl": "turtle"}.items():
        assert set(rdflib.Graph().parse(data=exported(filled, syntax), format=name)) == new
        described = rdflib.Graph().parse(data=exported(filled, syntax, status="rejected"), format=name)
        assert (None, rdflib.RDF.object, EX.york) in described and (None, EX.birthPlace, None) not in described
    for syntax, name in {"nq": "nquads", "trig": "trig", "jsonld": "json-ld"}.items():
        dataset = rdflib.Dataset(default_union=True)
        dataset.parse(data=exported(filled, syntax), format=name)
        assert set(dataset.graph("https://example.org/kb/graph/facts")) == new
        assert (EX.ada, EX.birthPlace, EX.york) not in dataset and (None, rdflib.RDF.object, EX.york) in dataset
        assert not any(isinstance(term, rdflib.BNode) for quad in dataset.quads() for term in quad)


def test_json_lines_follow_the_contract_and_the_filters(filled):
    age, birth = map(json.loads, exported(filled, "jsonl").splitlines())
    assert (age["object"], age["datatype"], age["confidence"]) == ("-3", str(rdflib.XSD.int), 0.7)
    assert birth == {
        "subject": "http://ex/ada",
        "predicate": "http://ex/birthPlace",
        "object": "http://ex/tarn",
        "subject_label": "=cmd|' /C calc'!A0",
        "predicate_label": "place of birth",
        "object_label": "tarn",
        "status": "accepted",
        "confidence": round(9 / (1 + 9 + 1.5), 4),
        "evidence": [],
        "rules": [],
    }
    assert exported(filled, "jsonl", min_confidence=0.75) == exported(filled, "jsonl", property="place of birth")
    assert exported(filled, "nt", min_confidence=0.75) == b"<http://ex/ada> <http://ex/birthPlace> <http://ex/tarn> .\n"


def test_no_cell_of_the_spreadsheet_is_a_formula(filled):
    _, age = csv.DictReader(io.StringIO(exported(filled, "csv").decode("utf-8-sig")))
    assert (age["subject_label"], age["object_label"]) == ("'=cmd|' /C calc'!A0", "-3")
    assert as_text("one;=2+2; -3") == "one;'=2+2; -3"


def test_a_failed_export_leaves_the_old_file(filled, write):
    old = write("facts.jsonl", "precious")
    with pytest.raises(KbcError, match="no status 'lost'"):
        filled.export(old, status="lost")
    assert old.read_text() == "precious"


def test_a_workbook_is_refused_with_the_way_to_a_spreadsheet(filled, tmp_path):
    with pytest.raises(KbcError, match=r"no export format 'xlsx'.*Excel opens csv"):
        filled.export(tmp_path / "facts.xlsx")


def test_a_mistyped_property_is_no_empty_export(filled):
    with pytest.raises(KbcError, match="Nothing is called ':brithPlace'"):
        exported(filled, "nt", property=["age", ":brithPlace"])


def test_a_file_is_compressed_if_its_name_says_so(filled, tmp_path):
    for syntax in ("csv", "trig", "nq"):
        filled.export(file := tmp_path / f"facts.{syntax}.gz")
        assert gzip.decompress(file.read_bytes()) == exported(filled, syntax)


def test_results_do_not_depend_on_order_or_history(filled, write, tmp_path):
    other = KnowledgeBase(tmp_path / "other")
    other.build(load=write("b.ttl", CANDIDATES + ":ada :birthPlace :hull ."))
    other.build(load=[write("a.ttl", ONTOLOGY), write("b.ttl", CANDIDATES)])
    assert exported(other, "nq") == exported(filled, "nq")


def test_explain_answers_for_loaded_entailed_and_unknown_facts(filled):
    assert "loaded as seed" in str(filled.explain("bob", "place of birth", "york"))
    assert "kbc:domain" in str(filled.explain(":bob", "a", "Person"))
    assert filled.explain("ada", "age", "-3").facts[0].status == "accepted"
    assert "never proposed" in str(filled.explain("bob", "birthPlace", "tarn"))
    with pytest.raises(KbcError, match="Nothing is called 'Zed'"):
        filled.explain("Zed", "birthPlace", "tarn")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_dataset_holds_what_the_export_does(filled):
    for filters in ({}, {"status": "rejected"}):
        parsed = rdflib.Dataset()
        parsed.parse(data=exported(filled, "nq", **filters), format="nquads")
        assert set(filled.dataset(**filters).quads()) == set(parsed.quads())
    assert [row[0] for row in filled.dataset().query("SELECT ?place { :ada :birthPlace ?place }")] == [EX.tarn]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_graph_loads_like_its_file_and_is_replaced_by_name(kb, write, tmp_path):
    candidate = '[] rdf:subject :ada ; rdf:predicate :motto ; rdf:object "a\\n\\"b"@en-GB ; kbc:confidence 0.90 .'
    file = write("input.ttl", ONTOLOGY + candidate)
    from_file = KnowledgeBase(tmp_path / "other")
    from_file.build(load=file)

    old = rdflib.Dataset()
    old.graph(EX.graph).add((EX.eve, EX.birthPlace, EX.hull))
    assert kb.load(graphs={"mine": old}).sources[0].triples == 1
    assert [source.name for source in kb.load(graphs={"mine": rdflib.Graph().parse(file)}).sources] == ["mine"]
    kb.reason()
    assert exported(kb, "nq") == exported(from_file, "nq") and kb.query("ASK { :ada :motto ?any }")

    named = rdflib.Graph(identifier=EX.named)
    unnamed = [rdflib.Graph().add((EX.a, EX.p, rdflib.Literal(number))) for number in (1, 2, 1)]
    assert kb.load(named, unnamed).sources and len(kb.remove("mine", str(EX.named)).sources) == 2

    with pytest.raises(KbcError, match=r"mine: the triple \(no iri .* is not valid RDF"):
        kb.load(graphs={"mine": rdflib.Graph().add((rdflib.URIRef("no iri"), EX.p, EX.o))})
