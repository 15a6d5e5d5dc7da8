"""Scores are checked against counts made on paper from small inputs."""

import json
import random
from xml.etree import ElementTree

import pytest
from sklearn.calibration import calibration_curve
from typer.testing import CliRunner

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.cli.main import app
from rdfkbc.evaluation.plots import svg_plot, text_plot
from rdfkbc.evaluation.scores import Bin, Case, Evaluation

ONTOLOGY = """
@prefix : <http://ex/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:spouse a owl:SymmetricProperty ; rdfs:label "spouse" .
:parent owl:inverseOf :child .
:born a owl:FunctionalProperty ; rdfs:range xsd:date .
:ann rdfs:label "Ann Quill" . :bob rdfs:label "Bob Reed" .
:eve :spouse :max .
"""

CANDIDATES = """subject,predicate,object,confidence
:ann,:spouse,:bob,0.9
:ann,:spouse,:cy,0.8
:ann,:parent,:dee,0.7
:ann,:born,1950-03-01,0.95
:ann,:born,1960,0.6
:bob,:born,1940,0.75
:bob,:likes,:cy,0.99
"""


@pytest.fixture(scope="module")
def weighed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weighed")
    (folder / "ontology.ttl").write_text(ONTOLOGY)
    (folder / "candidates.csv").write_text(CANDIDATES)
    kb = KnowledgeBase(folder / "kb")
    kb.load(folder / "ontology.ttl", folder / "candidates.csv")
    kb.reason()
    return kb


def counts(scores):
    return scores.right, scores.accepted, scores.found, scores.gold


def run(store, *arguments):
    return CliRunner().invoke(app, [*map(str, arguments), "--store", str(store)])


def test_triples_match_through_axioms_and_finer_dates(weighed, write):
    gold = """:bob :spouse :ann . :dee :child :ann . :ann :born "1950"^^xsd:gYear .
              :bob :born "1940-05-05"^^xsd:date . :cy :spouse :dee ."""
    evaluation = weighed.evaluate(write("gold.ttl", gold))
    # `likes` is not judged, because the gold never uses it.
    assert counts(evaluation.overall) == (3, 5, 3, 5)
    assert counts(evaluation.properties["http://ex/spouse"]) == (1, 2, 1, 2)
    assert [str(case) for case in evaluation.wrong] == ["Ann Quill / spouse / cy", "Bob Reed / born / 1940"]
    assert {str(case) for case in evaluation.missed} == {"Bob Reed / born / 1940-05-05", "cy / spouse / dee"}
    assert evaluation.warnings == ()


def test_a_table_of_names_is_gold_and_a_near_miss_shows_its_confidence(weighed, write):
    gold = "subject,predicate,object\nAnn Quill,spouse,Bob Reed\nAnn Quill,:born,1960\n"
    evaluation = weighed.evaluate(write("gold.csv", gold))
    assert counts(evaluation.overall) == (1, 4, 1, 2)
    [missed] = evaluation.missed
    # Exactly one of the two dates, or neither: the odds are 19, 1.5 and 1.
    assert missed.confidence == pytest.approx(1.5 / 21.5, abs=0.01)


def test_gold_that_is_in_the_seed_is_warned_of_and_not_found_for_free(weighed, write):
    evaluation = weighed.evaluate(write("gold.ttl", ":eve :spouse :max . :ann :spouse :bob ."))
    assert (evaluation.overall.found, evaluation.overall.gold) == (1, 2)
    assert "1 of the 2 gold facts are in the seed" in evaluation.warnings[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("gold.ttl", ':ann rdfs:label "Ann" .', "holds no facts"),
        ("gold.jsonl", '{"id": "a", "text": "Words."}', "no document here has labelled"),
        ("gold.jsonl", "{", "line 1"),
    ],
)
def test_useless_gold_is_refused(weighed, write, name, content, message):
    with pytest.raises(KbcError, match=message):
        weighed.evaluate(write(name, content))


def test_the_command_prints_a_table_json_and_a_plot(weighed, write, tmp_path):
    gold = write("gold.ttl", ":ann :spouse :bob .")
    table = run(weighed.store, "evaluate", gold, "--plot", tmp_path / "plot.svg").stdout
    assert "all 0.500 1.000 0.667 2 1" in " ".join(table.split())
    assert "Ann Quill / spouse / cy (0.80)" in table
    assert len(ElementTree.parse(tmp_path / "plot.svg").findall("{*}circle")) == 2
    answer = json.loads(run(weighed.store, "evaluate", gold, "--format", "json").stdout)
    assert answer["calibration_error"] == pytest.approx((0.1 + 0.8) / 2)
    assert run(weighed.store, "evaluate", gold, "--plot", "plot.png").exit_code == 2


