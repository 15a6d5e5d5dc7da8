"""What extraction makes of a model's mentions. A list of words stands in for the model."""

import re

import pytest

from rdfkbc.documents.document import FoundMention
from rdfkbc.extract.predictions import Predictions, Predictor
from rdfkbc.rdf.terms import digest, iri

MEDICINE = """
:Drug owl:disjointWith :Disease .
:induces rdfs:domain :Drug ; rdfs:range :Disease .
:zorbin a :Drug ; rdfs:label "zorbin" ; :induces :heartDisease, :rash .
:quellin a :Drug ; rdfs:label "quellin" ; :induces :liverFailure .
:heartDisease a :Disease ; rdfs:label "heart disease" .
:heartFailure a :Disease ; rdfs:label "heart failure", "cardiac failure" .
:heartArrest a :Disease ; rdfs:label "heart arrest", "cardiac arrest" .
:heartTumor a :Disease ; rdfs:label "heart tumor", "cardiac tumor" .
:liverFailure a :Disease ; rdfs:label "chronic liver failure" .
:liverCollapse a :Disease ; rdfs:label "sudden liver failure" .
:rash a :Disease ; rdfs:label "rash" .
:illness a :Disease ; rdfs:label "disease" .
:coldDisease a :Disease ; rdfs:label "cold" .
:coldDrug a :Drug ; rdfs:label "cold" .
"""


def model(**words_by_class):
    def predict(lines):
        return [
            Predictions(
                [
                    FoundMention(match.span(), 0.9, None if class_ == "classless" else f"<urn:kb:{class_}>")
                    for class_, words in words_by_class.items()
                    for match in re.finditer(rf"\b(?:{words})\b", line)
                ]
            )
            for line in lines
        ]

    return [Predictor(iri(f"urn:model:{digest(repr(words_by_class))}"), lambda: predict)]


@pytest.fixture(scope="module")
def read_medicine(reader):
    diseases = "cardiac disease|liver failure|glimmering|rash|cold"
    return reader(ontology=MEDICINE, predictors=model(Drug="[Zz]orbin|[Qq]uellin|Vexol", Disease=diseases))


def beliefs(found):
    return {words: mention.belief for words, mention in zip(found.words, found.reading.mentions, strict=True)}


def test_a_paraphrase_links_to_the_nearest_name_beside_a_new_entity(read_medicine):
    found = read_medicine("Zorbin caused cardiac disease.")
    meanings = found.referent("cardiac disease").meanings
    assert meanings[0].term == "<urn:kb:heartDisease>"
    assert any(meaning.is_new for meaning in meanings)
    assert sum(meaning.prior for meaning in meanings) == pytest.approx(1, abs=0.001)
    assert beliefs(found)["cardiac disease"] < beliefs(found)["Zorbin"] == 1


def test_the_seed_favours_what_it_ties_to_the_document(read_medicine):
    def prior(drug):
        meanings = read_medicine(f"{drug} caused liver failure.").referent("liver failure").meanings
        return next(each.prior for each in meanings if each.term == "<urn:kb:liverFailure>")

    assert prior("Quellin") > prior("Zorbin")


def test_unknown_things_of_the_right_classes_pair_like_known_ones(read_medicine):
    found = read_medicine("They took Vexol. Soon there was glimmering.")
    assert [(each.term, each.is_new) for each in found.referent("glimmering").meanings] == [
        ("<urn:new/glimmering>", True)
    ]
    assert [each.pattern for each in found.occurrences("Vexol", "glimmering")] == ["X ... later Y"]
    assert not found.occurrences("glimmering", "Vexol")


def test_the_class_chooses_among_namesakes(read_medicine):
    assert [each.term for each in read_medicine("Zorbin caused a cold.").referent("cold").meanings] == [
        "<urn:kb:coldDisease>"
    ]


def test_known_names_that_the_model_overrules_are_doubted(read_medicine):
    believed = beliefs(read_medicine("Zorbin caused cardiac disease, a rash and a heart tumor."))
    assert max(believed["disease"], believed["heart tumor"]) < 0.5
    assert believed["rash"] == 1


def test_an_abbreviation_shares_the_guess(read_medicine):
    found = read_medicine("Zorbin caused cardiac disease (CD). Then the CD got worse.")
    assert found.meaning("CD") == "<urn:kb:heartDisease>"


@pytest.mark.parametrize(("class_", "known"), [("Person", "John Smith"), ("Ship", "Golden Smith")])
def test_a_proper_name_is_never_taken_for_a_near_one(reader, class_, known):
    facts = " ".join(f":smith :knows :other{number} ." for number in range(500))
    stranger = f"{known}son"
    read = reader(f':smith a :{class_} ; rdfs:label "{known}" . {facts}', predictors=model(**{class_: stranger}))
    assert [each.is_new for each in read(f"We saw {stranger} in Leeds.").referent(stranger).meanings] == [True]


def test_pronouns_and_descriptions_are_still_resolved(reader):
    read = reader(predictors=model(classless="She|The company|Ann Lee"))
    found = read("Ann Lee founded Zenith Motors Inc. in 1990. She left. The company is based in Leeds.")
    assert (found.referent("She").name, found.referent("The company").name) == ("Ann Lee", "Zenith Motors Inc.")
