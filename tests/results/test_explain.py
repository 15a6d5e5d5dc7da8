"""Finding a fact by what a user types, and saying why it lost."""

from dataclasses import replace

import pytest
import rdflib

from rdfkbc import KbcError
from rdfkbc.store.index import BEST_EVIDENCE

SPELLINGS = {
    "1e3": ["1e3", "1000", '"1000"^^xsd:double'],
    "1.50": ["1.5", "1.50", '"1.50"^^<http://www.w3.org/2001/XMLSchema#decimal>'],
    '"Rom"@de': ["Rom", '"Rom"', '"Rom"@de'],
    '"2000-01-01T00:00:00+00:00"^^xsd:dateTime': ["2000-01-01T00:00:00+00:00", "2000-01-01T00:00:00Z"],
}


def test_a_value_is_found_as_it_was_written_and_as_it_is_shown(kb, reasoned):
    reasoned("".join(f"<< :s{row} :p {value} >> kbc:confidence 0.9 ." for row, value in enumerate(SPELLINGS)))
    for row, spellings in enumerate(SPELLINGS.values()):
        for spelling in spellings:
            assert [fact.status for fact in kb.explain(f":s{row}", ":p", spelling).facts] == ["accepted"], spelling
    assert not kb.explain(":s2", ":p", '"Rom"@it').facts


def test_the_exception_that_stops_a_rule_is_named(kb, reasoned):
    reasoned(
        """:r a kbc:Rule ; kbc:weight 2 ; kbc:if (var:x rdf:type :Bird) ;
             kbc:ifNot (var:x rdf:type :Penguin), (var:x :is :hurt) ; kbc:then (var:x :can :fly) .
           :tweety a :Bird .  :pingu a :Bird, :Penguin .
           << :pingu :is :hurt >> kbc:confidence 0.1 .  << :tweety :is :hurt >> kbc:confidence 0.1 ."""
    )
    *_, lead, exception = kb.explain("pingu", "can", "fly").reasons
    assert "exception" in lead.text and exception.text == "pingu / type / Penguin: loaded as seed"
    assert "exception" not in str(kb.explain("tweety", "can", "fly"))


def test_bytes_that_are_not_utf8_are_refused(kb, reasoned):
    reasoned(":a :p :b .")
    for step in (lambda text: kb.explain(":a", ":p", text), kb.query, kb.load):
        with pytest.raises(KbcError, match="not in UTF-8"):
            step("caf\udce9.ttl")


def test_a_loser_names_the_facts_and_the_odds_that_it_ran_into(kb, reasoned):
    odds = {":a :in :b": 0.9, ":b :in :c": 0.8, ":c :in :a": 0.7, ":x :wed :y": 0.6, ":y :wed :x": 0.1}
    facts = reasoned(
        ":in a owl:TransitiveProperty, owl:IrreflexiveProperty .  :wed a owl:SymmetricProperty ."
        + "".join(f"<< {triple} >> kbc:confidence {chance} ." for triple, chance in odds.items())
    )
    shown = {reason.fact for reason in kb.explain("c", "in", "a").reasons}
    assert {facts["a in b"], facts["b in c"]} <= shown
    _, cause, consequence = kb.explain("x", "wed", "y").reasons
    assert "too unlikely" in cause.text and consequence.text == "y / wed / x"


def test_letter_case_counts_only_between_two_names(kb, reasoned):
    reasoned(""":who rdfs:label "WHO" ; :in :ch .  :band rdfs:label "Who" ; :in :ch .  :ch rdfs:label "Genève"@en .""")
    assert [fact.subject for fact in kb.explain("WHO", "IN", "genève").facts] == ["http://ex/who"]
    assert len(kb.explain("who ", "in", "Genève").facts) == 1  # the local name
    assert len(kb.explain("wHo", "in", "Genève").facts) == 2


def test_of_very_much_evidence_only_the_best_is_read(kb, reasoned):
    occurrences = "".join(
        f""":born kbc:occurs :o{n} .  :o{n} kbc:left :l{n} ; kbc:right :r{n} .  :r{n} kbc:means :tarn .
            << :l{n} kbc:means :ada >> kbc:confidence {0.55 + n / 100} ."""
        for n in range(BEST_EVIDENCE + 5)
    )
    whole = reasoned(f":born kbc:isPatternFor :birthPlace . {occurrences}")["ada birthPlace tarn"]
    kb.load(graphs={"later": rdflib.Graph().add((rdflib.RDF.nil,) * 3)})  # a generation that inherits its index
    explanation = kb.explain("ada", "birthPlace", "tarn")
    [brief] = explanation.facts
    assert replace(brief, evidence=whole.evidence) == whole
    assert [each.confidence for each in brief.evidence] == [each.confidence for each in whole.evidence[:BEST_EVIDENCE]]
    assert "And 10 more pieces of evidence." in str(explanation)
