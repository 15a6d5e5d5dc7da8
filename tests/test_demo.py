import json
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.cli.main import app
from rdfkbc.demo import DOCUMENTS, SEED, corpus

# Everything that the documents state and the seed does not, from reading them.
STATED = {
    "Ada Quill / date of birth / 1979",
    "Ada Quill / place of birth / Cape Brindle",
    "Ada Quill / works for / Saltmarsh Glassworks",
    "Driftwood Instruments / founded by / Petra Lindow",
    "Felix Marden / place of birth / Kelder Bay",
    "Felix Marden / spouse / Nora Pellam",
    "Ingrid Thrale / place of birth / North Ostwick",
    "Jonas Varrow the Younger / date of birth / 1984",
    "North Ostwick / located in / Orrowan",
    "Petra Lindow / date of birth / 1990",
    "Petra Lindow / place of birth / Port Tarn",
    "Petra Lindow / studied at / Wexcombe College",
    "Saltmarsh Glassworks / based in / Cape Brindle",
    "Saltmarsh Glassworks / founding date / 1962",
}
IMPLIED = {
    "Felix Marden / relative / Nora Pellam",
    "Nora Pellam / relative / Felix Marden",
    "Nora Pellam / spouse / Felix Marden",
}


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    return KnowledgeBase(tmp_path_factory.mktemp("demo") / "a store")


@pytest.fixture(scope="module")
def tour(kb):
    return kb.demo()


def test_every_stated_fact_is_accepted_and_nothing_else(kb, tour):
    assert {str(fact) for fact in kb.facts(status="accepted")} - IMPLIED == STATED


def test_a_learned_pattern_finds_new_facts(tour):
    assert tour.pattern.wording == "X hails from Y"
    assert "hail" not in corpus.ONTOLOGY.read_text("utf-8")
    assert [fact.subject_label for fact in tour.pattern.taught_by] == ["Edda Varrow", "Martin Pellam", "Oscar Thrale"]
    assert set(map(str, tour.pattern.found)) == {fact for fact in STATED if "place of birth" in fact}


def test_an_unknown_name_becomes_an_entity(tour):
    entity = tour.new_entity
    assert entity.name == "Petra Lindow"
    assert "Lindow" not in SEED.read_text("utf-8")
    assert entity.iri.startswith(tour.report.settings.base)
    assert "Person" in entity.types
    assert set(map(str, entity.facts)) == {fact for fact in STATED if entity.name in fact}


def test_a_constraint_settles_an_ambiguous_name(tour):
    assert str(tour.ambiguity.loser) == "Jonas Varrow the Elder / date of birth / 1984"
    assert str(tour.ambiguity.rival) == "Jonas Varrow the Elder / date of birth / 1921"
    assert str(tour.ambiguity.other_reading) == "Jonas Varrow the Younger / date of birth / 1984"
    assert "functional" in tour.ambiguity.rule


def test_without_the_constraint_the_name_goes_to_the_better_known_man(tmp_path):
    ontology = tmp_path / "lax.ttl"
    ontology.write_text(corpus.ONTOLOGY.read_text("utf-8").replace(", owl:FunctionalProperty", ""), "utf-8")
    kb = KnowledgeBase(tmp_path / "kb")
    kb.build(DOCUMENTS, load=[ontology, SEED], workers=1)
    born_in_1984 = [fact.subject_label for fact in kb.facts(status="accepted") if fact.object == "1984"]
    assert born_in_1984 == ["Jonas Varrow the Elder"]


def test_a_contradiction_is_rejected_with_its_reason(tour):
    conflict = tour.contradiction
    assert str(conflict.loser) == "Saltmarsh Glassworks / founding date / 1926"
    assert str(conflict.rival) == "Saltmarsh Glassworks / founding date / 1962"
    assert (len(conflict.loser.evidence), len(conflict.rival.evidence)) == (1, 3)
    assert "functional" in conflict.rule


def test_evidence_cites_the_rows_ids_rather_than_paths(kb, tour):
    texts = {row["id"]: row["text"] for row in map(json.loads, DOCUMENTS.read_text("utf-8").splitlines())}
    cited = [evidence for fact in kb.facts() for evidence in fact.evidence]
    assert len(cited) > len(STATED)
    assert all(evidence.quote in texts[evidence.document] for evidence in cited)


def test_a_second_run_prints_the_same_results_and_its_suggestions_work(kb, tour, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = list(kb.facts())
    printed = CliRunner().invoke(app, ["demo", "--store", str(kb.store)], catch_exceptions=False)
    assert printed.exit_code == 0
    assert list(kb.facts()) == before
    for fact in (*tour.pattern.found, *tour.new_entity.facts, tour.ambiguity.other_reading, tour.contradiction.loser):
        assert f"{fact.status}  {fact}  ({fact.confidence:.2f})" in printed.stdout

    suggestions = [shlex.split(line)[1:] for line in printed.stdout.splitlines() if line.startswith("  rdfkbc ")]
    explained, answered, exported = (CliRunner().invoke(app, arguments) for arguments in suggestions)
    assert "1962" in explained.stdout
    assert "Petra Lindow" in answered.stdout
    assert exported.exit_code == 0
    assert "Petra Lindow" in Path("orrowan.trig").read_text("utf-8")


@pytest.mark.parametrize(
    ("step", "file", "content", "named"),
    [
        ("load", "seed.ttl", "<urn:a> <urn:knows> <urn:b> .", "seed.ttl"),
        ("extract", "real.jsonl", '{"id": "minutes", "text": "The board met."}', "minutes"),
        ("extract", "real.jsonl", '{"id": "fiction/gazette-1", "text": "The board met."}', "fiction/gazette-1"),
    ],
)
def test_it_refuses_a_store_that_holds_anything_else(step, file, content, named, tmp_path):
    (tmp_path / file).write_text(content)
    kb = KnowledgeBase(tmp_path / "kb")
    before = getattr(kb, step)(tmp_path / file)
    with pytest.raises(KbcError, match=f"already holds .*{named}.*--store"):
        kb.demo()
    assert kb.status() == before
