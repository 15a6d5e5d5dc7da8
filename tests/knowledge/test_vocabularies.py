"""schema.org, OBO and SKOS, in invented miniatures."""

import pytest
from pyoxigraph import BlankNode, RdfFormat, parse

from rdfkbc.knowledge import Knowledge

PREFIXES = """
@prefix : <http://ex/> . @prefix s: <https://schema.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix obo: <http://purl.obolibrary.org/obo/> . @prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
@prefix swrl: <http://www.w3.org/2003/11/swrl#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
CLINIC = """
:treats rdfs:label "treats" ; rdfs:domain :Drug ; rdfs:range :Disease .
:Drug rdfs:label "drug" . :Disease rdfs:label "disease" .
"""


def build(turtle):
    def term(node):
        return f"<urn:rdfkbc:blank:{node.value}>" if isinstance(node, BlankNode) else str(node)

    return Knowledge.build([tuple(map(term, q.triple)) for q in parse(PREFIXES + turtle, RdfFormat.TURTLE)], (), "en")


@pytest.fixture
def facts(kb, write):
    def facts(turtle, *texts):
        documents = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
        kb.load(write("ontology.ttl", PREFIXES + turtle))
        kb.extract(documents, fast=True)
        kb.reason()
        return list(kb.facts())

    return facts


@pytest.mark.parametrize(
    ("included", "kind"),
    [
        ("s:Date, s:DateTime, s:Text", "date"),
        ("s:Number, s:QuantitativeValue", "number"),
        ("s:Text, s:Place", "entity"),
        ("s:Thing", "entity"),
        ("s:URL, s:CssSelectorType", "text"),
    ],
)
def test_what_a_range_includes_tells_its_kind(included, kind):
    knowledge = build(f"s:CssSelectorType rdfs:subClassOf s:Text . :p s:rangeIncludes {included} .")
    assert {term: each.kind for term, each in knowledge.properties.items()} == {"<http://ex/p>": kind}
    assert not knowledge.facts


def test_included_classes_are_alternatives_and_own_ones_replace_inherited_ones():
    knowledge = build(""":p s:domainIncludes :A, :B ; s:rangeIncludes s:Text . :a a :A . :c a :C .
                         :q rdfs:subPropertyOf :p ; s:rangeIncludes :C .""")
    q, types = knowledge.properties["<http://ex/q>"], knowledge.types
    assert q.domains <= types["<http://ex/a>"]
    assert not q.domains <= types["<http://ex/c>"]
    assert (q.kind, q.ranges) == ("entity", {"<http://ex/C>"})


def test_included_ranges_keep_dates_and_organisations_apart(facts):
    found = facts(
        """s:recordLabel s:domainIncludes s:MusicRelease ; s:rangeIncludes s:Organization ;
             kbc:examplePhrase "X was released on Y", "X was released by Y" .
           s:datePublished s:domainIncludes s:CreativeWork ; s:rangeIncludes s:Date ;
             kbc:examplePhrase "X was released on Y", "X was released in Y" .""",
        "Paper Moons is the third studio album by American rock band Gull Harbor, released on March 9, 2016 on Kite"
        " Records.",
    )
    assert {(fact.subject_label, fact.predicate_label, fact.object_label) for fact in found} == {
        ("Paper Moons", "datePublished", "2016-03-09"),
        ("Paper Moons", "recordLabel", "Kite Records"),
    }


@pytest.mark.parametrize(
    "terms",
    [
        ':a rdfs:subClassOf :Drug ; rdfs:label "aspirin" . :m rdfs:subClassOf :Disease ; rdfs:label "migraine" .',
        ':a a skos:Concept ; skos:prefLabel "aspirin" . :m a skos:Concept, owl:Class ; skos:prefLabel "migraine" .',
        """:a rdfs:subClassOf :Drug ; rdfs:label "acetylsalicylic acid" ; oio:hasRelatedSynonym "aspirin" .
           :m rdfs:subClassOf :Disease ; rdfs:label "hemicrania" ; oio:hasExactSynonym "migraine" .
           obo:OLD_1 rdfs:subClassOf :Disease ; rdfs:label "migraine" ; owl:deprecated true .""",
    ],
)
def test_facts_are_about_classes_and_concepts(facts, terms):
    found = facts(CLINIC + terms, "Aspirin treats migraine.")
    assert [(fact.subject, fact.object) for fact in found] == [("http://ex/a", "http://ex/m")]


def test_a_schema_s_classes_are_not_linked():
    knowledge = build(""":author rdfs:domain :Work . :isbn rdfs:domain :Book . :Work rdfs:label "work" .
                         :Book rdfs:subClassOf :Work ; rdfs:label "book" .
                         :Film rdfs:subClassOf :Work ; rdfs:label "film" .""")
    assert not knowledge.names


def test_a_near_synonym_yields_to_an_exact_name_and_a_broad_one_is_none():
    names = build("""obo:A_1 a owl:Class ; rdfs:label "cod" ; oio:hasRelatedSynonym "haddock", "codling" ;
                     oio:hasBroadSynonym "fish" . obo:A_2 a owl:Class ; rdfs:label "haddock" .""").names
    assert list(names.values()) == [("cod", "codling"), ("haddock",)]


def test_structure_and_obsolete_properties_are_not_extracted_unless_the_seed_uses_them():
    knowledge = build("""
        :new a owl:ObjectProperty . :old a owl:ObjectProperty ; owl:deprecated true .
        :older a owl:ObjectProperty ; s:supersededBy :new . :used owl:deprecated true . :a :used :b .
        [] a swrl:Imp ; swrl:body [ a swrl:AtomList ; swrl:argument1 :x ; swrl:propertyPredicate :new ] .
        :c a skos:Concept ; skos:inScheme :scheme ; skos:scopeNote "Rare." ; oio:hasDbXref "X:1" .""")
    assert list(knowledge.properties) == ["<http://ex/new>", "<http://ex/used>"]


def test_what_a_vocabulary_says_of_itself_is_no_seed():
    knowledge = build("""
        <http://ex/> a owl:Ontology ; :by :ann . :ann <http://xmlns.com/foaf/0.1/mbox> "ann@ex" .
        s:isPartOf s:rangeIncludes s:Thing ; s:isPartOf :core ; rdfs:isDefinedBy <http://ex/> .
        s:Day rdfs:subClassOf s:Enumeration ; s:isPartOf :core . s:Monday a s:Day ; s:sameAs :lundi .
        :album rdfs:isDefinedBy <http://ex/> ; :by :ann . :wing s:isPartOf :house .""")
    assert knowledge.facts == (("<http://ex/wing>", "<https://schema.org/isPartOf>", "<http://ex/house>"),)


