"""Facts that a curator adds or corrects, and the one direction of a symmetric fact."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.cli.main import app

DOCUMENTS = {
    "bank": "Zenith Bank was founded in 1926. It is large.",
    "ada": "Ada Quill visited Leeds. Ada Quill drew her first breath in Leeds, a place far from York.",
    "bram": "Bram Oakes was born in York, near Leeds.",
    "cora": "Cora Finch drew her first breath in Hull, a place far from York.",
    "wed-1": "Nora Pellam married Felix Marden.",
    "wed-2": "Felix Marden married Nora Pellam in the rain.",
    "wed-3": "Zoe Tanner married Adam Reeve.",
}
BANK = "Zenith Bank", "founding date", "1926"
BRAM = "Bram Oakes", "place of birth", "York"


def jsonl(documents):
    return "\n".join(json.dumps({"id": id_, "text": text}) for id_, text in documents.items())


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    (folder / "news.jsonl").write_text(jsonl(DOCUMENTS))
    KnowledgeBase(folder / "kb").build(folder / "news.jsonl", load="starter", workers=1, fast=True)
    return folder / "kb"


@pytest.fixture
def kb(built, tmp_path):
    return KnowledgeBase(shutil.copytree(built, tmp_path / "kb"))


def facts(kb, status="accepted"):
    return {tuple(str(fact).split(" / ")): fact for fact in kb.facts(status=status)}


def cited(fact, documents=DOCUMENTS):
    return [
        (documents[each.document][slice(*each.subject)], documents[each.document][slice(*each.object)], each.quote)
        for each in fact.evidence
    ]


def test_an_added_fact_cites_its_sentence_and_teaches_its_wording(kb):
    def confidence():
        found = facts(kb, ["accepted", "rejected"]).get(("Cora Finch", "place of birth", "Hull"))
        return found.confidence if found else 0

    before = confidence()
    decision = kb.review.add("Ada Quill", "place of birth", "Leeds", document="ada")
    assert str(decision).endswith("add  Ada Quill / place of birth / Leeds") and kb.review.decisions() == [decision]
    kb.reason()
    fact = facts(kb)["Ada Quill", "place of birth", "Leeds"]
    assert fact.confidence == 1 and cited(fact)[0][1:] == ("Leeds", DOCUMENTS["ada"].partition(". ")[2])
    assert confidence() > before


def test_spans_that_are_no_mentions_and_a_citation_that_follows_an_edit(kb, write):
    text = DOCUMENTS["bank"]
    kb.review.add((0, 11), "founded by", (text.index("large"), text.index("large") + 5), document="bank")
    edited = {"bank": f"News. {text}"}
    kb.build(write("edit.jsonl", jsonl(edited)), replace=True)
    [fact] = [fact for fact in facts(kb).values() if fact.object_label == "large"]
    assert cited(fact, edited) == [("Zenith Bank", "large", text)]
    kb.remove("bank")
    kb.reason()
    [fact] = [fact for fact in facts(kb).values() if fact.object_label == "large"]
    assert fact.subject_label == "Zenith Bank" and not fact.evidence


def test_a_new_name_makes_the_entity_that_a_later_text_means(kb, write):
    kb.review.add("John Brandt", "date of birth", "4 March 1950")
    kb.build(write("ivo.txt", "John Brandt was born in Leeds."))
    found = facts(kb)
    born = found["John Brandt", "date of birth", "1950-03-04"]
    assert born.datatype.endswith("#date") and born.subject == found["John Brandt", "place of birth", "Leeds"].subject


def test_corrections_take_over_the_sentence_and_are_undone_whole(kb):
    before = facts(kb)
    year = kb.review.correct(BANK, object="1962")
    kb.review.correct(BRAM, object="Leeds")
    assert [each.kind for each in kb.review.decisions()] == ["correct", "correct", "reject", "reject"]
    kb.reason()
    after = facts(kb)
    assert {BANK, BRAM} <= facts(kb, "rejected").keys()
    assert after[*BANK[:2], "1962"].datatype == before[BANK].datatype
    assert cited(after[*BANK[:2], "1962"]) == cited(before[BANK])
    assert cited(after[*BRAM[:2], "Leeds"]) == [("Bram Oakes", "Leeds", DOCUMENTS["bram"])]
    kb.review.undo(year.id)
    kb.review.undo(BRAM)
    assert not kb.review.decisions()
    kb.reason()
    assert facts(kb) == before


def test_the_commands(kb):
    def review(*arguments):
        return CliRunner().invoke(app, ["review", *arguments, "--store", str(kb.store)]).exit_code

    assert review("correct", *BRAM) == 2
    assert review("correct", *BRAM, "--predicate", "place of death") == 0
    assert review("add", "Zenith Bank", "a", "organisation") == 0
    assert review("add", "Cora Finch", "place of birth", "Hull", "--document", "cora") == 0
    kb.reason()
    found = facts(kb)
    assert found["Bram Oakes", "place of death", "York"].evidence[0].quote == DOCUMENTS["bram"] and BRAM not in found
    assert found["Cora Finch", "place of birth", "Hull"].evidence[0].quote == DOCUMENTS["cora"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("Ada Quill", "place of brith", "Leeds"), "Nothing is called 'place of brith'"),
        (("Ada Quill", "York", "Leeds"), "'York' is no property"),
        (("Ada Quill", "date of birth", "01/02/1950"), "can be read in two ways"),
        (("Ada Quill", "date of birth", "soon"), "is no date"),
        ((" ", "place of birth", "Leeds"), "no empty part"),
        (("Ada Quill", "place of birth", "Leeds", "nowhere"), "no document with the id 'nowhere'"),
        (("Ada Quill", "place of birth", "Leeds", "bram"), "bram does not name 'Ada Quill'"),
        (((0, 9), "place of birth", (90, 999), "ada"), "within the text's"),
        (((0, 9), "place of birth", "Leeds"), "need a document"),
    ],
)
def test_what_cannot_be_added_is_refused(kb, arguments, message):
    with pytest.raises(KbcError, match=message):
        kb.review.add(*arguments)
    assert not kb.review.decisions()


def test_a_correction_must_change_something(kb):
    with pytest.raises(KbcError, match="as it is"):
        kb.review.correct(BRAM, object="york")
    assert not kb.review.decisions()


def test_a_symmetric_fact_has_one_direction_with_all_its_evidence(kb):
    spouses = {key: fact for key, fact in facts(kb).items() if key[1] == "spouse"}
    assert spouses.keys() == {("Felix Marden", "spouse", "Nora Pellam"), ("Adam Reeve", "spouse", "Zoe Tanner")}
    assert sorted(len(fact.evidence) for fact in spouses.values()) == [1, 2]
    for key, fact in spouses.items():
        assert {each[:2] for each in cited(fact)} == {key[::2]}
        assert "symmetric" not in str(kb.explain(*key)) and "symmetric" in str(kb.explain(*key[::-1]))


def test_a_decision_on_a_symmetric_fact_binds_both_directions(kb):
    one = "Adam Reeve", "spouse", "Zoe Tanner"
    kb.review.accept(one)
    kb.review.reject(one[::-1])
    assert [each.kind for each in kb.review.decisions()] == ["reject"]
    kb.reason()
    assert not {one, one[::-1]} & facts(kb, ["accepted", "entailed"]).keys()
    assert one[::-1] not in facts(kb, "rejected") and facts(kb, "rejected")[one].decision == "rejected"
    kb.review.accept(one[::-1])
    kb.review.add(*one[::-1], document="wed-3")
    assert len(kb.review.decisions()) == 1
    kb.reason()
    assert facts(kb)[one].decision == "accepted" and [each[:2] for each in cited(facts(kb)[one])] == [one[::2]]


def test_a_loaded_symmetric_fact_keeps_its_direction(reasoned):
    found = reasoned(
        """:knows a owl:SymmetricProperty .  :z :knows :y .  << :y :knows :z >> kbc:confidence 0.9 .
           << :d :knows :c >> kbc:confidence 0.9 .
           << :b :knows :a >> kbc:confidence 0.9 .  << :a :knows :b >> kbc:confidence 0.9 ."""
    )
    reported = {name: fact.status for name, fact in found.items() if fact.status != "entailed" and "knows" in name}
    assert reported == {"z knows y": "known", "d knows c": "accepted", "a knows b": "accepted"}


@pytest.mark.parametrize("prop", ["place of birth", "member of"], ids=["with values", "only declared"])
@pytest.mark.parametrize("value", ["1901", "3 June 1971", "2.5", "N/A"])
def test_a_value_or_a_placeholder_makes_no_entity(kb, prop, value):
    with pytest.raises(KbcError, match="an entity is needed"):
        kb.review.correct(BRAM, predicate=prop, object=value)
    with pytest.raises(KbcError, match="an entity is needed"):
        kb.review.add(value, prop, "York")
    assert kb.review.decisions() == []


def test_double_quotes_name_a_new_entity_and_the_command_says_that_it_is_new(kb):
    arguments = ["review", "add", "Bram Oakes", "member of", '"1901"', "--store", str(kb.store)]
    assert "new to the results: 1901." in CliRunner().invoke(app, arguments).stderr
    kb.reason()
    assert facts(kb)["Bram Oakes", "member of", "1901"].object.endswith("/1901")
    assert kb.review.add("Zoe Tanner", "member of", "1901").new_entities == ()


def test_another_property_reads_the_object_as_its_own_kind_of_value(kb):
    with pytest.raises(KbcError, match="'York' is no date"):
        kb.review.correct(BRAM, predicate="date of birth")
    with pytest.raises(KbcError, match="an entity is needed"):
        kb.review.correct(BANK, predicate="based in")
    assert kb.review.correct(BRAM, predicate="date of birth", object="1950").triple[2].endswith("#gYear>")
