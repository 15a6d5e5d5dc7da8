"""The reader on a generated corpus, whose true facts are known, and its life in a store."""

import json
import random
import shutil
import subprocess
import sys
from itertools import product

import pytest

from rdfkbc import KbcError, KnowledgeBase, neural
from rdfkbc.neural.reader import fitting

PEOPLE = [
    f"{a} {b}" for a, b in product(["Ada", "Omar", "Nina", "Carl", "Dora", "Hugo"], ["Ash", "Bel", "Cox", "Dun", "Fox"])
]
TOWNS = ["Rome", "Oslo", "Bern", "Riga", "Lima", "Kyiv"]
WORDINGS = {"{} was born in {}.": "bornIn", "{} lives in {}.": "livesIn", "{} visited {}.": None}
ONTOLOGY = """@prefix : <http://ex/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Person rdfs:label "person" . :Place rdfs:label "place" .
:bornIn rdfs:domain :Person ; rdfs:range :Place . :livesIn rdfs:domain :Person ; rdfs:range :Place ."""


def stories():
    """Each document, its labels and its fact. Every other town is in lower case, which no rule takes for a name."""
    chance = random.Random(0)
    for number, (person, town) in enumerate(chance.sample(list(product(PEOPLE, TOWNS)), 170)):
        wording, town = chance.choice(list(WORDINGS)), town.lower() if number % 2 else town
        text, predicate = wording.format(person, town), WORDINGS[wording]
        spans = {"subject": [0, len(person)], "object": [len(text) - 1 - len(town), len(text) - 1]}
        labels = {
            "facts": [{"predicate": f"http://ex/{predicate}", **spans}] if predicate else [],
            "complete": [{"span": [0, len(text)], "for": ["http://ex/bornIn", "http://ex/livesIn"]}],
        }
        yield (
            {"id": f"d{number}", "text": text},
            labels,
            predicate and (f"d{number}", predicate, *map(tuple, spans.values())),
        )


STORIES = list(stories())
LABELLED, STORED, NEW = STORIES[:130], STORIES[130:150], STORIES[150:]


def lines(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def found_in(kb, stories):
    ids = {document["id"] for document, _, _ in stories}
    return {
        (evidence.document, fact.predicate.removeprefix("http://ex/"), evidence.subject, evidence.object): evidence
        for fact in kb.facts()
        for evidence in fact.evidence
        if evidence.document in ids
    }


def assert_reads(kb, stories):
    found, expected = found_in(kb, stories), {fact for _, _, fact in stories if fact}
    assert len(found.keys() & expected) >= 0.9 * max(len(found), len(expected))
    assert {evidence.models for evidence in found.values()} == {(kb.status().models["reader"].iri,)}


@pytest.fixture(scope="module")
def trained(tmp_path_factory, encoder_folder):
    folder = tmp_path_factory.mktemp("reader")
    (folder / "ontology.ttl").write_text(ONTOLOGY)
    rows = [document | labels for document, labels, _ in LABELLED] + [document for document, _, _ in STORED]
    kb = KnowledgeBase(folder / "kb")
    kb.build(lines(folder / "documents.jsonl", rows), load=folder / "ontology.ttl")
    without = found_in(kb, STORED).keys()
    encoder = shutil.copytree(encoder_folder, folder / "encoder")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "_ENCODER_RATE", 3e-3)  # this encoder has everything to learn
        assert kb.train("reader", encoder=str(encoder)).out_of_date
    shutil.rmtree(encoder)
    kb.reason()
    return kb, without


@pytest.fixture
def copy(trained, tmp_path):
    return KnowledgeBase(shutil.copytree(trained[0].store, tmp_path / "copy"))


def test_it_finds_what_the_rules_miss_in_the_stored_documents(trained):
    kb, without = trained
    assert_reads(kb, STORED)
    assert len(without) < 0.8 * len(found_in(kb, STORED))
    fact = next(fact for fact in kb.facts() if fact.evidence[0].models)
    assert f"the reader {fact.evidence[0].models[0][-16:]}" in str(
        kb.explain(fact.subject, fact.predicate, fact.object)
    )
    assert kb.query("ASK { GRAPH ?g { ?evidence prov:wasAttributedTo [ a prov:SoftwareAgent ] } }")


