"""Damaged input is read or refused with a `KbcError`, and nothing else happens. FUZZ_ROUNDS=100 looks further."""

import os
import random
import re
from collections import Counter

from pyoxigraph import RdfFormat, parse

from rdfkbc import KbcError
from rdfkbc.logic.rules import parse_rules
from rdfkbc.rdf.vocabulary import BLANK
from rdfkbc.sources.loading import read_triples
from rdfkbc.sources.log import ReadLog

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))

RULES = """
:r a kbc:Rule ; kbc:weight 1.5 ; kbc:learnable true ; kbc:if ( var:x :p var:y ) , ( var:y :p var:z ) ;
  kbc:ifNot ( var:x :n 2 ) ; kbc:then ( var:x :q var:z ) .
:s kbc:hard true ; kbc:maxValues 1 ; kbc:if ( var:x :n var:y ) ; kbc:where ( var:y kbc:different var:z ) ;
  kbc:thenNot ( var:x :n var:z ) .
:t kbc:weight var:y ; kbc:decisionOnly true ; kbc:if ( var:x :n var:y ) ; kbc:where ( var:y kbc:less 3 ) ;
  kbc:thenNot ( var:x :q :c ) .
:a :p :b ; :n 1 , 2 ; :q :b . :b :p :c . << :c :p :a >> kbc:confidence 0.7 .
"""
TERMS = """var:x var:y var:w :a :p :n :r () [] (:a) 0 -1 2.5 1e308 "INF"^^xsd:double "NaN"^^xsd:double "x"@en "" false
"1950"^^xsd:gYear "x"^^xsd:integer rdf:type rdf:first rdf:nil owl:sameAs kbc:occurs kbc:count kbc:states kbc:means
kbc:if kbc:ifNot kbc:then kbc:where kbc:same kbc:ofDatatype kbc:weight kbc:maxValues kbc:Rule"""

OWL_XML = """<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://x/o" ontologyIRI="http://x/o">
<Prefix name="x" IRI="urn:x:"/><Import>urn:x:i</Import><Declaration><Class IRI="#A"/></Declaration>
<SubClassOf><Class abbreviatedIRI="x:A"/><ObjectMaxCardinality cardinality="2"><ObjectInverseOf>
<ObjectProperty IRI="#p"/></ObjectInverseOf><ObjectUnionOf><Class IRI="#B"/><Class IRI="#C"/></ObjectUnionOf>
</ObjectMaxCardinality></SubClassOf><HasKey><Class IRI="#A"/><DataProperty IRI="#d"/></HasKey>
<SubObjectPropertyOf><ObjectPropertyChain><ObjectProperty IRI="#p"/><ObjectProperty IRI="#q"/></ObjectPropertyChain>
<ObjectProperty IRI="#r"/></SubObjectPropertyOf><DataPropertyRange><DataProperty IRI="#d"/><DatatypeRestriction>
<Datatype abbreviatedIRI="xsd:int"/><FacetRestriction facet="urn:x:f"><Literal datatypeIRI="urn:x:t">5</Literal>
</FacetRestriction></DatatypeRestriction></DataPropertyRange><DisjointClasses><Class IRI="#A"/><Class IRI="#B"/>
<Class IRI="#C"/></DisjointClasses><NegativeDataPropertyAssertion><DataProperty IRI="#d"/>
<AnonymousIndividual nodeID="n"/><Literal xml:lang="en">a</Literal></NegativeDataPropertyAssertion></Ontology>"""

TABLE = '''subject,predicate,object,confidence,datatype\nAda Quill,born,1950-03-01,0.9,
:ada,<urn:x:p>,"""Rom""@de",60%,\nhttp://x/a,:n,"1,234.5",1,\n:b,a,12,0,xsd:integer\n'''
CELLS = [*',;\t\n\r"<>:%@^\\ é\x00#-', "1e999", "nan", "01/02/2024", "xsd:", "rdf:", "owl:sameAs", "9" * 30, "kbc:if"]


def outcomes(rounds, attempt):
    found = Counter()
    for seed in range(rounds * ROUNDS):
        try:
            attempt(random.Random(seed))
            found["read"] += 1
        except KbcError:
            found["refused"] += 1
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    return set(found)


def damaged(rng, pieces, places, others):
    pieces = list(pieces)
    for place in rng.sample(places, rng.randint(1, 3)):
        pieces[place] = rng.choice(others)
    return pieces


def damaged_rules(rng):
    pieces = RULES.split()
    places = [place for place, piece in enumerate(pieces) if piece not in "( ) , ; . << >>"]
    return " ".join(damaged(rng, pieces, places, TERMS.split()))


def read_rules(path):
    triples = read_triples(path, "urn:base:", ReadLog())
    return parse_rules((tuple(BLANK[term[2:]] if term[0] == "_" else term for term in each) for each in triples), "")


def test_reading_rules(write):
    assert outcomes(200, lambda rng: read_rules(write("rules.ttl", damaged_rules(rng)))) == {"read", "refused"}


def test_reasoning_with_rules(kb, write):
    def attempt(rng):
        read_rules(path := write("rules.ttl", damaged_rules(rng)))  # refuses sooner than `load`
        kb.load(path)
        kb.reason()

    assert outcomes(10, attempt) == {"read", "refused"}


def test_owl_xml(write):
    names, values = (
        sorted(set(re.findall(r"<(\w+)", OWL_XML))),
        ["", " ", "-1", "x:", "y:a", "http://[", "_:b", "9" * 30],
    )

    def attempt(rng):
        text = re.sub(r"<[^<>]*/>", lambda leaf: rng.choices([leaf[0], "", 2 * leaf[0]], [18, 1, 1])[0], OWL_XML)
        text = re.sub(r'="[^"]*"', lambda old: rng.choices([old[0], f'="{rng.choice(values)}"'], [25, 1])[0], text)
        for name in rng.sample(names, 2):
            text = re.sub(rf"(?<=[</]){name}\b", rng.choice(names), text)
        triples = read_triples(write("a.owx", text), "urn:base:", ReadLog())
        list(parse("".join(f"{' '.join(triple)} .\n" for triple in triples), RdfFormat.N_TRIPLES))

    assert outcomes(150, attempt) == {"read", "refused"}


def test_tables(kb, write):
    kb.load(write("a.ttl", ':n rdfs:range xsd:decimal . :born rdfs:label "born" ; rdfs:range xsd:date .'))
    tables = TABLE, re.sub(r",[^,]*(,[^,]*\n)", r"\1", TABLE)  # candidates, and seed

    def attempt(rng):
        table = rng.choice(tables)
        places = [place for place in range(table.index("\n"), len(table)) if table[place].isalnum()]
        report = kb.load(write("a.csv", "".join(damaged(rng, table, places, CELLS))))
        kb.reason()
        if report.skipped:
            raise KbcError(report.skipped[0])

    assert outcomes(6, attempt) == {"read", "refused"}


def test_a_prefixed_name_that_makes_no_iri_is_a_plain_name(kb, write):
    kb.load(
        write("a.ttl", ":p a owl:ObjectProperty ."),
        write("a.csv", "subject,predicate,object,confidence\n:a\\b,:p,:c>,1"),
    )
    kb.reason()
    assert [str(fact) for fact in kb.facts()] == [":a\\b / p / :c>"]
