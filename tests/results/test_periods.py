"""Periods, speakers and dissent, from the text or a file to the export."""

import csv
import json

import pytest

from rdfkbc import KbcError, KnowledgeBase

COMPANIES = """
:Person a owl:Class ; rdfs:label "person" . :Company a owl:Class ; rdfs:label "company" .
:ceo rdfs:label "chief executive" ; rdfs:domain :Company ; rdfs:range :Person ;
  kbc:examplePhrase "Y is the chief executive of X", "Y was the chief executive of X" .
"""
FUNCTIONAL, SUCCESSIVE = ":ceo a owl:FunctionalProperty .", ":ceo kbc:oneAtATime true ."


def periods(kb, **wanted):
    return {fact.object_label: (fact.start, fact.end, fact.ended) for fact in kb.facts(**wanted)}


def chief(name, confidence, **period):
    qualifiers = "".join(
        f"; kbc:{link} {'true' if value is True else f'{chr(34)}{value}{chr(34)}^^xsd:gYear'}"
        for link, value in period.items()
    )
    return (
        f"[] rdf:subject :acme ; rdf:predicate :ceo ; rdf:object :{name} ; kbc:confidence {confidence} {qualifiers} ."
    )


@pytest.mark.parametrize(
    ("axiom", "ann", "bob", "expected"),
    [
        (SUCCESSIVE, {"since": 2004, "until": 2015}, {"since": 2015}, {"ann", "bob"}),
        (SUCCESSIVE, {"since": 2004, "until": 2015}, {"since": 2010, "until": 2012}, {"ann"}),
        (SUCCESSIVE, {"since": 2004}, {"until": 2010}, {"ann"}),
        (SUCCESSIVE, {"ended": True}, {}, {"ann", "bob"}),
        (SUCCESSIVE, {}, {}, {"ann"}),
        (FUNCTIONAL, {"ended": True}, {}, {"bob"}),
        (FUNCTIONAL, {"ended": True}, {"until": 2010}, {"ann"}),
    ],
)
def test_rival_values(reasoned, axiom, ann, bob, expected):
    facts = reasoned(axiom + chief("ann", 0.99, **ann) + chief("bob", 0.8, **bob))
    assert {fact.object_label for fact in facts.values() if fact.holds} == expected


def test_an_inverse_shares_the_period(reasoned):
    former = "[] rdf:subject :ann ; rdf:predicate :leads ; rdf:object :acme ; kbc:confidence 0.99 ; kbc:ended true ."
    facts = reasoned(f"{FUNCTIONAL} :leads owl:inverseOf :ceo . {former} {chief('bob', 0.8)}")
    assert (facts["ann leads acme"].status, facts["acme ceo bob"].status) == ("rejected", "accepted")


def test_a_seed_with_two_present_values_loses_one(reasoned):
    facts = reasoned(f"{SUCCESSIVE} :acme :ceo :ann, :bob .")
    assert [fact.status for fact in facts.values()].count("rejected") == 1


def test_an_unlikely_present_value_ousts_nothing(reasoned):
    facts = reasoned(FUNCTIONAL + chief("ann", 0.9, ended=True) + chief("bob", 0.2))
    assert facts["acme ceo ann"].status == "accepted"


def test_a_malformed_date_is_refused(kb, write):
    with pytest.raises(KbcError, match=r"kbc:since has the value 'soon'.*xsd:gYear"):
        kb.load(write("a.ttl", '[] rdf:subject :a ; rdf:predicate :p ; rdf:object :b ; kbc:since "soon" .'))


def test_successive_chiefs_in_text_survive_the_export_of_evidence(kb, write, tmp_path):
    rows = [
        {"id": "a", "text": "Lena Hart was the chief executive of Orbit Labs from 2004 to 2015."},
        {"id": "b", "text": "Omar Reed has been the chief executive of Orbit Labs since May.", "date": "2016-02-01"},
    ]
    ontology = write("o.ttl", COMPANIES + SUCCESSIVE)
    kb.build(write("d.jsonl", "\n".join(map(json.dumps, rows))), load=ontology)
    assert periods(kb) == {"Lena Hart": ("2004", "2015", True), "Omar Reed": ("2015-05", None, False)}
    assert "from 2004 until 2015" in str(kb.explain("Orbit Labs", "chief executive", "Lena Hart"))

    kb.export(tmp_path / "evidence.trig", evidence=True)
    other = KnowledgeBase(tmp_path / "other")
    other.load(ontology, tmp_path / "evidence.trig")
    other.reason()
    assert list(other.facts()) == list(kb.facts())


