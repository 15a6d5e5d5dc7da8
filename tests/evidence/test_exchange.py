"""Evidence out of one store and into another, from rdfkbc or from any other tool."""

import io
import json

import pytest

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.demo import DOCUMENTS, SEED
from rdfkbc.demo.corpus import ONTOLOGY

EVERY_STATUS = ("accepted", "known", "entailed", "rejected")
ODD = {
    "id": 'a <b> "c"',
    "text": 'Zoë Lee 🎉 was born in\r\nTarn on 3 May 1950.\tShe paid $3.50 \\ "more".',
    "title": "Zoë",
}
LABELLED = {
    "id": "labelled",
    "text": "Ada Quill was born in Tarn.",
    "facts": [{"subject": [0, 9], "predicate": "http://ex/bornIn", "object": [22, 26]}],
}
PEOPLE = """
:birthPlace rdfs:label "place of birth" ; rdfs:domain :Person ; rdfs:range :Place ; kbc:examplePhrase "born in" .
:Person rdfs:label "person" . :Place rdfs:label "place" .
:ada a :Person ; rdfs:label "Ada Quill" . :tarn a :Place ; rdfs:label "Tarn" .
"""
BY = "<http://www.w3.org/ns/prov#wasAttributedTo>"
BY_HAND = """
:d a kbc:Document ; kbc:id "d1" ; kbc:text "It rained. Ada Quill was born in Tarn." .
:m1 kbc:document :d ; kbc:start 11 ; kbc:end 20 ; kbc:means :ada .
:m2 kbc:document :d ; kbc:start 33 ; kbc:end 37 ; kbc:means :tarn .
:near kbc:occurs :o1 . :o1 kbc:left :m1 ; kbc:right :m2 .
"""


def facts(kb):
    return [fact.as_json() for fact in kb.facts(status=EVERY_STATUS)]


def stated(kb):
    kb.reason()
    return {
        (fact.subject_label, fact.predicate_label, fact.object_label): [each.quote for each in fact.evidence]
        for fact in kb.facts()
    }


def evidence(kb, syntax="nq"):
    kb.export(output := io.BytesIO(), syntax, evidence=True)
    return output.getvalue().decode()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    (folder / "more.jsonl").write_text(f"{json.dumps(ODD)}\n{json.dumps(LABELLED)}")
    kb = KnowledgeBase(folder / "kb")
    kb.build(DOCUMENTS, folder / "more.jsonl", load=[ONTOLOGY, SEED])
    return kb


def test_a_new_store_gets_the_same_facts_and_quotes(original, kb, tmp_path):
    assert (
        original.export(file := tmp_path / "evidence.trig.gz", evidence=True) == original.status().counts["documents"]
    )
    assert kb.load(file, ONTOLOGY, SEED).counts["documents"] == original.status().counts["documents"]
    assert kb.reason().counts == original.status().counts
    assert facts(kb) == facts(original)
    assert any(fact["status"] == "accepted" and fact["evidence"] for fact in facts(kb))


@pytest.mark.parametrize("syntax", ["nq", "ttl", "nt", "jsonld"])
def test_every_syntax_gives_the_same_graphs(original, kb, tmp_path, syntax):
    original.export(file := tmp_path / f"evidence.{syntax}", evidence=True)
    kb.load(file)
    assert evidence(kb) == evidence(original)


def test_the_facts_follow_an_edit(original, kb, write):
    fact = next(fact for fact in original.facts(status="accepted") if fact.evidence)
    cited = [each.occurrence for each in fact.evidence]
    lines = [line for line in evidence(original).splitlines() if not line.startswith(tuple(f"<{o}>" for o in cited))]
    kb.load(write("edited.nq", "\n".join(lines)), ONTOLOGY, SEED)
    report = kb.reason()
    assert report.counts["occurrences"] == original.status().counts["occurrences"] - len(cited)
    assert set(cited).isdisjoint(each.occurrence for fact in kb.facts(status=EVERY_STATUS) for each in fact.evidence)


