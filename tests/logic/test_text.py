"""The bundled rules on extracted text."""

import json

import pytest

from rdfkbc import KnowledgeBase
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.score import candidates
from rdfkbc.score.statements import Statements

PEOPLE = ["Ada Quill", "Omar Reed", "Nina Fox", "Carl Webb", "Dora Lind", "Ivan Holt"]
ONTOLOGY = (
    ':bornIn rdfs:label "bornIn" ; rdfs:domain :Person ; rdfs:range :Place ; kbc:examplePhrase "X was born in Y" .'
)


@pytest.fixture
def build(tmp_path, write):
    def build(texts, turtle=""):
        rows = (json.dumps({"id": f"d{number}", "text": text}) for number, text in enumerate(texts))
        kb = KnowledgeBase(tmp_path / f"kb{len(turtle)}")
        kb.build(write("texts.jsonl", "\n".join(rows)), load=write("input.ttl", ONTOLOGY + turtle), workers=1)
        return kb, {fact.subject_label: fact for fact in kb.facts(status=["accepted", "rejected"])}

    return build


@pytest.fixture
def scores(monkeypatch):
    """In place of the scorer's: by the name of the subject, the probability of its first pair."""
    scores, add_statements = {}, candidates.CandidateEmitter.add_statements

    def with_scores(emitter, _statements, _threshold, **others):
        corpus = emitter._corpus
        names = [corpus.referents.items[subject].name for subject in corpus.occurrences.subject]
        statements = Statements.of((names.index(name), 0, score) for name, score in scores.items())
        add_statements(emitter, statements, 0.3, **others)

    monkeypatch.setattr(candidates.CandidateEmitter, "add_statements", with_scores)
    return scores


def test_a_constraint_overturns_a_pattern_and_with_it_a_doubtful_occurrence(build, scores):
    texts = [f"{name} grew up in Lisbon." for name in PEOPLE]
    scores.update(dict.fromkeys(PEOPLE[:4], 0.85) | {"Dora Lind": 0.38, "Ivan Holt": 0.9})
    seed = "".join(f':p{number} rdfs:label "{name}" ; :bornIn :oslo .' for number, name in enumerate(PEOPLE[:4]))
    query = (
        "SELECT ?status { GRAPH ?g { [] rdf:predicate kbc:isPatternFor ; rdf:object :bornIn ; kbc:status ?status } }"
    )

    kb, facts = build(texts, seed)
    assert [str(row["status"]) for row in kb.query(query)] == [KBC.Accepted]
    assert kb.query("ASK { ?pattern kbc:isPatternFor :bornIn }")
    assert facts["Dora Lind"].status == "accepted"
    assert facts["Dora Lind"].confidence == pytest.approx(0.38, abs=0.02), "the pattern is not counted twice"
    pattern = facts["Dora Lind"].evidence[0].pattern
    assert "Derived by the rule kbc:deducePattern" in str(kb.explain(pattern, "kbc:isPatternFor", "bornIn"))

    kb, facts = build(texts, seed + ":bornIn a owl:FunctionalProperty .")
    assert [str(row["status"]) for row in kb.query(query)] == [KBC.Rejected]
    assert [name for name, fact in facts.items() if fact.status == "accepted"] == ["Ivan Holt"]
    explanation = str(kb.explain("Dora Lind", "bornIn", "Lisbon"))
    assert "not above the decision threshold, 0.30" in explanation
    assert "isPatternFor / bornIn: rejected" in explanation
    assert "It would entail: Ada Quill / bornIn / Lisbon" in explanation


def test_denials_lose_by_a_rule_with_their_quotes_and_leave_the_pattern_alone(build, scores):
    texts = [f"{name} was {'not ' * (number > 1)}born in Lisbon." for number, name in enumerate(PEOPLE)]
    scores.update(dict.fromkeys(PEOPLE, 0.9))

    kb, facts = build(texts)

    assert {name for name, fact in facts.items() if fact.status == "accepted"} == set(PEOPLE[:2])
    assert facts["Ada Quill"].confidence == pytest.approx(0.9, abs=0.01)
    assert kb.query("ASK { ?pattern kbc:isPatternFor :bornIn }")
    explanation = str(kb.explain("Nina Fox", "bornIn", "Lisbon"))
    assert "kbc:onlyAsserted" in explanation and "“Nina Fox was not born in Lisbon.”" in explanation
    assert facts["Nina Fox"].as_json()["evidence"][0]["modality"] == "negated"
    assert kb.review.queue().waiting == 2


def test_a_label_overrules_the_modality_in_every_copy(kb, write):
    text = "Ada Quill was allegedly born in Lisbon."
    rows = [
        {"id": "a", "text": text, "facts": [{"subject": [0, 9], "predicate": "http://ex/bornIn", "object": [32, 38]}]},
        {"id": "b", "text": text},
    ]
    kb.build(write("texts.jsonl", "\n".join(map(json.dumps, rows))), load=write("input.ttl", ONTOLOGY), workers=1)
    [fact] = kb.facts()
    assert {each.document for each in fact.evidence} == {"a", "b"}
