"""OWL/XML, telling syntaxes apart, XML entities, and imports."""

import gzip
import sys

import pytest
import rdflib
from rdflib.compare import isomorphic

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.rdf_files import read_rdf

RDF_XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="urn:x:">
<rdf:Description rdf:about="urn:x:a"><x:p>{}</x:p></rdf:Description></rdf:RDF>"""
OWL_XML = """<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="urn:x:o"><Prefix name="" IRI="urn:x:"/>
{}</Ontology>"""
INTEGER = "http://www.w3.org/2001/XMLSchema#integer"


def entity(kind):
    return lambda name: f'<{kind} abbreviatedIRI="{name if ":" in name else f":{name}"}"/>'


C, P, D, N, T = map(entity, ["Class", "ObjectProperty", "DataProperty", "NamedIndividual", "Datatype"])
FIVE = f'<Literal datatypeIRI="{INTEGER}">5</Literal>'


def xml(name, *children, attributes=""):
    return f"<{name} {attributes}>{''.join(children)}</{name}>"


def at_most(kind, n, *children):
    return xml(f"{kind}MaxCardinality", *children, attributes=f'cardinality="{n}"')


def counting(n, rest):
    return f'[ a owl:Restriction ; owl:maxQualifiedCardinality "{n}"^^xsd:nonNegativeInteger ; {rest} ]'


# Each beside what the W3C's mapping to RDF makes of it.
AXIOMS = {
    xml("Declaration", '<Class IRI="http://example.org/a/"/>'): "<http://example.org/a/> a owl:Class .",
    xml("Declaration", '<DataProperty IRI="#d"/>'): "<urn:x:o#d> a owl:DatatypeProperty .",
    xml("EquivalentClasses", C("A"), C("B"), C("C")): ":B owl:equivalentClass :A . :C owl:equivalentClass :B .",
    xml("SameIndividual", N("a"), N("b"), N("c")): ":a owl:sameAs :b . :b owl:sameAs :c .",
    xml("DisjointClasses", C("A"), C("B"), C("C")): "[] a owl:AllDisjointClasses ; owl:members (:A :B :C) .",
    xml("DisjointUnion", C("U"), C("A"), C("B")): ":U owl:disjointUnionOf (:A :B) .",
    xml("HasKey", C("A"), P("p"), D("d")): ":A owl:hasKey (:p :d) .",
    xml("FunctionalDataProperty", D("d")): ":d a owl:FunctionalProperty .",
    xml("ClassAssertion", xml("ObjectUnionOf", C("A"), C("B")), N("a")): ":a a [ a owl:Class ; owl:unionOf (:A :B) ] .",
    xml("SubObjectPropertyOf", xml("ObjectPropertyChain", P("p"), xml("ObjectInverseOf", P("q"))), P("r")): (
        ":r owl:propertyChainAxiom (:p [ owl:inverseOf :q ]) ."
    ),
    xml("SubClassOf", C("A"), at_most("Object", 2, P("p"), at_most("Data", 3, D("d"), T("xsd:date")))): (
        ":A rdfs:subClassOf "
        + counting(2, f"owl:onProperty :p ; owl:onClass {counting(3, 'owl:onProperty :d ; owl:onDataRange xsd:date')}")
        + "."
    ),
    xml("SubClassOf", xml("DataHasValue", D("d"), FIVE), C("A")): (
        "[ a owl:Restriction ; owl:onProperty :d ; owl:hasValue 5 ] rdfs:subClassOf :A ."
    ),
    xml(
        "DataPropertyRange",
        D("d"),
        xml("DatatypeRestriction", T("xsd:int"), xml("FacetRestriction", FIVE, attributes='facet="urn:x:least"')),
    ): ":d rdfs:range [ a rdfs:Datatype ; owl:onDatatype xsd:int ; owl:withRestrictions ([ :least 5 ]) ] .",
    xml("NegativeDataPropertyAssertion", D("d"), N("a"), FIVE): (
        "[] a owl:NegativePropertyAssertion ; owl:sourceIndividual :a ; owl:assertionProperty :d ; owl:targetValue 5 ."
    ),
    2 * xml("ObjectPropertyAssertion", P("p"), N("a"), '<AnonymousIndividual nodeID="n"/>'): ":a :p [] .",
    xml("AnnotationAssertion", P("rdfs:label"), "<IRI>urn:x:a</IRI>", '<Literal xml:lang="en">"A" &amp;\n</Literal>'): (
        r':a rdfs:label "\"A\" &\n"@en .'
    ),
}


def read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return set(read_rdf(path, "urn:base:", ReadLog()))


def graph_of(triples):
    lines = "".join(f"{' '.join(triple)} .\n" for triple in triples)
    blank = (term for triple in triples for term in triple if term.startswith("<urn:rdfkbc:blank:"))
    for term in set(blank):
        lines = lines.replace(term, f"_:b{term[18:-1]}")
    return rdflib.Graph().parse(data=lines, format="nt")


@pytest.mark.parametrize("axiom", AXIOMS, ids=lambda axiom: axiom.split()[0][1:])
def test_owl_xml_gives_the_standard_triples(axiom, tmp_path, parse):
    found = read(tmp_path / "a.owl", OWL_XML.format(axiom))
    assert isomorphic(graph_of(found), graph_of(parse(f":o a owl:Ontology . {AXIOMS[axiom]}"))), found


@pytest.mark.parametrize(
    ("base", "relative", "meant"),
    [
        ("http://x/o.owl#", "A", "http://x/o.owl#A"),
        ("http://x/o", "/A", "http://x/o/A"),
        ("http://x/o/", "A", "http://x/o/A"),
        ("http://x/o/", "../A", "http://x/A"),
        ("http://x/o", "A", "http://x/A"),
    ],
)
def test_a_relative_iri_means_what_protege_means(base, relative, meant, write):
    text = OWL_XML.replace("urn:x:o", base).format(xml("Declaration", f'<Class IRI="{relative}"/>'))
    assert list(read_rdf(write("a.owx", text), "urn:base:", ReadLog()))[-1][0] == f"<{meant}>"


def test_skipped_axioms_are_named_and_leave_nothing_behind(tmp_path):
    rule = xml("DLSafeRule", xml("Body", xml("ClassAtom", xml("ObjectUnionOf", C("A"), C("B")), N("a"))))
    unknown = xml("SubClassOf", C("A"), xml("ObjectSomeValuesFrom", P("p"), xml("Novel", C("B"))))
    assert len(read(tmp_path / "a.owx", OWL_XML.format(rule + unknown + xml("SubClassOf", C("A")) + "<Novel/>"))) == 1
    [gap] = KnowledgeBase(tmp_path / "kb").load(tmp_path / "a.owx").gaps
    assert "skipped DLSafeRule (1), Novel (1), SubClassOf (2)" in gap


def test_an_ontology_cannot_name_a_module_to_run(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "planted.py").write_text("")
    module = "http://www.lesfleursdunormal.fr/static/_downloads/owlready_ontology.owl#python_module"
    annotation = xml("Annotation", f'<AnnotationProperty IRI="{module}"/>', "<Literal>planted</Literal>")
    assert ("<urn:x:o>", f"<{module}>", '"planted"') in read(tmp_path / "a.owl", OWL_XML.format(annotation))
    assert "planted" not in sys.modules


@pytest.mark.parametrize("extension", ["owl", "rdf", "xml", "ttl", "nt", "jsonld", "txt", "download"])
def test_the_content_tells_the_syntax(extension, tmp_path):
    for content in [
        RDF_XML.format("é"),
        f"\ufeff\n<!-- {'long ' * 2000} -->{RDF_XML.format('é')}",
        f'<?xml version="1.0" encoding="ISO-8859-1"?>{RDF_XML.format("é")}'.encode("latin-1"),
        RDF_XML.format("é").encode("utf-16"),
        OWL_XML.format(xml("DataPropertyAssertion", D("p"), N("a"), "<Literal>é</Literal>")),
        '<urn:x:a> <urn:x:p> "é" .',
        '# Ontology(\nPrefix : <urn:x:>\n:a :p "é" .',
        '[{"@id": "urn:x:a", "urn:x:p": "é"}]',
    ]:
        assert ("<urn:x:a>", "<urn:x:p>", '"é"') in read(tmp_path / f"a.{extension}", content), content


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.owl", "# By me\nPrefix(:=<urn:x:>)\nOntology(<urn:x:o>)", "functional syntax.*Save it as Turtle"),
        ("a.owl", "Prefix: : <urn:x:>\nOntology: <urn:x:o>\nClass: A", "Manchester syntax.*Save it as Turtle"),
        ("a.omn", "Class: A", "Manchester"),
        ("a.xml", '<?xml version="1.0"?><book><title>A</title></book>', "neither RDF/XML nor OWL/XML"),
        ("a.owl", OWL_XML.format("<SubClassOf>"), "not valid XML.*line 2"),
    ],
)
def test_other_syntaxes_are_refused(name, content, complaint, tmp_path):
    with pytest.raises(KbcError, match=complaint):
        read(tmp_path / name, content)


@pytest.mark.parametrize(
    "body", [RDF_XML, OWL_XML.format(xml("DataPropertyAssertion", D("p"), N("a"), "<Literal>{}</Literal>"))], ids="RO"
)
def test_entities_work_but_read_no_file_and_cannot_blow_up(body, tmp_path):
    def with_entities(declarations, text):
        return read(tmp_path / "a.owl", f"<!DOCTYPE x [{declarations}]>{body.format(text)}")

    nested = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    assert ("<urn:x:a>", "<urn:x:p>", f'"{"ha" * 10}"') in with_entities(nested, "&e1;")
    assert with_entities(f"<!-- {nested} -->", "a")
    with pytest.raises(KbcError, match="amplification"):
        with_entities(nested, "&e12;")
    (tmp_path / "private.txt").write_text("private")
    with pytest.raises(KbcError, match="never read"):
        with_entities(f'<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">', "&e;")


def ontology(path, name, *imports):
    owl = "http://www.w3.org/2002/07/owl#"
    text = f"<urn:o:{name}> a <{owl}Ontology> ." + "".join(
        f"<urn:o:{name}> <{owl}imports> <urn:o:{i}> ." for i in imports
    )
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


def test_the_root_catalog_serves_nested_imports(tmp_path):
    ontology(tmp_path / "a" / "a.ttl", "a", "b")
    ontology(tmp_path / "b" / "b.ttl", "b", "c")
    ontology(tmp_path / "c" / "c.ttl", "c")
    entries = "".join(f'<uri name="urn:o:{name}" uri="{name}/{name}.ttl"/>' for name in "abc")
    (tmp_path / "catalog-v001.xml").write_text(f"<catalog>{entries}</catalog>")
    report = KnowledgeBase(tmp_path / "kb").load(ontology(tmp_path / "top.ttl", "top", "a"))
    assert (len(report.sources), report.gaps) == (4, [])


def test_imports_come_from_local_files(tmp_path):
    main = ontology(tmp_path / "main.ttl", "main", "beside", "listed", "loaded", "missing")
    ontology(tmp_path / "any name.ttl.gz", "beside", "main", "deeper/")
    ontology(tmp_path / "deeper.owl", "deeper")
    ontology(tmp_path / "loaded.ttl", "loaded")
    ontology(tmp_path / "missing.ttl", "another")
    (tmp_path / "broken.ttl").write_text("not Turtle")
    ontology(tmp_path / "far away" / "b.ttl", "renamed")
    (tmp_path / "catalog-v001.xml").write_text(
        '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog"><group>'
        '<uri name="urn:o:listed" uri="far%20away/b.ttl"/><uri name="urn:o:missing" uri="urn:o:elsewhere"/>'
        "</group></catalog>"
    )
    kb = KnowledgeBase(tmp_path / "kb")
    report = kb.load(main, ontology(tmp_path / "far away" / "mine.ttl", "loaded"))
    names = {source.path.rpartition("/")[2] for source in report.sources}
    assert names == {"main.ttl", "any name.ttl.gz", "deeper.owl", "b.ttl", "mine.ttl"}
    [gap] = report.gaps
    assert "main.ttl imports <urn:o:missing>" in gap
    assert kb.load(ontology(tmp_path / "far away" / "late.ttl", "missing")).gaps == []
