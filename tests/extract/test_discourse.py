"""Pairs across sentences, and the title as a subject."""

import pytest

from rdfkbc import KnowledgeBase
from rdfkbc.documents import Document
from rdfkbc.evidence.reading import Modality

ALBUMS = """
:Album a owl:Class ; rdfs:label "album" .
:released rdfs:domain :Album ; rdfs:range xsd:date .
:genre rdfs:domain :Album .
"""


def named_pairs(reading):
    return {(reading.referent_of(each.left).name, reading.referent_of(each.right).name) for each in reading.occurrences}


def test_the_topic_is_paired_with_what_later_sentences_name(read):
    found = read("Tarn Mills is a firm in France. Work began early. Sales were poor. Ann Lee was hired in Lyon.")
    assert [each.pattern for each in found.occurrences("Ann Lee", "Tarn Mills")] == ["X ... earlier Y"]
    assert found.occurrences("Tarn Mills", "Lyon") and found.occurrences("Ann Lee", "France")


def test_such_a_pair_keeps_the_modality(read):
    [pair] = read("Tarn Mills is a firm. Ann Lee was never hired.").occurrences("Ann Lee", "Tarn Mills")
    assert pair.modality is Modality.NEGATED


def test_a_sentence_without_a_named_subject_goes_on_about_the_last(read):
    assert read("Ann Lee died on Monday. Survivors include a son, Ben Lee.").occurrences("Ann Lee", "Ben Lee")


def test_the_pairs_grow_in_proportion_to_the_text(read):
    def count(sentences):
        lines = (f"Staff at Acme{number} met the Beta{number} boss and Ann Lee{number}." for number in range(sentences))
        return len(read(f"Tarn Mills is a firm in France. {' '.join(lines)}").reading.occurrences)

    assert count(120) < 4.4 * count(30)


@pytest.mark.parametrize(
    ("title", "text", "pair"),
    [
        ("Ada Quill (engineer)", "She works for Acme.", ("Ada Quill", "Acme")),
        ("Ada Quill joins a rival", "Mrs Quill works for Acme.", ("Ada Quill", "Acme")),
        ("Tarn Mills", "This firm is based in Lyon.", ("Tarn Mills", "Lyon")),
        (
            "Tarn Mills",
            "Work at Tarn Mills began early. Sales were poor. Ann Lee was hired.",
            ("Ann Lee", "Tarn Mills"),
        ),
    ],
)
def test_the_title_names_the_subject(extractor, title, text, pair):
    assert pair in named_pairs(next(extractor().read([Document("d", text, title)])))


@pytest.mark.parametrize("title", ["Acme Hires Again", "A new job at last"])
def test_a_headline_is_no_name(extractor, title):
    reading = next(extractor().read([Document("d", "She works for Acme.", title)]))
    assert [each.name for each in reading.referents] == ["Acme"]


def test_a_description_is_a_value_but_no_subject(reader):
    found = reader(ontology=ALBUMS)(
        "Tin Lantern is a folk album, released on May 1, 2010. The official video was released on June 2, 2012."
    )
    pairs = named_pairs(found.reading)
    assert {left for left, _ in pairs} == {"Tin Lantern"}
    assert ("Tin Lantern", "folk") in pairs


def test_a_class_in_the_place_of_a_datatype_takes_values(reader):
    found = reader(ontology=":opened rdfs:range :Date . :floors rdfs:range :Number .")(
        "Tarn Hall opened in 1931 with 22 floors."
    )
    assert found.occurrences("Tarn Hall", "1931") and found.occurrences("Tarn Hall", "22")


def test_the_reasoner_lets_such_a_class_have_values(tmp_path):
    (tmp_path / "halls.ttl").write_text(
        """@prefix : <urn:kb:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :opened a <http://www.w3.org/2002/07/owl#ObjectProperty> ; rdfs:label "opened in" ; rdfs:range :Date ."""
    )
    (tmp_path / "note.txt").write_text("Tarn Hall opened in 1931.")
    kb = KnowledgeBase(tmp_path / "kb")
    kb.build(tmp_path / "note.txt", load=tmp_path / "halls.ttl", fast=True)
    assert [(fact.subject_label, fact.object_label) for fact in kb.facts()] == [("Tarn Hall", "1931")]


def test_a_superclass_of_people_and_organisations_takes_no_common_nouns(reader):
    agents = """:Person rdfs:subClassOf :Agent . :Organization rdfs:subClassOf :Agent .
    :sued rdfs:domain :Agent ; rdfs:range :Agent ."""
    assert reader(agents)("Ann Lee sued a neighbour.").words == ["Ann Lee"]