def test_the_export_has_the_links_to_names_that_were_loaded_since(kb, write):
    kb.extract(write("d.txt", "Ada Quill was born in Tarn."))
    kb.load(write("people.ttl", PEOPLE))
    before = sorted(kb.store.iterdir())
    assert "#means> <http://ex/ada>" in evidence(kb)
    assert sorted(kb.store.iterdir()) == before


def test_another_tools_evidence_is_scored_and_quoted_like_extracted(kb, write, tmp_path):
    kb.load(people := write("people.ttl", PEOPLE), write("evidence.ttl", BY_HAND))
    assert stated(kb) == {("Ada Quill", "place of birth", "Tarn"): ["Ada Quill was born in Tarn."]}
    extracted = KnowledgeBase(tmp_path / "extracted")
    row = {"id": "d1", "text": "It rained. Ada Quill was born in Tarn."}
    extracted.build(write("d.jsonl", json.dumps(row)), load=people)
    (mine,), (theirs,) = kb.facts(), extracted.facts()
    assert mine.evidence[0].occurrence == theirs.evidence[0].occurrence
    assert mine.confidence == pytest.approx(theirs.confidence, abs=0.05)


@pytest.mark.parametrize(
    ("old", "new", "places"),
    [
        (":o1 kbc:left", ":o1 kbc:modality kbc:Negated ; kbc:left", []),
        (":near kbc:occurs :o1 .", "", []),
        ("; kbc:means :tarn", "", []),
        ("kbc:means :tarn", "kbc:means :elsewhere", ["Tarn elsewhere"]),
        ("kbc:end 37", "kbc:end 35", ["Tarn tarn"]),
        (":near", "<urn:rdfkbc:pattern:no-path>", ["Tarn tarn"]),
        (":near", f"[] kbc:occurrence :o1 ; kbc:forProperty :unheardOf ; {BY} :me . :near", ["Tarn tarn"]),
    ],
)
def test_it_is_read_as_it_is(kb, write, old, new, places):
    kb.load(write("people.ttl", PEOPLE), write("evidence.ttl", BY_HAND.replace(old, new)))
    kb.reason()
    assert [f"{fact.object_label} {fact.object.removeprefix('http://ex/')}" for fact in kb.facts()] == places


def test_the_weights_of_rival_meanings_count(kb, write):
    rivals = """:m2 kbc:means :a, :z . :a a :Place . :z a :Place .
                [] rdf:subject :m2 ; rdf:predicate kbc:means ; rdf:object :a ; kbc:weight 2 .
                [] rdf:subject :m2 ; rdf:predicate kbc:means ; rdf:object :z ; kbc:weight 7 ."""
    kb.load(write("people.ttl", PEOPLE), write("evidence.ttl", BY_HAND.replace("; kbc:means :tarn", "") + rivals))
    kb.reason()
    assert [fact.object for fact in kb.facts()] == ["http://ex/z"]


def test_what_the_user_says_of_a_tools_pattern_holds(kb, write):
    kb.load(write("people.ttl", PEOPLE + ":near kbc:isPatternFor :likes ."), write("evidence.ttl", BY_HAND))
    assert stated(kb)["Ada Quill", "likes", "Tarn"] == ["Ada Quill was born in Tarn."]


def test_tags_give_types_without_their_tagger(kb, write):
    tag = f"[] kbc:document :d ; kbc:start 33 ; kbc:end 37 ; kbc:forClass :Town ; kbc:confidence 0.9 ; {BY} :me ."
    kb.load(write("people.ttl", PEOPLE), write("evidence.ttl", BY_HAND + tag))
    assert stated(kb)["Tarn", "type", "Town"] == ["Ada Quill was born in Tarn."]


def test_two_files_may_use_the_same_names(kb, write):
    other = BY_HAND.replace('"d1"', '"d2"').replace("Ada Quill", "Eva Brook").replace(":ada", ":eva")
    kb.load(write("people.ttl", PEOPLE), write("one.ttl", BY_HAND), write("other.ttl", other))
    assert {fact[0]: quotes for fact, quotes in stated(kb).items()} == {
        name: [f"{name} was born in Tarn."] for name in ("Ada Quill", "Eva Brook")
    }