def test_two_spells_leave_room_for_another_chief_between_them(kb, write, tmp_path):
    text = """Lena Hart was the chief executive of Orbit Labs from 2001 to 2004 and again from 2008 to 2010.
              Lena Hart was the chief executive of Orbit Labs from 2014 to 2016.
              Omar Reed was the chief executive of Orbit Labs from 2004 to 2008."""
    rival = """:nina rdfs:label "Nina Fox" . :orbit rdfs:label "Orbit Labs" .
               [] rdf:subject :orbit ; rdf:predicate :ceo ; rdf:object :nina ; kbc:confidence 0.6 ;
                  kbc:since "2002"^^xsd:gYear ; kbc:until "2003"^^xsd:gYear ."""
    kb.build(write("d.txt", text), load=write("o.ttl", COMPANIES + SUCCESSIVE + rival))
    assert periods(kb) == {"Lena Hart": ("2014", "2016", True), "Omar Reed": ("2004", "2008", True)}
    found = {fact.object_label: fact.as_json().get("periods") for fact in kb.facts()}
    dates = [("2001", "2004"), ("2008", "2010"), ("2014", "2016")]
    assert found == {"Lena Hart": [{"start": a, "end": b, "ended": True} for a, b in dates], "Omar Reed": None}
    assert "from 2001 until 2004 and from 2008" in str(kb.explain("Orbit Labs", "chief executive", "Lena Hart"))


def test_the_present_chief_beats_a_former_one_until_a_curator_objects(kb, write):
    text = """Lena Hart is the former chief executive of Orbit Labs. Lena Hart was the chief executive of Orbit Labs.
              Omar Reed is the chief executive of Orbit Labs."""
    kb.build(write("d.txt", text), load=write("o.ttl", COMPANIES + FUNCTIONAL))
    [present] = kb.facts()
    assert present.object_label == "Omar Reed"
    assert present.confidence > 0.7
    kb.review.reject(present)
    kb.reason()
    assert periods(kb) == {"Lena Hart": (None, None, True)}


def test_an_allegation_has_its_speaker_and_its_quote(kb, write, tmp_path):
    alleged = "Prosecutors allege that Nina Fox founded Gamma Holdings."
    text = f"Police said that Omar Reed founded Beta Foods. {alleged} Peter Lane was the chief executive of Delta Mills"
    kb.build(write("d.txt", f"{text} from 2004 to 2011."), load="starter")
    facts = {str(fact): fact.as_json() for fact in kb.facts()}
    assert facts["Beta Foods / founded by / Omar Reed"]["evidence"][0]["speaker"] == "Police"
    assert [facts["Peter Lane / leads / Delta Mills"][name] for name in ("start", "end")] == ["2004", "2011"]

    [fact] = kb.facts(status="unasserted")
    assert (str(fact), fact.status, fact.holds) == ("Gamma Holdings / founded by / Nina Fox", "unasserted", False)
    assert {"speaker": "Prosecutors", "modality": "alleged", "quote": alleged}.items() <= (
        fact.as_json()["evidence"][0].items()
    )
    explanation = str(kb.explain("Gamma Holdings", "founded by", "Nina Fox"))
    assert all(words in explanation for words in ("only alleged", "according to Prosecutors", alleged))
    kb.export(tmp_path / "out.nt", status="unasserted")
    assert "foundedBy> <" not in (tmp_path / "out.nt").read_text().replace("foundedBy> <https://w3id.org/rdfkbc#", "")


