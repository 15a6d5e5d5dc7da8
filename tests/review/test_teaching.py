"""Decisions on extracted facts: what they teach, and merges and splits of new entities."""

import json
import random
import shutil

import pytest

from rdfkbc import KbcError, KnowledgeBase

SEED = """
@prefix : <http://ex/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:birthPlace rdfs:label "place of birth" ; rdfs:domain :Person ; rdfs:range :Place .
:Person rdfs:label "person" . :Place rdfs:label "place" .
:ada a :Person ; rdfs:label "Ada Quill" ; :birthPlace :tarn .
:bob a :Person ; rdfs:label "Robert Finch" ; :birthPlace :bay .
:eve a :Person ; rdfs:label "Eve Marsh" ; :birthPlace :bay .
:cyd a :Person ; rdfs:label "Clara Voss" . :dan a :Person ; rdfs:label "Daniel Hart" .
:nina a :Person ; rdfs:label "Nina Roth" .
:tarn a :Place ; rdfs:label "Port Tarn" . :bay a :Place ; rdfs:label "Kelder Bay" .
"""
DOCUMENTS = {
    "ada": "Ada Quill was born in Port Tarn.",
    "bob": "Robert Finch was born in Kelder Bay.",
    "coincidence": "Eve Marsh visited Kelder Bay.",
    "clara": "Clara Voss visited Port Tarn.",
    "daniel": "Daniel Hart visited Kelder Bay.",
    "smith-1": "John Smith was born in Port Tarn.",
    "smith-2": "John Smith was born in Kelder Bay.",
    "jack": "Jack Smithson was born in Port Tarn.",
    "maiden-name": "Nina Berger was born in Port Tarn.",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    (folder / "seed.ttl").write_text(SEED)
    (folder / "news.jsonl").write_text(
        "\n".join(json.dumps({"id": id_, "text": text}) for id_, text in DOCUMENTS.items())
    )
    KnowledgeBase(folder / "kb").build(folder / "news.jsonl", load=folder / "seed.ttl", workers=1)
    return folder / "kb"


@pytest.fixture
def kb(built, tmp_path):
    return KnowledgeBase(shutil.copytree(built, tmp_path / "kb"))


def births(kb, status="accepted"):
    facts = kb.facts(status=status, property="place of birth")
    return {fact.evidence[0].document: fact for fact in facts}


def test_a_rejection_changes_the_fate_of_a_fact_worded_alike(kb):
    before = births(kb)
    assert {"clara", "daniel", "jack"} <= before.keys()
    first = kb.review.queue(limit=1).items[0]
    assert "visited" in first.fact.evidence[0].quote and "worded like 1 other fact" in first.why

    kb.review.reject(before["clara"])
    kb.reason()
    after, losers = births(kb), births(kb, "rejected")
    assert before.keys() - after.keys() == {"clara", "daniel"}
    assert (losers["clara"].decision, losers["daniel"].decision) == ("rejected", None)
    assert losers["clara"].evidence[0].quote == DOCUMENTS["clara"]


def test_an_acceptance_makes_a_fact_worded_alike_more_probable(kb):
    before = births(kb)
    kb.review.accept(before["clara"])
    kb.reason()
    after = births(kb)
    assert after["clara"].confidence == 1 and after["daniel"].confidence > before["daniel"].confidence + 0.05


def test_a_merged_new_entity_hands_over_its_facts_and_their_decisions(kb):
    before = births(kb)
    kb.review.accept(before["maiden-name"])
    merge = kb.review.merge("Nina Roth", "Nina Berger")
    kb.review.merge("Jack Smithson", "John Smith")
    kb.reason()
    after = births(kb)
    assert (after["maiden-name"].subject, after["maiden-name"].decision) == ("http://ex/nina", "accepted")
    assert after["jack"].subject == before["smith-1"].subject and len(after["jack"].evidence) == 2
    assert not kb.query(f"ASK {{ <{before['maiden-name'].subject}> ?p ?o }}")
    assert after["maiden-name"] not in [item.fact for item in kb.review.queue().items]

    kb.review.reject(after["maiden-name"])
    assert sorted(decision.kind for decision in kb.review.decisions()) == ["merge", "merge", "reject"]
    kb.review.undo(merge.id)
    kb.reason()
    assert births(kb)["maiden-name"].subject == before["maiden-name"].subject


def test_a_split_parts_namesakes_and_outlives_a_change_of_base(kb):
    before = births(kb)
    assert before["smith-1"].subject == before["smith-2"].subject
    with pytest.raises(KbcError, match="Its facts come from smith-1, smith-2"):
        kb.review.split("John Smith", "jack")
    kb.review.split("John Smith", "smith-2")
    kb.review.split("Ada Quill", "ada")
    kb.review.reject(before["jack"])

    KnowledgeBase(kb.store, base="https://moved.example/").reason()
    after = births(kb) | births(kb, "rejected")
    one, other = after["smith-1"], after["smith-2"]
    assert one.subject != other.subject and one.subject_label == other.subject_label == "John Smith"
    assert all(after[id_].subject.startswith("https://moved.example/") for id_ in ("smith-2", "ada", "jack"))
    assert after["jack"].decision == "rejected"


def test_merges_that_join_separated_entities_are_named(kb):
    decisions = [
        kb.review.merge("Jack Smithson", "John Smith"),
        kb.review.merge("Nina Berger", "John Smith"),
        kb.review.separate("Nina Berger", "Jack Smithson"),
    ]
    with pytest.raises(KbcError, match="cannot all hold") as failure:
        kb.reason()
    assert all(str(decision) in str(failure.value) for decision in decisions)


def people(count):
    first = ["Ada", "Omar", "Nina", "Carl", "Dora", "Hugo", "Irene", "Jonas", "Karen", "Louis", "Mona", "Peter"]
    last = [start + end for start in ("Ash", "Bel", "Dun", "Fair", "Hol") for end in ("by", "ford", "ton", "wick")]
    return random.Random(1).sample([f"{one} {other}" for one in first for other in last], count)


def build(folder, write, turtle, texts):
    kb = KnowledgeBase(folder / "own")
    lines = (json.dumps({"id": text, "text": text}) for text in texts)
    report = kb.build(write("texts.jsonl", "\n".join(lines)), load=write("seed.ttl", turtle), workers=1)
    return kb, " ".join(report.notes)


def test_rejections_sink_their_wording_and_hardly_move_the_others(tmp_path, write):
    """Some seed facts happen to be visits too, which makes visiting look like being born."""
    cities = ["Lisbon", "Madrid", "Paris", "Rome", "Berlin", "Vienna", "Oslo"]
    turtle = SEED.partition(":ada")[0] + "".join(f':{city} a :Place ; rdfs:label "{city}" .' for city in cities)
    texts = []
    for number, name in enumerate(people(200)):
        verb, city = ("was born in", "was born in", "visited", "wrote about")[number % 4], cities[number % 7]
        texts.append(f"{name} {verb} {city}.")
        turtle += f':p{number} a :Person ; rdfs:label "{name}" .'
        if (verb == "was born in" and number < 150) or (verb == "visited" and number < 60):
            turtle += f":p{number} :birthPlace :{city} ."
    kb, notes = build(tmp_path, write, turtle, texts)
    before = births(kb)
    visits = [text for text in before if "visited" in text]
    judged, alike = visits[::2], visits[1::2]
    assert "Learned from" in notes and len(alike) >= 10

    for text in judged:
        kb.review.reject(before[text])
    kb.reason()
    after = births(kb).keys()
    assert len(after & alike) < len(alike) / 2 and all(text in after for text in before if "born" in text)
    born = {text: fact.confidence for text, fact in births(kb).items() if "born" in text}
    assert born == pytest.approx({text: before[text].confidence for text in born}, abs=0.05)
    assert len(born) / len(after) > len(born) / len(before)


def test_rejections_teach_a_cold_start(tmp_path, write):
    texts = [f"{name} was born in Lisbon." for name in people(4)]
    kb, notes = build(
        tmp_path, write, SEED.partition(":ada")[0] + ':birthPlace kbc:examplePhrase "X was born in Y" .', texts
    )
    before = births(kb)
    assert "No facts or labels teach" in notes and before.keys() == set(texts)
    for text in texts[:3]:
        kb.review.reject(before[text])
    kb.reason()
    assert births(kb).keys() <= {texts[3]} and all(fact.confidence < 0.5 for fact in births(kb).values())