def test_bins_agree_with_scikit_learn():
    draw = random.Random(0)
    chances = [draw.random() for _ in range(500)]
    truths = [draw.random() < chance**2 for chance in chances]
    cases = [Case("p", "s", "p", "o", truth, chance) for truth, chance in zip(truths, chances, strict=True)]
    bins = Evaluation.of(cases, []).calibration
    precision, confidence = calibration_curve(truths, chances, n_bins=10)
    assert [each.precision for each in bins] == pytest.approx(precision)
    assert [each.confidence for each in bins] == pytest.approx(confidence)


def test_plots_put_precision_against_confidence():
    bins = [Bin(0.7, 8, 0.75, 0.5)]
    assert text_plot(bins)[1].endswith("#" * 20 + "." * 10 + "|" + "." * 10)
    dot = ElementTree.fromstring(svg_plot(bins)).find("{*}circle")
    assert (dot.get("cx"), dot.get("cy")) == ("285.0", "210.0")


# Documents

SEED = """
@prefix : <http://ex/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:founded rdfs:label "founded" .
:ann rdfs:label "Ann Quill" ; :founded :acme . :acme rdfs:label "Acme Mills" .
:bob rdfs:label "Bob Reed" ; :founded :beta . :beta rdfs:label "Beta Foods" .
"""
TAUGHT = ["Ann Quill founded Acme Mills.", "Bob Reed founded Beta Foods."]


def labelled(name, text, pairs, complete=True):
    def span(words):
        return [text.index(words), text.index(words) + len(words)]

    facts = [{"subject": span(a), "predicate": "http://ex/founded", "object": span(b)} for a, b in pairs]
    regions = [{"span": [0, len(text)], "for": ["http://ex/founded"]}] if complete else []
    return {"id": name, "text": text, "facts": facts, "complete": regions}


GOLD = [
    labelled("right", "Carol Stone founded Delta Systems.", [("Carol Stone", "Delta Systems")]),
    labelled("missed", "Orion Group is the work of Dan Frost.", [("Dan Frost", "Orion Group")]),
    labelled("wrong", "Emma Hart founded Zenith Bank.", []),
    labelled("unjudged", "Fred Lane founded Nova Motors.", [], complete=False),
]


def lines(records):
    return "\n".join(map(json.dumps, records))


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    (folder / "seed.ttl").write_text(SEED)
    (folder / "texts.jsonl").write_text(lines({"id": text, "text": text} for text in TAUGHT))
    kb = KnowledgeBase(folder / "kb")
    kb.build(folder / "texts.jsonl", load=folder / "seed.ttl")
    return kb


def test_new_documents_are_scored_where_complete_and_leave_the_store_alone(taught, write):
    before = taught.status()
    evaluation = taught.evaluate(write("gold.jsonl", lines(GOLD)))
    assert counts(evaluation.overall) == (1, 2, 1, 2)
    assert [(case.document, case.quote) for case in evaluation.wrong] == [("wrong", GOLD[2]["text"])]
    assert [(str(case), case.quote) for case in evaluation.missed] == [
        ("Dan Frost / founded / Orion Group", GOLD[1]["text"])
    ]
    assert evaluation.warnings == ()
    assert taught.status() == before


def test_labels_by_iri_and_gold_without_complete_regions(taught, write):
    fact = {"subject": "http://ex/ann", "predicate": "http://ex/founded", "object": "http://ex/acme"}
    gold = [{"id": text, "text": text, "facts": [fact]} for text in TAUGHT]
    evaluation = taught.evaluate(write("gold.jsonl", lines(gold)))
    # The second document states another fact than its label.
    assert counts(evaluation.overall) == (1, 2, 1, 2)
    assert "taken as complete" in evaluation.warnings[0]
    assert "1 of the 2 gold facts were found and are in the seed" in evaluation.warnings[1]


def test_gold_documents_that_were_trained_on_are_warned_of(kb, write):
    gold = write("gold.jsonl", lines(GOLD[:1]))
    kb.build(gold)
    assert "1 of the 1 gold documents were extracted with labels" in kb.evaluate(gold).warnings[0]


def test_patterns_are_listed_with_their_support(taught):
    [pattern] = taught.patterns("founded")
    assert (pattern.property, pattern.pattern, pattern.support) == ("http://ex/founded", "X <nsubj found >dobj Y", 2)
    assert taught.patterns() == [pattern]
    assert "X <nsubj found >dobj Y" in run(taught.store, "patterns").stdout
    with pytest.raises(KbcError, match="Nothing is called"):
        taught.patterns("funded")
