"""`check`: what it says is held against what the reasoner does."""

import re
import shutil
import socket

import pytest
from typer.testing import CliRunner

from rdfkbc.check.enforcement import Enforcement, Undone
from rdfkbc.check.hermit import ask_hermit
from rdfkbc.cli.main import app
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.wording import Wording

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")


def on_p(rest):
    return f"[ owl:onProperty :p ; {rest} ]"


BELOW_ZERO = "[ a rdfs:Datatype ; owl:onDatatype xsd:integer ; owl:withRestrictions ([ xsd:maxExclusive 0 ]) ]"
NO_C = ":C rdfs:subClassOf owl:Nothing ."

# An axiom; facts that contradict it; and what `check` must say is left undone.
AXIOMS = [
    (f"{on_p('owl:someValuesFrom :B')} rdfs:subClassOf :C", f"{NO_C} :x :p :y . :y a :B", None),
    (f":A rdfs:subClassOf {on_p('owl:someValuesFrom :C')}", f"{NO_C} :x a :A", Undone.EXISTENCE),
    (f":A rdfs:subClassOf {on_p('owl:minCardinality 1')}", f"{NO_C} :p rdfs:domain :C . :x a :A", Undone.EXISTENCE),
    (f":A rdfs:subClassOf {on_p('owl:cardinality 0')}", ":x a :A ; :p :y", None),
    (f"{on_p('owl:minCardinality 1')} rdfs:subClassOf :C", f"{NO_C} :x :p :y", Undone.ABSENCE),
    (f":A rdfs:subClassOf {on_p('owl:allValuesFrom :C')}", f"{NO_C} :x a :A ; :p :y", None),
    (f"{on_p('owl:allValuesFrom :B')} rdfs:subClassOf :C", f"{NO_C} :p rdfs:range :B . :x a :B", Undone.ABSENCE),
    (f":A rdfs:subClassOf [ owl:complementOf {on_p('owl:someValuesFrom :B')} ]", ":x a :A, :B ; :p :x", None),
    ("[ owl:complementOf :A ] rdfs:subClassOf :C", f"{NO_C} :A owl:disjointWith :B . :x a :B", Undone.ABSENCE),
    (f":A owl:disjointWith {on_p('owl:hasSelf true')}", ":x a :A ; :p :x", None),
    ("[ owl:unionOf (:A :B) ] rdfs:subClassOf :C", f"{NO_C} :x a :B", None),
    (":p rdfs:domain [ owl:unionOf (:B :C) ]", f"{NO_C} :B rdfs:subClassOf :C . :x :p :y", Undone.CHOICE),
    (f":C owl:intersectionOf (:A {on_p('owl:hasValue 1')})", f"{NO_C} :x a :A ; :p 1", None),
    (f":A owl:intersectionOf (:B {on_p('owl:someValuesFrom :C')})", f"{NO_C} :x a :A", Undone.EXISTENCE),
    (":p a owl:ReflexiveProperty", f"{NO_C} :p rdfs:domain :C . :x a :A", Undone.REFLEXIVE),
    (f":p rdfs:range {BELOW_ZERO}", ":x :p 1", None),
    (":p rdfs:range [ owl:onDatatype xsd:int ; owl:withRestrictions ([ xsd:odd 1 ]) ]", ":x :p 2", Undone.DATATYPE),
    (":p rdfs:range [ a rdfs:Datatype ; owl:oneOf (2 3) ]", ":x :p 1", None),
    (":p rdfs:range [ owl:oneOf (2 3) ]", ":x :p 1", Undone.DATATYPE),
    (f":A rdfs:subClassOf {on_p('owl:allValuesFrom xsd:date')}", ":x a :A ; :p 1", None),
    (f":A rdfs:subClassOf {on_p('owl:allValuesFrom xsd:anyURI')}", ":x a :A ; :p 1", Undone.DATATYPE),
    (":p rdfs:subPropertyOf owl:bottomObjectProperty", ":x :p :y", Undone.EXTREME),
    (f":A rdfs:subClassOf {on_p('owl:maxQualifiedCardinality 0')}", ":x a :A ; :p :y", Undone.MALFORMED),
    (":A rdfs:subClassOf [ owl:maxCardinality 0 ]", ":x a :A ; :p :y", Undone.MALFORMED),
    ("[] a owl:AllDisjointClasses ; owl:members [ rdf:first :A ; rdf:rest :B ]", ":x a :A, :B", Undone.MALFORMED),
    (":A owl:disjointwith :B", ":x a :A, :B", Undone.UNKNOWN),
]


def test_an_axiom_is_called_enforced_exactly_if_the_reasoner_notices_its_breach(parse, reason):
    def apart(number, turtle):
        return re.sub(r"(?<!\w):(\w+)", rf":n{number}_\1", f"{turtle} .")

    cases = (apart(number, f"{axiom} . {facts}") for number, (axiom, facts, _) in enumerate(AXIOMS))
    dropped = {subject for subject, _, _ in reason(parse("\n".join(cases))).dropped}
    for number, (axiom, _, undone) in enumerate(AXIOMS):
        graph = Graph(triples := parse(f"{axiom} ."))
        found = Enforcement(triples, graph, Wording(graph, str))
        assert (list(found.unenforced), sum(found.enforced.values())) == (([undone], 0) if undone else ([], 1)), axiom
        assert any(f":n{number}_" in subject for subject in dropped) == (undone is None), axiom


