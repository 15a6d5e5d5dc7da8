"""The evidence graph holds all that extraction found, and `reason` reads nothing else."""

import json
import shutil
from dataclasses import replace
from itertools import chain

import pytest

from rdfkbc.demo import DOCUMENTS, SEED
from rdfkbc.demo.corpus import ONTOLOGY
from rdfkbc.evidence.from_rdf import read_evidence
from rdfkbc.evidence.reading import Claim, Tag
from rdfkbc.evidence.to_rdf import evidence_triples
from rdfkbc.extract import ExtractionPipeline
from rdfkbc.pipeline.corpus import StoredCorpus
from rdfkbc.progress import silent
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.store.layout import Part
from rdfkbc.store.transaction import write as writing
from rdfkbc.tables import QUAD_COLUMNS, quote, scratch_tables
from rdfkbc.workers import WorkerPool

NAMESAKES = ':a rdfs:label "Ann Lee" . :b rdfs:label "Ann Lee" . :a :knows :b . :c rdfs:label "Tarn" .'
TEXTS = {
    'a <b> "c"': 'Lee spoke. 🎉 Ann\nLee was born in Tarn[3] on 3 May 1950. She did not found "Zoë & Co" (Z&C).',
    "empty": "",
    "plain": "It rains.",
}


@pytest.fixture
def extracted(kb, write):
    rows = "\n".join(json.dumps({"id": name, "text": text}) for name, text in TEXTS.items())
    kb.load(ONTOLOGY, SEED, write("namesakes.ttl", NAMESAKES))
    kb.extract(DOCUMENTS, write("odd.jsonl", rows))
    return kb


def test_readings_from_the_graph_are_those_that_extraction_made(extracted):
    with writing(extracted.store, silent, create=False) as transaction:
        corpus = StoredCorpus(transaction, WorkerPool(1), silent)
        made = corpus.read_by_rules(corpus.documents)
        assert corpus.readings() == made
    assert any(len(referent.meanings) > 1 for reading in made for referent in reading.referents)


def test_what_models_add_is_in_the_graph(extracted):
    with writing(extracted.store, silent, create=False) as transaction:
        corpus = StoredCorpus(transaction, WorkerPool(1), silent)
        (plain,) = corpus.read_by_rules(corpus.documents[:1])
    reading = replace(
        plain,
        mentions=(plain.mentions[0]._replace(belief=0.4), *plain.mentions[1:]),
        occurrences=(plain.occurrences[0]._replace(claimed_only=True), *plain.occurrences[1:]),
        claims=(Claim(0, "<urn:p>", "<urn:one>", 0.0123), Claim(1, "<urn:p>", "<urn:other>")),
        tags=(Tag((0, 3), None, "<urn:one>", 0.5), Tag((13, 20), "<urn:Person>", "<urn:one>", 0.9999)),
    )
    known = {meaning.term for referent in reading.referents for meaning in referent.meanings if not meaning.is_new}
    with scratch_tables() as tables:
        quads = (("<urn:g>", *triple) for triple in chain(*evidence_triples(reading)))
        tables.create_from_rows("quads", QUAD_COLUMNS, quads)
        documents = {"<urn:g>": reading.document}
        assert read_evidence(tables, "FROM quads", documents, [reading.sentences], known.__contains__) == [reading]


def test_offsets_can_be_queried(extracted):
    rows = extracted.query(
        """SELECT DISTINCT (SUBSTR(?text, ?start + 1, ?end - ?start) AS ?words) { GRAPH ?g {
             ?g kbc:text ?text . [] kbc:occurs [ kbc:right [ kbc:start ?start ; kbc:end ?end ; kbc:means ?date ] ]
             FILTER (?date = "1950-05-03"^^xsd:date) } }"""
    )
    assert [row["words"].value for row in rows] == ["3 May 1950"]


def test_reason_runs_no_extractor_on_the_documents_and_needs_no_cache(extracted, monkeypatch):
    extracted.reason()
    facts, read = list(extracted.facts()), ExtractionPipeline.read
    shutil.rmtree(extracted.store / "cache")
    ids = {row["id"].value for row in extracted.query("SELECT ?id { GRAPH ?g { ?g kbc:id ?id } }")}

    def read_only_example_phrases(self, documents, *options):
        assert ids.isdisjoint(document.id for document in documents)
        return read(self, documents, *options)

    monkeypatch.setattr(ExtractionPipeline, "read", read_only_example_phrases)
    extracted.reason()
    assert facts and list(extracted.facts()) == facts


@pytest.mark.parametrize("predicate", [KBC.occurs, KBC.means, KBC.left])
def test_without_the_triples_there_are_no_facts(extracted, predicate):
    with writing(extracted.store, silent, create=False) as transaction:
        transaction.replace(Part.DOCUMENTS, f"FROM documents WHERE p <> {quote(predicate)}")
    extracted.reason()
    assert [fact for fact in extracted.facts() if fact.evidence] == []


def test_fast_is_remembered(extracted):
    def is_fast():
        with writing(extracted.store, silent, create=False) as transaction:
            return transaction.manifest.settings.fast

    extracted.extract(fast=False)
    assert not is_fast()
    extracted.extract(fast=True)
    extracted.load()
    assert is_fast()
    extracted.reason(fast=False)
    assert not is_fast()
