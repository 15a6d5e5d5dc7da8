"""What the judge makes of nearly right statements, and what extraction makes of loosely declared values."""

import random

import pytest

from rdfkbc.link.names import fullest_name

CLASSES = ':Person a owl:Class ; rdfs:label "person" . :Place a owl:Class ; rdfs:label "place" .\n'
XSD_INTEGER = "http://www.w3.org/2001/XMLSchema#integer"


def build(kb, write, texts, turtle, **options):
    kb.build([{"id": text, "text": text} for text in texts], load=write("ontology.ttl", CLASSES + turtle), **options)
    return {str(fact): fact for fact in kb.facts(status="accepted")}


def test_a_state_is_no_nationality(kb):
    texts = ["Senator Bob Hale of Pennsylvania announced his support.", "Ada Quill, a citizen of Andorra, agreed."]
    kb.build([{"id": text, "text": text} for text in texts], load="starter", fast=False)
    assert [str(each) for each in kb.facts(status="accepted") if each.predicate_label == "nationality"] == [
        "Ada Quill / nationality / Andorra"
    ]


def test_of_two_properties_for_one_pair_the_closer_wins(kb, write):
    turtle = ":party a rdf:Property ; rdfs:domain :Person . :affiliation a rdf:Property ; rdfs:domain :Person ."
    facts = build(kb, write, ["Ada Quill's party is the Green Alliance."], turtle, fast=False)
    assert max(facts, key=lambda each: facts[each].confidence) == "Ada Quill / party / Green Alliance"


def test_a_property_does_not_lose_to_its_superproperty(kb, write):
    turtle = """:relative a rdf:Property ; rdfs:domain :Person ; rdfs:range :Person .
    :mother rdfs:subPropertyOf :relative ."""
    texts = ["Tom Ash's closest relative is his mother, Mary Ash."]
    assert "Tom Ash / mother / Mary Ash" in build(kb, write, texts, turtle, fast=False)


@pytest.mark.parametrize("fast", [True, False])
def test_four_digits_can_be_a_number(kb, write, fast):
    turtle = """:Company a owl:Class ; rdfs:label "company" .
    :staff rdfs:label "number of employees" ; rdfs:domain :Company ; rdfs:range xsd:integer ;
        kbc:examplePhrase "X has Y employees" .
    :founded rdfs:label "founding year" ; rdfs:domain :Company ; rdfs:range xsd:integer ;
        kbc:examplePhrase "X was founded in Y" ."""
    texts = ["Delta Corporation has 1850 employees.", "Vega Corporation was founded in 1921 and sold on 3 May 1950."]
    assert {name: each.datatype for name, each in build(kb, write, texts, turtle, fast=fast).items()} == {
        "Delta Corporation / number of employees / 1850": XSD_INTEGER,
        "Vega Corporation / founding year / 1921": XSD_INTEGER,
    }


def test_a_name_keeps_its_accents_whatever_the_order(kb):
    spellings = ["Jens Hartel", "Jens Härtel"]
    assert {fullest_name(*random.Random(seed).sample(spellings, 2)) for seed in range(4)} == {"Jens Härtel"}
    kb.build([{"id": each, "text": f"{each} was born in Lisbon."} for each in spellings], load="starter")
    assert [each.subject_label for each in kb.facts(status="accepted")] == ["Jens Härtel"]


def test_a_name_is_found_without_a_capitalised_qualifier(kb, write):
    seed = write("seed.ttl", ':labour rdfs:label "Harbour Party (Ireland)" .')
    kb.build([{"id": "d", "text": "Ada Quill is a member of the Harbour Party."}], load=["starter", seed])
    assert [each.object_label for each in kb.facts(status="accepted")] == ["Harbour Party (Ireland)"]
