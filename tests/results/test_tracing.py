"""How far a fact got that was never proposed."""

import shutil

import pytest

from rdfkbc import KnowledgeBase

ONTOLOGY = """@prefix : <http://ex/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:Person rdfs:label "person" . :Company rdfs:label "company" ; owl:disjointWith :Person, :Place .
:Place rdfs:label "place" ; owl:disjointWith :Person .
:worksFor rdfs:label "works for" ; rdfs:domain :Person ; rdfs:range :Company .
:birthPlace rdfs:label "place of birth" ; rdfs:domain :Person ; rdfs:range :Place .
:birthDate rdfs:label "date of birth" ; rdfs:domain :Person ; rdfs:range xsd:date .
:ada a :Person ; rdfs:label "Ada Quill" . :acme a :Company ; rdfs:label "Acme" . :tarn a :Place ; rdfs:label "Tarn" ."""

SUED, VISITED = "Ada Quill sued Acme on 4 May 1990.", "Bram Oakes sued Zoë\nMüller in the marshes."
TEXTS = {
    "suit": SUED,
    "new": VISITED,
    "job": "Cleo Marsh works for Zenith Corp.",
    "apart": "It rained in Tarn all through the summer months.\n\nEgon Platt laughed.",
    "trip": "Dora Finch photographed Microsoft.",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tracing")
    (folder / "ontology.ttl").write_text(ONTOLOGY)
    kb = KnowledgeBase(folder / "kb")
    kb.build([{"id": name, "text": text} for name, text in TEXTS.items()], load=folder / "ontology.ttl", fast=True)
    return kb


@pytest.mark.parametrize(
    ("fact", "stage", "cause", "document"),
    [
        (("Ada Quill", "shoe size", "9"), "no property", "“shoe size”", None),
        (("Nobody Else", "works for", "Acme"), "no mention", "no document names “Nobody Else”", None),
        (("Ada Quill", "date of birth", "1990-05-05"), "no mention", "no document names “1990-05-05”", None),
        (("Ada Quill", "works for", "%'\\"), "no mention", "no document names", None),
        (("Bram Oakes", "place of birth", "marshes"), "no mention", "not taken for a name", "new"),
        (("Ada Quill", "place of birth", "Tarn"), "no pair", "“Ada Quill” is in suit, and “Tarn” is in apart", None),
        (("Egon Platt", "place of birth", ":tarn"), "no pair", "nothing that joins them", "apart"),
        ((":ada", ":birthPlace", ":acme"), "wrong type", "has the class company", "suit"),
        (("Ada Quill", "works for", "1990"), "wrong type", "is a date", "suit"),
        (("Ada Quill", "date of birth", "Acme"), "wrong type", "must be a date", "suit"),
        (("bram oakes", "place of birth", "Zoe Muller"), "wrong type", "taken for the name of some person", "new"),
        (("Ada Quill", "date of birth", "1990-05"), "low score", "too low for “date of birth”", "suit"),
        (("Dora Finch", "works for", "Microsoft"), "low score", "too low for “works for”", "trip"),
    ],
)
def test_the_stage_is_told_with_its_cause_and_its_sentence(built, fact, stage, cause, document):
    explanation = built.explain(*fact)
    assert not explanation.facts and "never proposed" in str(explanation)
    assert (explanation.trace.stage, explanation.trace.document) == (stage, document)
    assert cause in explanation.trace.cause and stage in str(explanation).lower()
    assert not document or all(" ".join(each.split()) in str(explanation) for each in TEXTS[document].split("\n\n"))


def test_a_fact_under_another_spelling_is_not_said_to_be_missing(built):
    explanation = built.explain("Ms Cleo Marsh", "works for", "Zenith")
    assert [fact.status for fact in explanation.facts] == ["accepted"] and not explanation.trace


def test_a_property_that_the_run_leaves_out_is_named(built, tmp_path):
    kb = KnowledgeBase(shutil.copytree(built.store, tmp_path / "copy"))
    kb.reason(property="date of birth")
    assert "--all-properties" in kb.explain("Cleo Marsh", "works for", "Zenith").trace.cause


def test_the_name_of_a_new_entity_is_not_called_seed(built):
    assert "Cleo Marsh / label / Cleo Marsh: certain" in str(built.explain("Cleo Marsh", "works for", "Acme"))
