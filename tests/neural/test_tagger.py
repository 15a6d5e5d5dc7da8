"""`train tagger` from labels to typed facts and events."""

import json
import shutil
from itertools import product

import pytest
import torch

from rdfkbc import KnowledgeBase
from rdfkbc.errors import KbcError
from rdfkbc.neural.tagger import learning, predictor

ONTOLOGY = """
@prefix : <http://ex/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Person owl:disjointWith :Town . :Town rdfs:label "loc" .
:ostmark a :Town ; rdfs:label "Ostmark" .
"""
PEOPLE, TOWNS = ["Ada Quill", "Bo Reed", "Cy Marsh", "Di Thorn"], ["Tarn", "Velm", "Ostby", "Rusk"]
STORY = "Cy Quill visited Welk.\n\nCy Quill died in Ostmark.\n\nDi Reed died in Tarn."


def conll():
    for person, town in product(PEOPLE, TOWNS):
        name = "{} B-PER\n{} I-PER".format(*person.split())
        for verb in ("visited B-EVENT", "died B-EVENT\nin O", "lives O\nin O"):
            yield f"{name}\n{verb}\n{town} B-LOC\n. O\n\n"


@pytest.fixture(scope="module")
def trained(tmp_path_factory, encoder_folder):
    folder = tmp_path_factory.mktemp("tagger")
    files = {"o.ttl": ONTOLOGY, "train.conll": "".join(conll()), "new.jsonl": json.dumps({"id": "new", "text": STORY})}
    for name, content in files.items():
        (folder / name).write_text(content, "utf-8")
    kb = KnowledgeBase(folder / "kb", base="http://base/")
    kb.load(folder / "o.ttl")
    kb.extract(folder / "train.conll", workers=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(learning, "_MOST_EPOCHS", 5)
        kb.train("tagger", encoder=encoder_folder)
    kb.build(folder / "new.jsonl", workers=1)
    return kb


def model_file(kb):
    return max(kb.store.glob("generation-*/tagger.safetensors"))


def typed(kb):
    return {tuple(each.subject): fact for fact in kb.facts() for each in fact.evidence if each.document == "new"}


def test_mentions_in_new_documents_become_typed_facts_with_evidence(trained):
    found = [(STORY[slice(*span)], fact.object, fact.status) for span, fact in sorted(typed(trained).items())]
    person, town, event = "http://ex/Person", "http://ex/Town", "http://base/class/EVENT"
    assert found == [
        *(("Cy Quill", person, "accepted"), ("visited", event, "accepted"), ("Welk", town, "accepted")),
        *(("Cy Quill", person, "accepted"), ("died", event, "accepted"), ("Ostmark", town, "known")),
        *(("Di Reed", person, "accepted"), ("died", event, "accepted"), ("Tarn", town, "accepted")),
    ]


def test_a_name_is_one_entity_and_each_trigger_an_event_of_its_own(trained):
    facts = typed(trained)
    assert len({fact.subject for fact in facts.values() if fact.subject_label == "Cy Quill"}) == 1
    deaths = {fact.subject: fact.evidence[0].quote for fact in facts.values() if fact.subject_label == "died"}
    assert sorted(deaths.values()) == ["Cy Quill died in Ostmark.", "Di Reed died in Tarn."]
    assert all(node.startswith("http://base/event/") for node in deaths)


def test_the_provenance_names_the_model_but_not_for_labels(trained):
    rows = trained.query(
        """SELECT DISTINCT ?id ?model { GRAPH ?g { ?evidence oa:hasSource/kbc:id ?id
           OPTIONAL { ?evidence prov:wasAttributedTo ?model } } }"""
    )
    models = [(row["id"].value == "new", row["model"] and row["model"].value.rpartition(":")[0]) for row in rows]
    assert sorted(models) == [(False, None), (True, "urn:rdfkbc:model:tagger")]


def test_a_sentence_is_tagged_alike_in_any_company(trained):
    predict, texts = predictor(model_file(trained)), [*STORY.split("\n\n"), "?", "Ada Quill " * 140]
    assert predict(texts) == [predict([text])[0] for text in texts]


def test_another_encoder_under_the_same_name_is_refused(trained, monkeypatch):
    monkeypatch.setattr(torch.nn.Module, "parameters", lambda module: iter([torch.ones(1)]))
    with pytest.raises(KbcError, match="this encoder has changed"):
        predictor(model_file(trained))


def test_a_store_without_labels_or_names_says_what_to_add(kb, write, encoder_folder):
    kb.extract(write("a.txt", STORY), workers=1)
    with pytest.raises(KbcError, match="nothing to learn from"):
        kb.train("tagger", encoder=encoder_folder)


def test_the_ontology_rejects_a_class_that_contradicts_the_seed(trained, write, tmp_path):
    kb = KnowledgeBase(shutil.copytree(trained.store, tmp_path / "copy"))
    kb.load(write("seed.ttl", ':welk a :Person ; rdfs:label "Welk" .'))
    kb.reason()
    assert "disjoint" in str(kb.explain("http://ex/welk", "rdf:type", "http://ex/Town"))
    assert not kb.query("ASK { <http://ex/welk> a <http://ex/Town> }")