def test_what_contradicts_the_seed_is_listed_with_both_sides(kb, write, tmp_path):
    seed = """:orbit rdfs:label "Orbit Labs" ; :ceo :lena . :lena rdfs:label "Lena Hart" ."""
    text = """Omar Reed is the chief executive of Orbit Labs. Ivo Marsh is the chief executive of Delta Mills.
              Nina Fox is the chief executive of Delta Mills."""
    kb.build(write("d.txt", text), load=write("o.ttl", COMPANIES + FUNCTIONAL + seed))
    [fact] = (each.as_json() for each in kb.facts(status="contradicting"))
    assert fact["evidence"][0]["quote"] == "Omar Reed is the chief executive of Orbit Labs."
    assert [each["object"] for each in fact["contradicts"]] == ["http://ex/lena"]
    kb.export(tmp_path / "out.csv", status="contradicting")
    [row] = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert row["contradicts"] == "Orbit Labs / chief executive / Lena Hart"


def test_a_denial_stays_with_the_fact_that_it_denies(kb, write, tmp_path):
    seed = """:orbit rdfs:label "Orbit Labs" ; :ceo :lena . :lena rdfs:label "Lena Hart" ."""
    denial = "Omar Reed denied that Lena Hart is the chief executive of Orbit Labs."
    text = f"{denial} Peter Lane is the chief executive of Delta Mills. Peter Lane is not the chief executive of"
    kb.build(write("d.txt", f"{text} Delta Mills."), load=write("o.ttl", COMPANIES + seed))
    [accepted] = kb.facts()
    assert (accepted.object_label, len(accepted.evidence), len(accepted.denials)) == ("Peter Lane", 1, 1)
    assert not list(kb.facts(status="unasserted"))
    kb.export(tmp_path / "out.csv", status="contradicting")
    [row] = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [row[name] for name in ("status", "object_label", "quote", "speaker", "modality")] == [
        *("known", "Lena Hart", denial, "Omar Reed", "negated")
    ]
    assert f"denied, according to Omar Reed: “{denial}”" in str(
        kb.explain("Orbit Labs", "chief executive", "Lena Hart")
    )


WIKIDATA_RDF = """
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> . @prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix pq: <http://www.wikidata.org/prop/qualifier/> . @prefix pqv: <http://www.wikidata.org/prop/qualifier/value/> .
@prefix s: <http://www.wikidata.org/entity/statement/> . @prefix v: <http://www.wikidata.org/value/> .
@prefix wikibase: <http://wikiba.se/ontology#> .
wd:Q1 wdt:P169 wd:Q2, wd:Q3 ; p:P169 s:a, s:b .
s:a ps:P169 wd:Q2 ; pq:P580 "2004-01-01T00:00:00Z"^^xsd:dateTime ; pq:P582 "2015-01-01T00:00:00Z"^^xsd:dateTime ;
  pqv:P582 v:x .
v:x wikibase:timeValue "2015-01-01T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision 10 .
s:b ps:P169 wd:Q3 ; pq:P580 "2015-06-09T00:00:00Z"^^xsd:dateTime .
"""


def _statement(item, **times):
    def snak(value):
        return {"snaktype": "value", "datavalue": {"value": value}}

    qualifiers = {name: [snak({"time": time, "precision": 11})] for name, time in times.items()}
    return {"rank": "normal", "mainsnak": snak({"id": item}), "qualifiers": qualifiers}


WIKIDATA_JSON = {
    "id": "Q1",
    "type": "item",
    "claims": {
        "P169": [
            _statement("Q2", P580="+2004-00-00T00:00:00Z", P582="+2015-01-00T00:00:00Z"),
            _statement("Q3", P580="+2015-06-09T00:00:00Z"),
        ]
    },
}


@pytest.mark.parametrize(("name", "content"), [("w.ttl", WIKIDATA_RDF), ("w.json", json.dumps(WIKIDATA_JSON))])
def test_wikidatas_qualifiers_are_periods(kb, write, name, content):
    axiom = "<http://www.wikidata.org/prop/direct/P169> a owl:FunctionalProperty ."
    kb.load(write(name, content), write("axiom.ttl", axiom))
    kb.reason()
    assert periods(kb, status="rejected") == {"Q2": ("2004", "2015-01", True)}
    assert not kb.query("ASK { ?node <https://w3id.org/rdfkbc#since> ?date }")

    kb.load(write("axiom.ttl", axiom.replace("a owl:FunctionalProperty", "kbc:oneAtATime true")))
    kb.reason()
    assert not periods(kb, status="rejected")
