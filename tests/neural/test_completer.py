"""The completer as users meet it. The tiny encoder knows no words, so all is learned from a few dozen facts."""

import json
import shutil
from random import Random

import pytest
import torch
from typer.testing import CliRunner

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.cli.main import app
from rdfkbc.neural.completer.ranker import NAMES, Lists, Ranker
from rdfkbc.neural.training import seeded

TOWNS = ["Tarn", "Vell", "Osk", "Brume", "Quarn", "Sele", "Dorn", "Ithy"]
ONTOLOGY = """
@prefix : <http://ex/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:born a owl:FunctionalProperty ; rdfs:label "place of birth" ; rdfs:domain :Person ; rdfs:range :Town .
:died rdfs:label "place of death" .  :native owl:inverseOf :born .  :Person owl:disjointWith :Town .
:age rdfs:range <http://www.w3.org/2001/XMLSchema#integer> .
"""


def person(name, born, died, *, reverse=False):
    clauses = " and ".join([f"was born in {born}", f"died at {died}"][:: -1 if reverse else 1])
    return f':{name} a :Person ; rdfs:label "{name}" ; rdfs:comment "{name} {clauses}." .'


def seed_lines(people):
    random = Random(0)
    lines = [f':{town} a :Town ; rdfs:label "{town}" .' for town in TOWNS]
    for number in range(people):
        born, died = random.sample(TOWNS, 2)
        lines += [person(f"P{number}", born, died, reverse=number % 2), f":P{number} :born :{born} ; :died :{died} ."]
    return lines


def trained(folder, lines, encoder):
    (folder / "seed.ttl").write_text(ONTOLOGY + "\n".join(lines), "utf-8")
    kb = KnowledgeBase(folder / "kb")
    kb.load(folder / "seed.ttl")
    kb.train("completer", encoder=encoder)
    return kb


@pytest.fixture(scope="module")
def shared(tmp_path_factory, encoder_folder):
    """The people and the town that are asked about come after training."""
    folder = tmp_path_factory.mktemp("completer")
    kb = trained(folder, seed_lines(16), encoder_folder)
    later = [person("Ada", "Vell", "Osk"), person("Bo", "Yarrow Fen", "Tarn", reverse=True)]
    later += [':Cy a :Person ; rdfs:label "Cy" ; rdfs:comment "Cy visited far." .', ':Yarrow rdfs:label "Yarrow Fen" .']
    (folder / "later.ttl").write_text(ONTOLOGY + "\n".join([*later, ":Yarrow a :Town ."]), "utf-8")
    kb.load(folder / "later.ttl")
    return kb


@pytest.fixture
def own(shared, tmp_path):
    return KnowledgeBase(shutil.copytree(shared.store, tmp_path / "copy"))


def firsts(predictions):
    return [(each.subject_label, each.object_label, each.words) for each in predictions]


def test_it_reads_the_answer_for_each_property_and_shows_the_words(shared):
    assert firsts(shared.complete("Ada", ":Bo", predicate="place of birth", top=1)) == [
        ("Ada", "Vell", ("born in Vell",)),
        ("Bo", "Yarrow Fen", ("born in Yarrow Fen",)),
    ]
    died = shared.complete(["http://ex/Ada", "bo"], predicate="http://ex/died", top=1)
    assert [each.object_label for each in died] == ["Osk", "Tarn"]


def test_it_finds_subjects_and_takes_a_property_that_has_no_facts_from_its_inverse(shared):
    assert firsts(shared.complete("Vell", predicate=":born", heads=True, top=1)) == [("Ada", "Vell", ("born in Vell",))]
    assert [each.object_label for each in shared.complete("Vell", predicate=":native", top=1)] == ["Ada"]


def test_without_entities_it_takes_those_of_the_domain_that_lack_a_value(shared):
    scores = {each.subject_label: each.score for each in shared.complete(predicate=":born", top=1)}
    assert list(scores) == ["Ada", "Bo", "Cy"]
    assert scores["Cy"] < 0.5 < min(scores["Ada"], scores["Bo"])


def test_known_values_and_disjoint_classes_are_no_answers(shared):
    found = list(shared.complete("P0", predicate=":born", top=1000))
    known = Random(0).sample(TOWNS, 2)[0]
    assert sorted(each.object_label for each in found) == sorted({*TOWNS, "Yarrow Fen"} - {known})
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)


def test_an_answer_depends_neither_on_the_other_questions_nor_on_the_cache(own):
    together = list(own.complete("Cy", "P3", "Ada", predicate=":died", top=30))
    (own.store / "cache" / "descriptions.sqlite").write_text("damaged")
    assert list(own.complete("Ada", predicate=":died", top=30)) == [
        each for each in together if each.subject[-3:] == "Ada"
    ]


