"""A predicted fact is marked wherever it appears, and a poor guess harms nothing."""

import csv
import io
import json

import pytest

from rdfkbc import KnowledgeBase


def guess(subject, predicate, value, chance):
    return f"""[] a kbc:Prediction ; rdf:subject :{subject} ; rdf:predicate :{predicate} ; rdf:object :{value} ;
                  kbc:confidence {chance} ; kbc:predictedBy :oracle ; kbc:restsOn "born in {value}" ."""


def exported(kb, format):
    kb.export(output := io.BytesIO(), format)
    return output.getvalue().decode("utf-8-sig")


def test_every_view_names_the_model_and_the_words(kb, reasoned, write, tmp_path):
    facts = reasoned(guess("Ada", "born", "Tarn", 0.9) + guess("Ada", "born", "Vell", 0.2))
    assert [(fact.status, fact.confidence) for fact in facts.values()] == [("accepted", 0.9), ("rejected", 0.2)]
    assert str(kb.explain(":Ada", ":born", ":Vell")).splitlines() == [
        "Ada / born / Vell: rejected, predicted, confidence 0.20, given as 0.20",
        "  Not stated anywhere, but predicted by http://ex/oracle from the words “born in Vell”.",
        "  It is too weak: its own odds are no better than even.",
    ]
    assert [item.fact.predicted.words for item in kb.review.queue().items] == ["born in Vell", "born in Tarn"]
    line = json.loads(exported(kb, "jsonl"))
    assert (line["evidence"], line["predicted"]) == (
        [],
        {"model": "http://ex/oracle", "chance": 0.9, "words": "born in Tarn"},
    )
    (row,) = csv.DictReader(io.StringIO(exported(kb, "csv")))
    assert (row["quote"], row["predicted_by"], row["rests_on"]) == ("", "http://ex/oracle", "born in Tarn")
    for dataset in (kb.dataset(), kb.dataset(min_confidence=0.5)):
        assert [len(dataset.graph(f"https://example.org/kb/graph/{name}")) for name in ("facts", "predicted")] == [0, 1]
    for format in ("trig", "nq", "jsonld", "ttl", "nt"):
        assert "oracle" in exported(kb, format) and "born in Tarn" in exported(kb, format)

    other = KnowledgeBase(tmp_path / "other")
    other.build(load=write("again.nt", exported(kb, "nt")))
    assert [fact.predicted for fact in other.facts()] == [facts["Ada born Tarn"].predicted]


def test_a_poor_guess_neither_weakens_nor_marks_another_sources_candidate(reasoned):
    candidate = "[] rdf:subject :Ada ; rdf:predicate :born ; rdf:object :Tarn ; kbc:confidence 0.8 ."
    fact = reasoned(candidate + guess("Ada", "born", "Tarn", 0.001))["Ada born Tarn"]
    assert (fact.status, fact.predicted, fact.confidence) == ("accepted", None, pytest.approx(0.8, abs=0.001))


def test_a_predicted_fact_that_is_loaded_later_is_seed(reasoned):
    fact = reasoned(":Ada :born :Tarn ." + guess("Ada", "born", "Tarn", 0.9))["Ada born Tarn"]
    assert (fact.status, fact.origin, fact.predicted) == ("known", "seed", None)