ZOO = f"""
    <urn:x:zoo> a owl:Ontology ; owl:imports <urn:x:absent> .
    :Cat owl:disjointWith :Dog . :CatDog rdfs:subClassOf :Cat, :Dog . :Pup rdfs:subClassOf :CatDog .
    :Fan rdfs:subClassOf [ owl:onProperty :likes ; owl:someValuesFrom :Pup ] .
    :barksAt rdfs:domain :Dog . :Odd rdfs:subClassOf :Cat, [ owl:onProperty :barksAt ; owl:minCardinality 1 ] .
    [] a owl:AllDisjointClasses ; owl:members (:Red :Green :Blue) . :Teal rdfs:subClassOf :Green, :Blue .
    :p a owl:FunctionalProperty .
    :Torn rdfs:subClassOf {on_p("owl:hasValue :a")}, {on_p("owl:hasValue :b")} . :a owl:differentFrom :b .

    # These can all have members, though not at once, or only named ones.
    :CatOwner rdfs:subClassOf {on_p("owl:hasValue :tom")}, {on_p("owl:allValuesFrom :Cat")} .
    :DogOwner rdfs:subClassOf {on_p("owl:hasValue :tom")}, {on_p("owl:allValuesFrom :Dog")} .
    :Keeper rdfs:subClassOf {on_p("owl:someValuesFrom :Cat")}, {on_p("owl:someValuesFrom :Red")} .
    :Day owl:oneOf (:monday :friday) .
    :born rdfs:range xsd:date ; a owl:FunctionalProperty .
    :Dated rdfs:subClassOf [ owl:onProperty :born ; owl:cardinality 1 ],
        [ owl:onProperty :born ; owl:allValuesFrom xsd:date ] .

    :tom a :Cat ; rdfs:label "Tom"@en ; :born "1950"^^xsd:gYear, "1950-03-01"^^xsd:date ; :likes :rex, :bello .
    :rex skos:altLabel "Rex" ; :born "long ago" . :bello rdfs:label "Bello"@de .
    :rule a <http://www.w3.org/2003/11/swrl#Imp> ; rdfs:label "A rule" .
"""
EMPTY = {":CatDog", ":Pup", ":Fan", ":Odd", ":Teal", ":Torn"}


def test_without_java(loaded, monkeypatch):
    kb = loaded(ZOO)
    before = sorted((path, path.stat().st_mtime_ns) for path in kb.store.rglob("*.*"))
    monkeypatch.setenv("PATH", "")
    found = kb.check()
    assert set(found.unsatisfiable) == EMPTY
    assert "?x a :Cat; ?x a :Dog" in found.unsatisfiable[":CatDog"]
    assert "?x a :Blue; ?x a :Green" in found.unsatisfiable[":Teal"]
    assert found.unnamed == [":bello"]
    assert found.unenforced[Undone.WIDENED] == [':rex :born "long ago"']
    assert len(found.unenforced[Undone.FOREIGN]) == 1
    for words in ("imports <urn:x:absent>", "Unsatisfiable classes: 6", "and 3 more", "Java is not installed"):
        assert words in str(found)
    assert "more\n" not in found.text(None)
    assert sorted((path, path.stat().st_mtime_ns) for path in kb.store.rglob("*.*")) == before


def test_the_command_fails_if_the_axioms_contradict_each_other(loaded):
    kb = loaded(":Day owl:oneOf (:a) ; owl:disjointWith :Night . :Night owl:oneOf (:a) .")
    result = CliRunner().invoke(app, ["check", "--store", str(kb.store), "--time-limit", "0"])
    assert result.exit_code == 1
    assert ":a a :Day; :a a :Night" in result.stdout


@needs_java
def test_hermit_agrees_and_follows_no_import(loaded):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"<http://127.0.0.1:{server.getsockname()[1]}/o>"
        kb = loaded(f"{ZOO} :zoo owl:imports {address} ; <http://www.w3.org/2006/12/owl2#imports> {address} .")
        kb.reason()
        found = kb.check()
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert set(found.hermit_on_ontology.unsatisfiable) == EMPTY
    assert found.hermit_on_result.consistent


@needs_java
def test_hermit_sees_what_the_rules_leave_undone(parse):
    triples = parse(f":p rdfs:range {BELOW_ZERO} . :x :p 1 .")
    assert ask_hermit(triples, 60).consistent is False
    assert "no answer in 0.001 s" in ask_hermit(triples, 0.001).remark


@needs_java
def test_hermit_reads_undeclared_properties_and_classes(parse):
    triples = parse(
        ":A owl:disjointWith :B . :p rdfs:domain :A . :q rdfs:range :B . :r rdfs:subPropertyOf :q . :x :p 1 ."
    )
    assert ask_hermit(triples | parse(":y :r :z ."), 60).consistent is True
    assert ask_hermit(triples | parse(":y :r :x ."), 60).consistent is False
