"""More true knowledge never makes the results worse: on a generated corpus, and on a few sentences about albums."""

import json
import random
from itertools import product

import pytest

from rdfkbc import KnowledgeBase

ONTOLOGY = """
@prefix : <http://ex/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Person rdfs:label "person" . :Place rdfs:label "place" .
:born rdfs:label "place of birth" ; rdfs:domain :Person ; rdfs:range :Place .
:lives rdfs:label "lives in" ; rdfs:domain :Person ; rdfs:range :Place .
:died rdfs:label "place of death" ; rdfs:domain :Person ; rdfs:range :Place .
"""
WORDINGS = {
    "born": ["was born in", "is a native of", "hails from", "first saw the light in"],
    "lives": ["lives in", "resides in", "settled in", "keeps a flat in"],
    "died": ["died in", "passed away in", "was killed in"],
    None: ["visited", "wrote about", "painted", "flew over", "sang in"],
}
FIRST = ["Ada", "Omar", "Nina", "Carl", "Dora", "Hugo", "Irene", "Jonas", "Karen", "Louis", "Mona", "Peter"]
LAST = [a + b for a, b in product(["Ash", "Bel", "Crom", "Dun", "Fair", "Hol"], ["by", "ford", "ton", "wick", "man"])]
CITIES = ["Lisbon", "Madrid", "Paris", "Rome", "Berlin", "Vienna", "Oslo", "Dublin", "Prague", "Warsaw", "Athens"]


def generate():
    chance = random.Random(3)
    for person in chance.sample([f"{first} {last}" for first, last in product(FIRST, LAST)], 300):
        property_, city = chance.choice(list(WORDINGS)), chance.choice(CITIES)
        yield f"{person} {chance.choice(WORDINGS[property_])} {city}.", (person, property_, city)


STORIES = list(generate())
TRAINING, TESTED = STORIES[:180], STORIES[180:]
FACTS = [fact for _, fact in TRAINING if fact[1]]
GOLD = {fact for _, fact in TESTED if fact[1]}


def build(folder, seed=(), labelled=0):
    rows = [{"id": text, "text": text} for text, _ in STORIES]
    for row, (text, (person, property_, city)) in zip(rows[:labelled], TRAINING, strict=False):
        spans = {"subject": [0, len(person)], "object": [len(text) - 1 - len(city), len(text) - 1]}
        row["facts"] = [{"predicate": f"http://ex/{property_}", **spans}] * bool(property_)
        row["complete"] = [{"span": [0, len(text)], "for": [f"http://ex/{name}" for name in WORDINGS if name]}]
    turtle = ONTOLOGY
    for person, property_, city in seed:
        name = person.replace(" ", "_")
        turtle += f':{name} rdfs:label "{person}" ; :{property_} :{city} . :{city} rdfs:label "{city}" .\n'
    (folder / "knowledge.ttl").write_text(turtle)
    kb = KnowledgeBase(folder / "kb")
    kb.build(rows, load=folder / "knowledge.ttl", workers=1)
    return kb


def key(fact):
    return fact.subject_label, fact.predicate.rpartition("/")[2], fact.object_label


def found(kb):
    people = {fact[0] for _, fact in TESTED}
    return {key(fact) for fact in kb.facts(status="accepted") if fact.subject_label in people}


def f1(kb):
    return 2 * len(found(kb) & GOLD) / (len(found(kb)) + len(GOLD))


def test_no_setting_falls_below_one_that_knows_less(tmp_path_factory):
    sparse_seed = [fact for name in WORDINGS for fact in [each for each in FACTS if each[1] == name][:5]]
    cold, sparse, few, distant, labelled = (
        f1(build(tmp_path_factory.mktemp("kb"), *setting))
        for setting in ((), (sparse_seed,), ((), 20), (FACTS,), (FACTS, len(TRAINING)))
    )
    assert cold > 0.5 and labelled > 0.95
    assert min(sparse, few, distant) >= cold - 0.01
    assert labelled >= max(sparse, few, distant) - 0.01