def test_it_reads_new_documents_and_the_cache_leaves_no_trace(copy, tmp_path):
    copy.build(lines(tmp_path / "new.jsonl", [document for document, _, _ in NEW]))
    assert_reads(copy, NEW)
    facts = list(copy.facts())
    shutil.rmtree(copy.store / "cache")
    copy.reason()
    assert list(copy.facts()) == facts


def test_status_says_that_it_had_seen_a_removed_document_and_it_can_be_removed_too(trained, copy):
    assert not copy.remove("d149").memories
    assert "The reader had seen 2 documents that the store no longer holds" in copy.remove("d0", "d1").memories[0]
    assert copy.status().memories
    report = copy.remove("reader")
    assert (report.models, report.memories) == ({}, [])
    copy.reason()
    assert not list(copy.store.rglob("*.safetensors"))
    assert found_in(copy, STORED[:-1]).keys() == {key for key in trained[1] if key[0] != "d149"}


def test_neither_parsing_nor_reasoning_imports_torch(copy, tmp_path):
    script = f"""
import sys
from rdfkbc import KnowledgeBase
KnowledgeBase({str(copy.store)!r}).reason()
KnowledgeBase("other").extract({str(lines(tmp_path / "one.jsonl", [NEW[0][0]]))!r})
print("spacy" in sys.modules, "torch" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "True False\n"


def test_without_the_extra_the_commands_say_how_to_get_it(copy, tmp_path, monkeypatch):
    monkeypatch.setattr(neural, "find_spec", lambda name: None)
    for step in (lambda: copy.train("tagger"), lambda: copy.extract(lines(tmp_path / "one.jsonl", [NEW[0][0]]))):
        with pytest.raises(KbcError, match=r'pip install "\.\[neural\]"'):
            step()


def test_it_learns_from_seed_facts_alone(kb, write, encoder_folder):
    stated = [(document, fact) for document, _, fact in STORIES[:60:2] if fact]
    seed = [
        f':s{id_} rdfs:label "{text[slice(*left)]}" ; :{predicate} :{text[slice(*right)]} .'
        f' :{text[slice(*right)]} rdfs:label "{text[slice(*right)]}" .'
        for document, (id_, predicate, left, right) in stated
        for text in [document["text"]]
    ]
    kb.load(write("seed.ttl", ONTOLOGY + "\n".join(seed)))
    with pytest.raises(KbcError, match="nothing to learn from"):
        kb.train("reader", encoder=encoder_folder)
    kb.extract(lines(kb.store.with_name("documents.jsonl"), [document for document, _ in stated]))
    first, again = (kb.train("reader", encoder=encoder_folder).models["reader"] for _ in range(2))
    assert "for 2 of the properties" in first.summary
    assert first == again


def test_it_learns_facts_across_sentences_with_a_heading_as_subject(kb, write, encoder_folder, monkeypatch):
    rows, facts = [], []
    for document, labels, fact in STORIES:
        person, wording = (" ".join(part) for part in (document["text"].split()[:2], document["text"].split()[2:]))
        text, town = f"# {person}\n\nOmar visited Lima.\n\nIn 1990 {wording}", wording.split()[-1][:-1]
        spans = {"subject": (2, 2 + len(person)), "object": (len(text) - 1 - len(town), len(text) - 1)}
        labelled = {
            "facts": [each | spans for each in labels["facts"]],
            "complete": [labels["complete"][0] | {"span": [0, len(text)]}],
        }
        rows.append(document | {"text": text} | (labelled if len(rows) < len(LABELLED) else {}))
        facts.append((document, labels, fact and (*fact[:2], *spans.values())))
    kb.load(write("ontology.ttl", ONTOLOGY))
    kb.extract(lines(kb.store.with_name("documents.jsonl"), rows), fast=True)
    monkeypatch.setattr(fitting, "_ENCODER_RATE", 3e-3)
    assert "passages" in kb.train("reader", encoder=encoder_folder).models["reader"].summary
    kb.reason()
    assert_reads(kb, facts[len(LABELLED) :])