def test_properties_that_are_not_for_direct_use_are_not_extracted():
    knowledge = build("""
        :eats rdfs:subPropertyOf :related . :related obo:IAO_0000232 "Do not use this relation directly." .
        :isEating rdfs:subPropertyOf :helper .
        :helper obo:IAO_0000232 "This property or its subproperties is not to be used directly." .""")
    assert list(knowledge.properties) == ["<http://ex/eats>"]


def test_an_enumeration_s_member_is_linked_in_a_cell_but_not_in_prose(facts):
    found = facts(
        """s:Kind rdfs:subClassOf s:Enumeration . s:StudioAlbum a s:Kind ; rdfs:label "StudioAlbum" .
           s:Album rdfs:label "Album" .
           s:kind s:domainIncludes s:Album ; s:rangeIncludes s:Kind ; kbc:examplePhrase "X was released on Y" .
           s:released s:domainIncludes s:Album ; s:rangeIncludes s:Date ; kbc:examplePhrase "X was released in Y" .""",
        "Paper Moons is a studio album by Ann Lee, released in 2016. Paper Moons was released on Kite Records.",
        "| Album | Kind |\n|---|---|\n| Salt Road | Studio album |\n| Low Tide | StudioAlbum |",
    )
    assert sorted(map(str, found)) == [
        "Low Tide / kind / StudioAlbum",
        "Paper Moons / released / 2016",
        "Salt Road / kind / StudioAlbum",
    ]


@pytest.mark.parametrize(
    ("range_", "expected"),
    [
        ("s:rangeIncludes s:Text", '"Turner Prize"'),
        ("rdfs:range xsd:string", '"Turner Prize"'),
        ("rdfs:range rdf:langString", '"Turner Prize"@en'),
        ("a owl:DatatypeProperty", '"Turner Prize"'),
        ("s:rangeIncludes s:URL", None),
    ],
)
def test_a_property_with_strings_as_values_takes_the_words_of_a_name(facts, range_, expected):
    texts = [f"{name} won the Turner Prize." for name in ("Mary Holden", "Omar Reed", "Nina Fox")]
    found = facts(f':award {range_} ; kbc:examplePhrase "X won Y" .', *texts)
    assert [fact.triple[2] for fact in found] == ([expected] * 3 if expected else [])


def test_a_side_does_not_have_the_unions_of_other_properties():
    knowledge = build(":p s:domainIncludes :A . :q s:domainIncludes :A, :B .")
    sides = [knowledge.classes.named(each.domains) for each in knowledge.properties.values()]
    assert sides == [["<http://ex/A>"], ["<http://ex/A>", "<http://ex/B>"]]


def test_what_a_property_is_merely_mapped_to_is_left_to_the_reasoner():
    knowledge = build(':p owl:equivalentProperty s:q, s:r ; rdfs:subPropertyOf s:t, :u . s:r rdfs:label "r" .')
    assert list(knowledge.properties) == ["<http://ex/p>", "<http://ex/u>", "<https://schema.org/r>"]


def test_a_person_is_an_agent_though_only_organisations_are_declared_to_be(facts):
    found = facts(
        """:Organization rdfs:subClassOf :Agent .
           :memberOf rdfs:label "member of" ; rdfs:domain :Agent ; rdfs:range :Organization .""",
        "Mary Holden is a member of the Orion Party.",
    )
    assert [(fact.subject_label, fact.object_label) for fact in found] == [("Mary Holden", "Orion Party")]
    assert found[0].confidence > 0.6