def test_documents_come_and_go_with_their_file(kb, write):
    kb.load(write("people.ttl", PEOPLE), file := write("evidence.ttl", BY_HAND))
    kb.reason()
    assert not kb.load(file).out_of_date
    kb.load(write("evidence.ttl", BY_HAND.replace('"d1"', '"d2"')))
    assert [row["id"].value for row in kb.query("SELECT ?id { GRAPH ?g { ?g kbc:id ?id } }")] == ["d2"]
    assert kb.remove(file).counts["documents"] == 0
    assert stated(kb) == {}


def test_it_replaces_what_was_extracted_from_the_same_text_only(kb, write):
    kb.extract(write("d.jsonl", json.dumps({"id": "d1", "text": "It rained. Ada Quill was born in Tarn."})))
    with pytest.raises(KbcError, match='another text under the id "d1"'):
        kb.load(write("evidence.ttl", BY_HAND.replace("rained", "snowed")))
    edited = BY_HAND.replace(":near kbc:occurs :o1 .", "").replace('Tarn."', 'Tarn."@en')
    kb.load(write("people.ttl", PEOPLE), write("evidence.ttl", edited))
    assert stated(kb) == {}
    with pytest.raises(KbcError, match=r'copy\.ttl and .*evidence\.ttl both have the document "d1"'):
        kb.load(write("copy.ttl", BY_HAND))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("kbc:end 37", "kbc:end 99", "m2> runs from 33 to 99, which is no part of the 38 characters"),
        ("kbc:end 37", "kbc:end 33", "m2> runs from 33 to 33"),
        ("kbc:end 37", "kbc:end 3.5", "the kbc:end of <http://ex/m2> is '3.5'. Write an offset"),
        ("kbc:end 37", "kbc:end 36, 37", "m2> has more than one kbc:end"),
        ("kbc:end 37 ;", "", "m2> lacks an offset"),
        (":m2 kbc:document :d ;", ":m2", "m2> has offsets, but no document"),
        (":m2 kbc:document :d", ":m2 kbc:document :e", "e>, the document of <http://ex/m2>, has no kbc:text"),
        ("kbc:text", "rdfs:comment", "has no kbc:text"),
        ("kbc:document :d ; kbc:start 33 ; kbc:end 37 ;", "", "m2>, a side of the occurrence .* has no offsets"),
        (":m2 kbc:document :d", ':e kbc:text "' + "x" * 40 + '" . :m2 kbc:document :e', "in different documents"),
        (":m1 kbc:document", ':e kbc:id "d1" ; kbc:text "" . :m1 kbc:document', "have the same kbc:id"),
        (":o1 kbc:left", ":o1 kbc:modality :Denied ; kbc:left", "Choose one of kbc:Asserted, kbc:Negated"),
        ("kbc:left :m1", 'kbc:left "Ada"', "Write an IRI"),
        ("kbc:end 37", 'kbc:end 37 ; kbc:foundBy "luck"', "list some of name variant"),
        ("kbc:end 37", "kbc:end 37 ; kbc:belief 2", "Write a number from 0 to 1"),
        (":near", "[] kbc:occurrence :o1 ; kbc:forProperty :p . :near", "does not say who made it"),
        (":near", f'[] kbc:occurrence :o1 ; kbc:forProperty :p ; {BY} "me" . :near', "is 'me'. Write an IRI"),
        ('kbc:id "d1"', 'kbc:id "d1" ; kbc:labels "[1"', "a document cannot be used"),
    ],
)
def test_malformed_evidence_is_refused(kb, write, old, new, message):
    with pytest.raises(KbcError, match=rf"evidence\.ttl: .*{message}"):
        kb.load(write("evidence.ttl", BY_HAND.replace(old, new)))
    assert not kb.store.exists()


def test_evidence_is_rdf_and_whole(original):
    with pytest.raises(KbcError, match="Choose trig"):
        evidence(original, "csv")
    with pytest.raises(KbcError, match="Leave out the filters"):
        original.export(io.BytesIO(), evidence=True, status="rejected")
