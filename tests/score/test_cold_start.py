"""Reading with nothing but an ontology. The expected facts are what a reader takes from each sentence."""

import json

import huggingface_hub
import numpy as np
import pytest

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.pretrained.encoder import Encoder
from rdfkbc.progress import silent

STATED = {
    "Ada Quill was born in Chicago.": "Ada Quill / place of birth / Chicago",
    "Brian Stone (born 4 May 1970) sings.": "Brian Stone / date of birth / 1970-05-04",
    "Carol Frost is a French painter.": "Carol Frost / nationality / France",
    "David Lane graduated from Harvard University.": "David Lane / studied at / Harvard University",
    "Emma Hart co-founded Zenith Bank.": "Zenith Bank / founded by / Emma Hart",
    "Nova Motors, a carmaker based in Detroit, grew.": "Nova Motors / based in / Detroit",
    "Orion Corporation was acquired by Vega Corporation.": "Orion Corporation / owned by / Vega Corporation",
    "Grace Moore is the sister of Henry Lewis.": "Grace Moore / sibling / Henry Lewis",
    "Ivan Reed is the vice president of Atlas Corporation.": "Ivan Reed / works for / Atlas Corporation",
    "Jane Cole is a lecturer at Yale University.": "Jane Cole / works for / Yale University",
    "Julia Marsh served as chairwoman of Beta Corporation.": "Julia Marsh / leads / Beta Corporation",
}
SILENT = [
    "Kevin Shaw visited Boston.",
    "Laura King never worked for Delta Corporation.",
    "Mark Webb met Nina Cole.",
    "Olivia Grant (2001-2004) and Paul Young (2004-2009) held the title.",
    "Her father was Clerk to the Council.",
    "He met the Israeli company Solel Boneh.",
    "The New Dawn Movement is an Indian party.",
]
FATHER = "Simon Clark is the father of Tina Brooks."

ONTOLOGY = """
:Person rdfs:label "person" ; a owl:Class . :Firm rdfs:label "company" ; a owl:Class ; owl:disjointWith :Person .
:founder rdfs:label "founded by" ; rdfs:domain :Firm ; rdfs:range :Person .
:worksFor rdfs:domain :Person ; rdfs:range :Firm .
:father rdfs:label "father" ; rdfs:domain :Person ; rdfs:range :Person .
:p7 rdfs:domain :Person ; rdfs:range :Firm ; kbc:examplePhrase "sued", "Y, X" .
"""
TEXTS = [
    "Emma Hart established Zenith Corporation.",
    "David Lane works for Nova Corporation.",
    "Henry Lewis is the father of Grace Moore.",
    "Atlas Corporation was sued by Ivan Reed.",
]


def corpus(texts):
    return "\n".join(json.dumps({"id": text, "text": text}) for text in texts)


def accepted(kb):
    return {str(fact) for fact in kb.facts(status="accepted")}


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    (folder / "texts.jsonl").write_text(corpus([*STATED, *SILENT, FATHER]))
    kb = KnowledgeBase(folder / "kb")
    kb.build(folder / "texts.jsonl", load="starter")
    return kb


def test_the_starter_ontology_finds_what_is_stated_and_nothing_else(starter):
    assert {fact for fact in accepted(starter) if "Simon Clark" not in fact} == set(STATED.values())


def test_one_sentence_is_one_witness_for_a_property_and_its_inverse(starter):
    [fact] = (fact for fact in starter.facts(status="accepted") if "Simon Clark" in str(fact))
    assert str(fact) in ("Simon Clark / child / Tina Brooks", "Tina Brooks / parent / Simon Clark")
    assert fact.confidence < 0.96


def test_every_starter_phrase_is_usable_and_the_confidences_carry_a_warning(starter):
    notes = " ".join(starter.status().notes)
    assert "not calibrated" in notes and "taught nothing" not in notes


def test_labels_iris_and_bare_phrases_give_the_property_and_its_direction(kb, write):
    report = kb.build(write("texts.jsonl", corpus(TEXTS)), load=write("ontology.ttl", ONTOLOGY))
    assert accepted(kb) == {
        "Zenith Corporation / founded by / Emma Hart",
        "David Lane / worksFor / Nova Corporation",
        "Grace Moore / father / Henry Lewis",
        "Ivan Reed / p7 / Atlas Corporation",
    }
    assert any('"Y, X" taught nothing' in note for note in report.notes)