@pytest.mark.parametrize("size", [1, 300])
def test_a_seed_that_no_document_mentions_changes_nothing(tmp_path_factory, size):
    strangers = [(f"Stranger Number{number}", "born", f"Faraway{number}") for number in range(size)]
    assert found(build(tmp_path_factory.mktemp("kb"), strangers)) == found(build(tmp_path_factory.mktemp("kb")))


@pytest.mark.parametrize("chosen", ["queue", "only true ones"])
def test_twenty_correct_decisions_do_not_lower_the_precision(tmp_path, chosen):
    kb, truth = build(tmp_path), {fact for _, fact in STORIES}
    before = len(found(kb) & GOLD) / len(found(kb))
    facts = [
        item.fact
        for item in kb.review.queue(limit=300).items
        if key(item.fact)[0] not in {fact[0] for _, fact in TESTED}
    ]
    facts = [fact for fact in facts if chosen == "queue" or key(fact) in truth][:20]
    assert len(facts) == 20
    for fact in facts:
        (kb.review.accept if key(fact) in truth else kb.review.reject)(fact)
    kb.reason()
    assert len(found(kb) & GOLD) / len(found(kb)) >= before - 0.01


ALBUMS = """
:Album rdfs:label "album" . :Label rdfs:label "record label" .
:released a owl:FunctionalProperty ; rdfs:label "release date" ; rdfs:domain :Album ; rdfs:range xsd:date ;
  kbc:examplePhrase "X was released on Y", "X was released in Y" .
"""


def test_accepting_a_fact_does_not_vouch_for_its_wording_between_other_sorts_of_things(kb, write):
    texts = [
        "Cold Orchard\n\nCold Orchard is the first studio album by Nina Fox. It was released on June 1, 2010.",
        "Tin Lantern\n\nTin Lantern is an album by Ada Quill. The official music video was released on June 2, 2012.",
    ]
    rows = "\n".join(json.dumps({"id": text[:3], "text": text}) for text in texts)
    kb.build(write("albums.jsonl", rows), load=write("albums.ttl", ALBUMS))
    kb.review.accept(("Cold Orchard", "release date", "2010-06-01"))
    kb.reason()
    assert [str(fact) for fact in kb.facts(status="accepted")] == ["Cold Orchard / release date / 2010-06-01"]


def test_a_path_that_joins_a_known_fact_by_accident_teaches_nothing(kb, write):
    text = "Orbis president Sam Blake and rival federation president Jon Rao were seen during the Orbis congress."
    kb.build(
        write("a.txt", text), load=["starter", write("seed.csv", "subject,predicate,object\nSam Blake,leads,Orbis")]
    )
    assert list(kb.facts(status="accepted")) == []


def test_labels_show_how_far_to_trust_an_extractor(tmp_path_factory):
    """The other signals speak against the last claim, so only the extractor's record can speak for it."""

    def confidence(is_reliable):
        kb = build(tmp_path_factory.mktemp("kb"), labelled=len(TRAINING))
        claims = [(text, *fact) for text, fact in TRAINING if bool(fact[1]) == is_reliable]
        text, fact = next(story for story in TESTED if "flew" in story[0])
        rows = [
            {
                "subject": person,
                "predicate": f"http://ex/{name or 'born'}",
                "object": city,
                "document": text,
                "extractor": "tool",
            }
            for text, person, name, city in [*claims, (text, *fact)]
        ]
        kb.load(tables={"claims": rows})
        kb.reason()
        [claimed] = (
            each for each in kb.facts(status=["accepted", "rejected"]) if key(each) == (fact[0], "born", fact[2])
        )
        assert claimed.evidence[0].quote == text
        return claimed.confidence

    assert confidence(is_reliable=True) > 2 * confidence(is_reliable=False)
