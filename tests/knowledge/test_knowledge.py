import pickle
import random

import pytest
from pyoxigraph import BlankNode, RdfFormat, parse

from rdfkbc.documents.document import Document, LabelledFact, LabelledMention
from rdfkbc.errors import KbcError
from rdfkbc.knowledge import Knowledge, TaughtName

PREFIXES = """
@prefix : <x:> . @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix kbc: <https://w3id.org/rdfkbc#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
WORLD = """
:Poet rdfs:subClassOf :Person . :Town rdfs:subClassOf :Place . :Person rdfs:label "person" .
[] a owl:AllDisjointClasses ; owl:members (:Person :Place :Firm) .
:linkedTo rdfs:domain :Person .
:bornIn a owl:FunctionalProperty ; rdfs:subPropertyOf :linkedTo ; rdfs:range :Place ; rdfs:label "born in" ;
  rdfs:comment "Where." ; kbc:examplePhrase "X is a native of Y" .
:cradleOf owl:inverseOf :bornIn .
:ada a :Poet ; skos:altLabel "A. Quill" ; rdfs:label "Ada Quill"@en-GB, "Ada Feder"@de, "Ada"@mul ; :bornIn :tarn .
"""


def triples(turtle):
    def term(node):
        return f"<urn:rdfkbc:blank:{node.value}>" if isinstance(node, BlankNode) else str(node)

    return [tuple(map(term, quad.triple)) for quad in parse(PREFIXES + turtle, RdfFormat.TURTLE)]


def build(turtle, labelled=(), language="en"):
    return Knowledge.build(triples(turtle), labelled, language)


def test_names_are_those_of_entities_in_the_chosen_language_preferred_first():
    assert build(WORLD).names == {"<x:ada>": ("Ada Quill", "Ada", "A. Quill")}
    assert build(WORLD, language="de").names == {"<x:ada>": ("Ada Feder", "Ada", "A. Quill")}
    assert build(WORLD).labels == {"<x:Person>": ("person",), "<x:bornIn>": ("born in",)}


def test_a_redirect_lends_its_name():
    knowledge = build(
        ':nyc rdfs:label "NYC" ; <http://dbpedia.org/ontology/wikiPageRedirects> :ny . :ny rdfs:label "New York" .'
    )
    assert knowledge.names == {"<x:ny>": ("New York", "NYC")}
    assert not knowledge.facts


def test_types_include_superclasses_and_what_facts_imply():
    knowledge = build(WORLD)
    assert knowledge.types == {"<x:ada>": {"<x:Poet>", "<x:Person>"}, "<x:tarn>": {"<x:Place>"}}
    assert "<x:tarn>" not in knowledge.declared_types


def test_subclasses_inherit_disjointness():
    classes = build(WORLD).classes
    assert not classes.compatible(["<x:Poet>"], ["<x:Town>"])
    assert classes.compatible(["<x:Poet>"], ["<x:Person>"])
    assert classes.compatible([], ["<x:Town>"])


def test_a_union_domain_implies_none_of_its_members():
    knowledge = build(":owns rdfs:domain [ owl:unionOf (:Person :Firm) ] . :a :owns :b . :c a :Firm .")
    assert not knowledge.types["<x:a>"] & {"<x:Person>", "<x:Firm>"}
    assert knowledge.types["<x:c>"] >= knowledge.properties["<x:owns>"].domains


def test_properties_inherit_from_superproperties_and_inverses():
    properties = build(WORLD).properties
    born, cradle = properties["<x:bornIn>"], properties["<x:cradleOf>"]
    assert (born.domains, born.ranges) == ({"<x:Person>"}, {"<x:Place>"}) == (cradle.ranges, cradle.domains)
    assert (born.functional, born.inverse_functional) == (True, False) == (cradle.inverse_functional, cradle.functional)
    assert (born.labels, born.comment, born.phrases) == (("born in",), "Where.", ("X is a native of Y",))


@pytest.mark.parametrize(
    ("turtle", "kind"),
    [
        (":p rdfs:range xsd:date .", "date"),
        (":p rdfs:range xsd:nonNegativeInteger .", "number"),
        (":p rdfs:range :Place .", "entity"),
        (":p a owl:ObjectProperty .", "entity"),
        (":p a owl:ObjectProperty . :a :p 5 .", "number"),
        (":p a owl:FunctionalProperty .", "any"),
        (':p a owl:ObjectProperty ; rdfs:range :Day . :a :p "1950"^^xsd:gYear .', "date"),
        (':a :p "red" .', "text"),
    ],
)
def test_the_kind_of_value_follows_the_seed_and_then_the_range(turtle, kind):
    assert build(turtle).properties["<x:p>"].kind == kind


def test_annotations_and_axioms_are_not_seed():
    knowledge = build(WORLD + ':o a owl:Ontology ; :author "Z" . :note a owl:AnnotationProperty . :ada :note "n" .')
    assert knowledge.facts == (("<x:ada>", "<x:bornIn>", "<x:tarn>"),)


def test_cycles_in_hierarchies_and_lists_end():
    rdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    knowledge = build(
        f":A rdfs:subClassOf :B . :B rdfs:subClassOf :A . :U owl:unionOf :l . :l <{rdf}first> :A ; <{rdf}rest> :l ."
    )
    assert knowledge.classes.closure(["<x:B>"]) == {"<x:A>", "<x:B>", "<x:U>"}


def test_labels_teach_names_and_properties():
    mentions = (LabelledMention((0, 3), "<x:Poet>", "<x:ada>"), LabelledMention((5, 8), "<x:Poet>", "<x:ada>"))
    document = Document("d", "Ada, Ada", mentions=mentions, facts=(LabelledFact((0, 3), "<x:likes>", (5, 8)),))
    knowledge = build(WORLD, [document])
    assert knowledge.taught == (TaughtName("Ada", "<x:Poet>", "<x:ada>", 2),)
    assert "<x:likes>" in knowledge.properties


def test_only_the_set_of_triples_matters():
    given = triples(WORLD)
    knowledge = Knowledge.build(given, [], "en")
    shuffled = Knowledge.build(random.Random(0).sample(given * 2, 2 * len(given)), [], "en")
    assert pickle.loads(pickle.dumps(shuffled)) == knowledge
    assert list(shuffled.properties) == list(knowledge.properties)
    assert Knowledge.build(given[1:], [], "en").digest != knowledge.digest


def test_a_broken_regular_expression_is_named():
    with pytest.raises(KbcError, match=r"'\[A-' of <x:Gene>"):
        build(':Gene kbc:mentionRegex "[A-" .')
