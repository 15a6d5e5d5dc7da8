"""A store that rdfkbc 0.1.0 made opens whole. `format_1/make.py` says what it holds."""

import io
import json
import tarfile
from pathlib import Path

import pytest
import rdflib

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.server.browser.passages import marked_document
from rdfkbc.store import snapshot
from rdfkbc.store.layout import document_graph

FIXTURE = Path(__file__).with_name("format_1")
RELEASED = json.loads((FIXTURE / "facts.json").read_text("utf-8"))
STATUSES = ("accepted", "known", "rejected")


@pytest.fixture
def old(tmp_path):
    with tarfile.open(FIXTURE / "store.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return KnowledgeBase(tmp_path / "store")


def facts(kb):
    return json.loads(json.dumps([fact.as_json() for fact in kb.facts(status=STATUSES)]))


def outline(facts):
    """All but the confidences, which are the scorer's."""
    return [
        (
            *(fact.get(field) for field in ("subject", "subject_label", "predicate", "object", "status", "decision")),
            sorted((each["document"], each["subject"], each["object"], each["quote"]) for each in fact["evidence"]),
        )
        for fact in facts
        if fact["status"] != "rejected" or "decision" in fact
    ]


def test_it_is_read_without_being_changed(old):
    before = {path: path.read_bytes() for path in old.store.rglob("*") if path.is_file()}
    report = old.status()
    assert (report.counts["documents"], list(report.models), report.out_of_date) == (31, ["reader"], False)
    assert outline(facts(old)) == outline(RELEASED)
    assert [fact["confidence"] for fact in facts(old)] == [fact["confidence"] for fact in RELEASED]
    assert old.query("ASK { <https://example.org/kb/ida_kept> <http://ex/bornIn> <http://ex/tarn> }")
    assert "Ida Kept was born in Tarn." in str(old.explain("Ida Kept", "born in", "Tarn"))
    assert sorted(decision.kind for decision in old.review.decisions()) == ["accept", "merge", "reject", "split"]
    assert old.export(io.BytesIO()) == len(RELEASED) - 1
    with snapshot.read(old.store) as current:
        pieces = marked_document(current, document_graph("kept"), "Ida Kept was born in Tarn.", old.facts(), (0, 0))
    assert [piece.text for piece in pieces if piece.mark] == ["Ida Kept", "Tarn"]
    assert {path: path.read_bytes() for path in old.store.rglob("*") if path.is_file()} == before


def test_reasoning_again_keeps_its_facts_iris_decisions_and_model(old):
    model = old.status().models["reader"].iri
    assert old.reason().models["reader"].iri == model
    assert outline(facts(old)) == outline(RELEASED)
    assert old.query(f"ASK {{ GRAPH ?g {{ [] kbc:forProperty [] ; prov:wasAttributedTo <{model}> }} }}")
    for decision in old.review.decisions():
        assert all(old.query(f"ASK {{ GRAPH ?g {{ [] kbc:occurs {each} }} }}") for each in decision.occurrences)


def test_a_step_that_reads_no_text_may_come_first(old):
    old.remove("kept")
    old.reason()
    assert outline(facts(old)) == outline(fact for fact in RELEASED if fact["subject_label"] != "Ida Kept")


def test_its_evidence_gives_the_same_facts_in_a_store_without_the_model(old, kb, tmp_path):
    old.export(file := tmp_path / "evidence.ttl", evidence=True)
    loaded = old.query(
        "CONSTRUCT { ?s ?p ?o } { GRAPH ?g { ?s ?p ?o } FILTER STRSTARTS(STR(?g), 'urn:rdfkbc:source') }"
    )
    kb.load(file, rdflib.Graph().parse(data="".join(f"{triple} .\n" for triple in loaded)))
    (old.store / "decisions.nt").unlink()
    old.reason()
    assert kb.reason().models == {}
    assert facts(kb) == facts(old)
    assert old.status().models["reader"].iri in json.dumps(facts(kb))


def test_a_later_format_is_refused(old):
    (manifest,) = old.store.glob("*/manifest.json")
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 99'))
    with pytest.raises(KbcError, match=r"has format 99.*Upgrade rdfkbc"):
        old.status()