def test_labels_alone_tell_the_properties_of_things_apart(kb, write):
    ontology = """
    :Film rdfs:label "film" . :Human rdfs:label "human" . :Country rdfs:label "country" .
    :p1 rdfs:label "director" ; rdfs:domain :Film ; rdfs:range :Human .
    :p2 rdfs:label "screenwriter" ; rdfs:domain :Film ; rdfs:range :Human .
    :p3 rdfs:label "cast member" ; rdfs:domain :Film ; rdfs:range :Human .
    :p4 rdfs:label "publication date" ; rdfs:domain :Film ; a owl:DatatypeProperty .
    :p6 rdfs:label "prize" ; rdfs:domain :Film ; rdfs:range :Award ; kbc:examplePhrase "X won Y" .
    :p5 rdfs:label "country of origin" ; rdfs:domain :Film ; rdfs:range :Country .
    """
    texts = [
        "The Silent Harbour is a 1951 French film directed by Emma Hart. The film stars David Lane and Grace Moore.",
        "Winter Roses is a film directed by Henry Lewis. Later, Nova Corporation was directed by Ivan Reed.",
        "The film Night Train won the Golden Palm.",
    ]
    kb.build(write("texts.jsonl", corpus(texts)), load=write("ontology.ttl", ontology))
    assert accepted(kb) == {
        "The Silent Harbour / director / Emma Hart",
        "The Silent Harbour / cast member / David Lane",
        "The Silent Harbour / cast member / Grace Moore",
        "The Silent Harbour / publication date / 1951",
        "The Silent Harbour / country of origin / France",
        "Winter Roses / director / Henry Lewis",
        "Night Train / prize / Golden Palm",
    }
    assert max(fact.confidence for fact in kb.facts(status="accepted", property="director")) < 0.85


def test_the_more_properties_there_are_the_less_a_label_alone_counts(tmp_path, write):
    def confidences(size):
        others = "".join(f":other{number} rdfs:range xsd:date ." for number in range(size))
        kb = KnowledgeBase(tmp_path / str(size))
        kb.build(write("texts.jsonl", corpus(TEXTS)), load=write("ontology.ttl", ONTOLOGY + others))
        return {str(fact): fact.confidence for fact in kb.facts(status="accepted")}

    small, large, huge = confidences(90), confidences(150), confidences(1000)
    assert list(huge) == ["Ivan Reed / p7 / Atlas Corporation"]
    assert large["Ivan Reed / p7 / Atlas Corporation"] == pytest.approx(
        small["Ivan Reed / p7 / Atlas Corporation"], abs=0.01
    )
    assert 0 < large["Grace Moore / father / Henry Lewis"] < small["Grace Moore / father / Henry Lewis"]


def test_a_text_in_which_nothing_suits_any_property_gives_no_facts(kb, write):
    report = kb.build(write("a.txt", "Boston is near Chicago."), load=write("ontology.ttl", ONTOLOGY))
    assert report.counts["occurrences"] > 0
    assert accepted(kb) == set()


def test_without_the_encoder_spelling_still_counts_and_a_note_says_so(kb, write, monkeypatch):
    def offline(*arguments, **options):
        raise OSError("no network")

    monkeypatch.delenv("RDFKBC_ENCODER", raising=False)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *arguments, **options: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    report = kb.build(write("texts.jsonl", corpus(TEXTS)), load=write("ontology.ttl", ONTOLOGY))
    assert {"Ivan Reed / p7 / Atlas Corporation", "Grace Moore / father / Henry Lewis"} <= accepted(kb)
    assert "Zenith Corporation / founded by / Emma Hart" not in accepted(kb)
    assert any("could not be fetched" in note for note in report.notes)


def test_a_folder_that_holds_no_encoder_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("RDFKBC_ENCODER", str(tmp_path))
    with pytest.raises(KbcError, match=r"does not hold tokenizer\.json"):
        Encoder(None, silent)


def test_vectors_depend_on_neither_the_batch_nor_the_cache(tmp_path):
    texts = ["born in", "native of", "sued", "a very much longer phrase " * 40]
    together = Encoder(tmp_path, silent)(texts)
    alone = Encoder(None, silent)
    assert np.array_equal(together, [alone([text])[0] for text in texts])
    assert np.array_equal(together[::-1], Encoder(tmp_path, silent)(texts[::-1]))
    (tmp_path / "vectors.sqlite").write_text("damaged")
    assert np.array_equal(together[:1], Encoder(tmp_path, silent)(texts[:1]))
    assert together[0] @ together[1] > together[0] @ together[2]


def test_a_property_with_facts_keeps_its_example_phrases(kb, write):
    seed = """:ann :founded :acme . :founded rdfs:label "founded" ; kbc:examplePhrase "X established Y" ."""
    kb.build(write("a.txt", TEXTS[0]), load=write("seed.ttl", seed))
    assert accepted(kb) == {"Emma Hart / founded / Zenith Corporation"}