def test_added_predictions_are_checked_listed_repeatable_and_removable(own, write):
    own.load(write("rival.csv", "subject,predicate,object,confidence\n:Bo,:born,:Dorn,0.99999\n"))
    own.complete(predicate=":born", top=2, add=True)
    own.reason()
    own.complete("Ada", predicate=":born", top=2, add=True)
    assert not own.status().out_of_date
    assert {str(fact): bool(fact.predicted) for fact in own.facts()} == {
        "Ada / place of birth / Vell": True,
        "Bo / place of birth / Dorn": False,
    }
    assert "Rival: Bo / place of birth / Dorn" in str(own.explain("Bo", ":born", "Yarrow Fen"))
    assert next(own.facts()).predicted.model == own.status().models["completer"].iri

    own.complete("Ada", predicate=":born", top=1, add=True)
    own.reason()
    assert {fact.subject_label for fact in own.facts(status="rejected")} == {"Bo", "Cy"}
    assert "predictions:born" in [source.name for source in own.status().sources]
    own.remove("predictions:born")
    own.reason()
    assert [str(fact) for fact in own.facts()] == ["Bo / place of birth / Dorn"]


def test_with_no_other_entity_there_is_no_answer(own, write):
    own.remove([source.path for source in own.status().sources])
    own.load(write("ontology.ttl", ":born a owl:ObjectProperty ."))
    with pytest.raises(KbcError, match="has no entities"):
        own.complete(predicate=":born")
    own.load(write("one.ttl", person("Ada", "Vell", "Osk")))
    assert list(own.complete("Ada", predicate=":born")) == []


def test_the_command_prints_json_lines_and_a_table(shared):
    command = ["complete", "Ada", "--predicate", ":born", "--top", "2", "--store", str(shared.store)]
    lines = [json.loads(line) for line in CliRunner().invoke(app, [*command, "--format", "jsonl"]).stdout.splitlines()]
    assert [lines[0][key] for key in ("subject", "predicate", "object")] == [
        f"http://ex/{n}" for n in ("Ada", "born", "Vell")
    ]
    assert len(lines) == 2 and lines[0]["score"] > lines[1]["score"] and lines[0]["words"] == ["born in Vell"]
    heading, first, _ = CliRunner().invoke(app, command).stdout.splitlines()
    assert heading == "Ada / place of birth / ?: predicted" and first.split()[1:] == ["Vell", "“born", "in", "Vell”"]


@pytest.mark.parametrize(
    ("entity", "predicate", "message"),
    [("Nobody", ":born", "No loaded entity"), ("Ada", ":bron", "No loaded property"), ("Ada", ":age", "only predicts")],
)
def test_wrong_names_are_explained(shared, entity, predicate, message):
    with pytest.raises(KbcError, match=message):
        shared.complete(entity, predicate=predicate)


def test_it_asks_for_training_and_for_facts(kb, write):
    kb.load(write("few.ttl", ":a :knows :b ."))
    with pytest.raises(KbcError, match="train completer"):
        kb.complete(predicate=":knows")
    with pytest.raises(KbcError, match="needs 5, and the store has 1"):
        kb.train("completer")


def test_it_learns_what_no_text_spells_out_and_training_repeats_in_any_order(tmp_path, encoder_folder, monkeypatch):
    monkeypatch.setattr("rdfkbc.neural.completer.learning._ENOUGH_FACTS", 1)
    trades = {"lives": "Tarn", "works": "Vell", "founded": "Osk"}
    lines = [f':{town} rdfs:label "{town}" .' for town in TOWNS]
    for number in range(420):
        word, town = list(trades.items())[number % 3]
        lines += [f':x{number} rdfs:label "x" ; rdfs:comment "{word}" .', f":x{number} :died :{town} ." * (number > 2)]
    for name in "ab":
        (tmp_path / name).mkdir()
    one, other = trained(tmp_path / "a", lines, encoder_folder), trained(tmp_path / "b", lines[::-1], encoder_folder)
    found = list(one.complete(":x0", ":x1", ":x2", predicate=":died", top=1))
    assert [each.object_label for each in found] == list(trades.values())
    assert one.status().models == other.status().models or torch.cuda.is_available()


def test_calibration_tames_a_ranker_that_is_too_sure():
    features = torch.zeros(2000, 2, len(NAMES))
    features[:, 0, NAMES.index("named")] = 5
    ones, is_right = torch.ones(2000), torch.arange(2000) % 10 < 7
    lists = Lists(0 * ones.long(), features, torch.ones(2000, 2, dtype=torch.bool), -30 * ones, ones)
    with seeded(0):
        ranker = Ranker(2)
    assert ranker.probabilities(ranker(lists), ones)[0, 0] > 0.99
    ranker.calibrate(lists, torch.stack([is_right, ~is_right, 0 * ones], 1))
    assert ranker.probabilities(ranker(lists), ones)[0, :2].tolist() == pytest.approx([0.7, 0.3], abs=0.02)
