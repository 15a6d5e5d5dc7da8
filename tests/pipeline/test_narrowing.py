"""`--property`: only some properties are extracted, and all axioms still hold."""

import pytest
from typer.testing import CliRunner

from rdfkbc import KbcError
from rdfkbc.cli.main import app

ONTOLOGY = """
:Person a owl:Class ; rdfs:label "person" . :Company a owl:Class ; rdfs:label "company" ; owl:disjointWith :Person .
:worksFor rdfs:label "works for" ; rdfs:domain :Person ; rdfs:range :Company ; rdfs:subPropertyOf :tiedTo .
:birthDate rdfs:label "date of birth" ; rdfs:domain :Person ; rdfs:range xsd:date .
:height rdfs:label "height" ; rdfs:domain :Person ; rdfs:range xsd:integer .
:ada rdfs:label "Ada Quill" . :bram rdfs:label "Bram Oakes" ; :height 180 . :acme rdfs:label "Acme" .
"""
TEXT = """Ada Quill works for Acme. Ada Quill was born on 4 May 1970.

| name | date of birth |
|---|---|
| Bram Oakes | 2 June 1961 |
"""


@pytest.fixture
def built(kb, write):
    claims = "subject,predicate,object,quote\nAda Quill,date of birth,1970-05-04,was born on 4 May\n"
    kb.load(write("ontology.ttl", ONTOLOGY), write("claims.csv", claims))
    kb.build(write("text.md", TEXT), fast=True)
    return kb


def proposed(kb):
    return {str(fact): fact.confidence for fact in kb.facts(status=["accepted", "rejected"])}


@pytest.mark.parametrize("name", ["Works For", ":worksFor", "http://ex/worksFor"])
def test_only_the_named_property_is_extracted_until_all_are_asked_for(built, name):
    everything = proposed(built)
    assert {"Ada Quill / date of birth / 1970-05-04", "Bram Oakes / date of birth / 1961-06-02"} < set(everything)
    built.reason(property=name)
    assert built.reason().settings.properties == (name,)
    assert {fact.split(" / ")[1] for fact in proposed(built)} == {"works for"}
    assert built.query("ASK { :ada :tiedTo :acme . :acme a :Company . :bram :height 180 ; a :Person }")
    built.reason(property=[])
    assert proposed(built) == everything


def test_a_wrong_name_changes_nothing(built):
    with pytest.raises(KbcError, match="No loaded property is called 'works at'"):
        built.reason(property=["height", "works at"])
    assert built.status().settings.properties == () and not built.status().out_of_date


def test_the_commands_say_that_the_run_is_narrowed(built, write):
    def run(*arguments):
        return CliRunner().invoke(app, [*arguments, "--store", str(built.store)])

    note = "until --all-properties is given: height, works for."
    assert note in run("extract", str(write("text.md", TEXT)), "--property", "works for", "--property", "height").stderr
    assert note in run("status").stdout
    assert run("reason", "--property", "height", "--all-properties").exit_code == 2
    assert "--all-properties" not in run("reason", "--all-properties").stderr
