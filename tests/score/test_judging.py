"""Reading with the pretrained judge and span proposer. The expected facts are what a reader takes from each text."""

import itertools
import json
import random
from functools import partial
from types import SimpleNamespace

import pytest
from distributed import LocalCluster

from rdfkbc import KnowledgeBase
from rdfkbc.pipeline import pretrained
from rdfkbc.pretrained import large_model
from rdfkbc.pretrained.large_model import LargeModel

NEWS = {
    "Dana Wolfe, 27, of Bridgeport, was arrested on Monday.": "Dana Wolfe / lives in / Bridgeport",
    "Tom Ash is survived by his parents, Peter Ash and Mary Ash.": "Tom Ash / parent / Mary Ash",
    "Nina Fox, a spokeswoman for Delta Corporation, declined to comment.": "Nina Fox / works for / Delta Corporation",
    "Omar Reed tied the knot with Lucy Hale in May.": "Lucy Hale / spouse / Omar Reed",
}
SILENT = [
    "Kevin Shaw flew to Boston for a day.",
    "Laura King criticised Vega Corporation.",
    "Mark Webb interviewed the wife of Paul Young.",
]
DISHES = """
:Dish a owl:Class ; rdfs:label "dish" .
:ingredient rdfs:domain :Dish ; a rdf:Property . :origin rdfs:domain :Dish ; rdfs:label "country of origin" .
"""


def rows(texts):
    return [{"id": text, "text": text} for text in texts]


def accepted(kb):
    return {str(fact) for fact in kb.facts(status=["accepted", "entailed"])}


@pytest.fixture
def computed(monkeypatch):
    """The pairs that a model has had to read."""
    pairs, compute = [], LargeModel._compute
    monkeypatch.setattr(LargeModel, "_compute", lambda self, due, done: pairs.extend(due) or compute(self, due, done))
    return pairs


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    kb = KnowledgeBase(tmp_path_factory.mktemp("news") / "kb")
    kb.build(rows([*NEWS, *SILENT]), load="starter", fast=False)
    return kb


@pytest.mark.parametrize("fact", NEWS.values())
def test_wordings_that_no_phrase_lists_are_understood(news, fact):
    assert fact in accepted(news)


def test_a_sentence_that_states_nothing_gives_nothing(news):
    assert {each.document for fact in news.facts(status="accepted") for each in fact.evidence}.isdisjoint(SILENT)


def test_a_second_run_judges_nothing_and_changes_nothing(news, computed):
    before = {str(fact): fact.confidence for fact in news.facts()}
    news.reason()
    assert computed == []
    assert {str(fact): fact.confidence for fact in news.facts()} == before


def test_subjects_and_values_that_are_no_names_are_proposed(kb, write):
    text = "Tamu pottage is made with smoked river eel and barley, and hails from Estonia."
    kb.build(rows([text]), load=write("dishes.ttl", DISHES), fast=True)
    assert accepted(kb) == set()
    kb.reason(fast=False)
    assert {"Tamu pottage / ingredient / smoked river eel", "Tamu pottage / country of origin / Estonia"} <= accepted(
        kb
    )


def test_properties_are_found_among_over_a_thousand(kb, write):
    words = ["rotor", "valve", "pollen", "harbour", "tariff", "sonnet", "glacier", "enzyme", "turbine", "fresco", "ore"]
    kinds = ["code", "colour", "weight", "rank", "index", "ratio", "width", "style", "grade", "class", "limit", "phase"]
    labels = [f"{a} {b} {c}" for a in words for b in words for c in kinds]
    turtle = "".join(f':p{n} a rdf:Property ; rdfs:label "{label}" .' for n, label in enumerate(labels))
    turtle += ':composer a rdf:Property ; rdfs:label "composer" .'
    kb.build(rows(["Cold Orchard was composed by Ada Quill."]), load=write("large.ttl", turtle), fast=False)
    assert accepted(kb) == {"Cold Orchard / composer / Ada Quill"}


def biographies(count):
    draw = random.Random(0)
    given = ["Ada", "Bram", "Cora", "Dirk", "Elsa", "Finn", "Gwen", "Hugo", "Iris", "Joel"]
    family = ["Ash", "Bell", "Cole", "Dean", "Frost", "Gray", "Hale"]
    names = draw.sample([f"{a} {b}{c}" for a in given for b in family for c in ("", "son", "ford")], count)
    cities = ["Boston", "Chicago", "Denver", "Dallas", "Seattle", "Lisbon", "Madrid"]
    ways = ["{} is a native of {}.", "{} spent a weekend in {}."]
    return {ways[number % 2].format(name, draw.choice(cities)): number % 2 == 0 for number, name in enumerate(names)}


BIRTHS = """:Person a owl:Class ; rdfs:label "person" . :Place a owl:Class ; rdfs:label "place" .
:birthPlace rdfs:label "place of birth" ; rdfs:domain :Person ; rdfs:range :Place ."""


def test_a_sample_of_verdicts_teaches_the_rest_within_the_budget(kb, write, computed):
    texts = biographies(200)
    kb.build(rows(texts), load=write("births.ttl", BIRTHS), fast=False, judgements=90)
    assert 45 <= len(computed) <= 90
    found = {each.document for fact in kb.facts(status="accepted") for each in fact.evidence}
    assert all(texts[each] for each in found)
    assert len(found) >= 90


def test_an_update_pays_little_and_gives_what_a_clean_build_does(kb, write, computed, tmp_path):
    *earlier, last = rows(biographies(100))
    options = {"load": write("births.ttl", BIRTHS), "fast": False, "judgements": 200}
    kb.build(earlier, **options)
    computed.clear()
    kb.build(write("last.jsonl", json.dumps(last)))
    assert len(computed) < 20
    (clean := KnowledgeBase(tmp_path / "clean")).build([last, *earlier], **options)
    assert {str(each): each.confidence for each in kb.facts()} == {str(each): each.confidence for each in clean.facts()}


def test_a_cluster_that_loses_a_worker_judges_as_one_machine_does(kb, write, tmp_path, monkeypatch):
    texts, options = rows(biographies(60)), {"fast": False, "judgements": 100}
    kb.build(texts, load=write("births.ttl", BIRTHS), **options)
    monkeypatch.delattr(large_model, "_load")  # only the workers can run a model now
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        victims = [cluster.workers[0].process.process]

        def kill_one(step, done=0, total=None):
            if step.startswith("Judging") and done and victims:
                victims.pop().kill()

        remote = KnowledgeBase(tmp_path / "remote", progress=kill_one)
        remote.load(write("births.ttl", BIRTHS))
        remote.extract(texts, **options)
        remote.reason(scheduler=cluster.scheduler_address)
    assert not victims
    assert list(remote.facts()) == list(kb.facts()) != []


def test_a_sample_spends_a_tenth_of_the_budget_and_its_estimate_follows_the_models_pace(
    kb, write, computed, monkeypatch
):
    texts, budget = rows(biographies(200)), 300
    monkeypatch.setattr(pretrained, "_TIMED", 3)
    monkeypatch.setattr(pretrained, "time", SimpleNamespace(process_time=partial(next, itertools.count(0, 3000))))
    report = kb.build(texts, load=write("births.ttl", BIRTHS), sample=120, fast=False, judgements=budget, workers=2)
    assert 15 < len(computed) <= budget / 10 + 4
    assert report.estimated_seconds == pytest.approx(1000 * budget / 2, rel=0.01)
    assert any("a tenth" in note for note in kb.reason().notes)
    assert not any("a tenth" in note for note in kb.build(texts, judgements=30).notes)
    assert not any("a tenth" in note for note in kb.build(texts, sample=5).notes)


def test_fast_runs_no_large_model_and_is_remembered(kb, write, monkeypatch):
    monkeypatch.delenv("RDFKBC_FAST")
    monkeypatch.delattr(LargeModel, "__init__")
    kb.build(rows(["Pottage is from Estonia."]), load=write("dishes.ttl", DISHES), fast=True)
    assert kb.reason().settings.fast
