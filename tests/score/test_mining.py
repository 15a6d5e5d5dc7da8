import random
from itertools import permutations, product

import numpy as np
import pyoxigraph as ox
import pytest

from rdfkbc.documents import Document
from rdfkbc.documents.document import CompleteRegion, LabelledFact
from rdfkbc.evidence.reading import Meaning, Mention, Occurrence, Reading, Referent, Sentence, Source
from rdfkbc.knowledge import Knowledge
from rdfkbc.logic.rules import parse_rules
from rdfkbc.rdf.terms import value_of
from rdfkbc.rdf.vocabulary import KBC, OWL, RDF, VAR
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.mining.counts import RuleCounts
from rdfkbc.score.mining.graph import Facts, Form, rule_key
from rdfkbc.score.mining.miner import MinedRules
from rdfkbc.score.mining.wording import MinedRule
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision.alignment import align_labels


def facts_of(triples):
    return Facts(*np.array(sorted(triples)).T, np.ones(len(triples)))


@pytest.mark.parametrize("seed", range(3))
def test_counts_agree_with_nested_loops(seed):
    rng, things = random.Random(seed), range(9)
    triples = {(s, p, o) for s, o in permutations(things, 2) for p in range(2) if rng.random() < 0.2}
    counts = RuleCounts(facts_of(triples), 0)

    def step(number, x, y):
        return ((y, number // 2, x) if number % 2 else (x, number // 2, y)) in triples

    def check(form, steps, head, cases, holds):
        support, total = counts.counts(rule_key(form, *(np.array([each]) for each in steps), head=head))
        assert (support[0], total[0]) == (sum(holds(*each) for each in cases), len(cases))

    for first, head in product(range(4), range(2)):
        pairs = list(permutations(things, 2))
        known = [pair for pair in pairs if step(2 * head, *pair)]
        has_head = lambda *pair, known=known: pair in known  # noqa: E731
        others = lambda x, y, first=first: any(step(first, x, z) for z in things if z != y)  # noqa: E731
        if first != 2 * head:
            check(Form.PAIR, [first], head, [pair for pair in pairs if step(first, *pair)], has_head)
        for second in range(4):
            joined = [(x, y) for x, y in pairs if any(step(first, x, z) and step(second, z, y) for z in things)]
            check(Form.CHAIN, [first, second], head, joined, has_head)
        check(Form.SUBJECT, [first], head, known, others)
        check(Form.OBJECT, [first], head, [pair[::-1] for pair in known], others)


def test_a_large_graph_with_a_hub_is_sampled(monkeypatch):
    monkeypatch.setattr("rdfkbc.score.mining.counts._MOST_PATHS", 20_000)
    triples = {each for n in range(1, 5000) for each in ((n, 0, 0), (n, 1, 5000 + n), (5000 + n, 2, n))}
    counts = RuleCounts(facts_of(triples), 0)
    inverse = rule_key(Form.PAIR, np.array([3]), head=2)
    assert counts.share < 0.5 and inverse in counts.implications()
    assert counts.counts(inverse)[0] / counts.share == pytest.approx(5000, rel=0.15)


IN, COUNTRY = "<x:in>", "<x:nation>"
PAIRS = [(0, 1), (1, 2), (0, 2)]
CHAIN = MinedRule(Form.CHAIN, (("x", IN, "z"), ("z", COUNTRY, "y")), ("x", COUNTRY, "y")).name


def reading(name, holds, about=None):
    """A village, a region and a country. `holds` says which of the three statements are labelled true, if any are."""
    terms = [f"<x:{about or name}/{at}>" for at in range(3)]
    words, tags = (name, "b", "c"), ("X",) * 3
    sentence = Sentence(words, (0, 2, 4), (1, 3, 5), words, tags, tags, (0, 0, 0), ("ROOT", "dep", "dep"), ())
    mentions = tuple(Mention((2 * at, 2 * at + 1), 0, at, at + 1, at, "", Source.NAME, at) for at in range(3))
    referents = tuple(Referent(f"<r:{term[1:]}", "", "", (Meaning(term, 1.0),)) for term in terms)
    labels = {}
    if holds:
        facts = zip(PAIRS, (IN, COUNTRY, COUNTRY), holds, strict=True)
        labels["facts"] = tuple(LabelledFact(terms[s], p, terms[o]) for (s, o), p, is_true in facts if is_true)
        labels["complete"] = (CompleteRegion((0, 5), frozenset([IN, COUNTRY])),)
    occurrences = tuple(Occurrence(*pair, "X Y") for pair in PAIRS)
    return Reading(Document(name, f"a b c {name}", **labels), (sentence,), mentions, referents, occurrences)


def mine(follows, *, seed=(), left_out=(), about=None):
    """The scorer gives "village, country" even odds. Returns those of two new texts: with a premise, and without."""
    rng = random.Random(0)
    premises = [rng.random() < 0.5 for _ in range(200)]
    readings = [reading(f"d{n:03}", (each, True, follows(each, rng))) for n, each in enumerate(premises)]
    corpus = Corpus([*readings, reading("new1", None, about), reading("new2", None, about)])
    declared = [(each, RDF.type, OWL.ObjectProperty) for each in (IN, COUNTRY)]
    knowledge = Knowledge.build([*declared, *seed], [], "en")
    scores = Statements.of(
        row
        for n, each in enumerate([*premises, True, False])
        for row in ((3 * n, 0, 0.99 if each else 0.01), (3 * n + 1, 1, 0.99), (3 * n + 2, 1, 0.5))
    )
    mined = MinedRules(knowledge, corpus, align_labels(knowledge, corpus), scores, left_out=left_out)
    return mined, mined.applied_to(scores).probability[[-4, -1]]


def test_a_rule_that_the_labels_bear_out_moves_the_scores_of_new_text():
    mined, (with_premise, without) = mine(lambda premise, _: premise)
    assert with_premise > 0.8 and without < 0.2
    header = f"@prefix kbc: <{KBC.address}> . @prefix var: <{VAR.address}> . @prefix rdfs: <x:> ."
    turtle = header + "\n".join(value_of(o) for _, p, o in mined.records() if p == RDF.value)
    triples = [tuple(map(str, each.triple)) for each in ox.parse(turtle, ox.RdfFormat.TURTLE)]
    rules = {rule.name: rule for rule in parse_rules(triples, "mined.ttl")}
    assert rules[CHAIN].body == ((VAR.x, IN, VAR.z), (VAR.z, COUNTRY, VAR.y))
    assert rules[CHAIN].head == (VAR.x, COUNTRY, VAR.y) and rules[CHAIN].weight > 0 and not rules[CHAIN].forbids


def test_the_rule_that_moved_a_statement_is_recorded():
    mined, _ = mine(lambda premise, _: premise)
    new = Statements.of([(602, 1, 1), (605, 1, 1)])
    raised = [each for each in mined.effects(new, {602: "<x:with>", 605: "<x:without>"}) if each[1] == KBC.raises]
    assert [occurrence for rule, _, occurrence in raised if rule == CHAIN] == ["<x:with>"]


def test_explain_names_the_rule_that_moved_a_score(kb, write):
    """In the labels, one who visits a town lives there just if the text also has them born there."""

    def story(number, is_native):
        name, town = f"Ann {'BCDFGHKLMN'[number % 10]}{'aeiou'[number // 10 % 5]}{'lrmt'[number // 50]}son", "Boston"
        text = f"{name} was {'born' if is_native else 'ill'} in {town}. " + "It rained. " * 2 + f"{name} loves {town}."
        person, born, loved = [0, len(name)], text.index(town), text.rindex(town)
        second = [text.rindex(name), text.rindex(name) + len(name)]
        facts = [
            {"subject": person, "predicate": "http://ex/bornIn", "object": [born, born + 6]},
            {"subject": second, "predicate": "http://ex/livesIn", "object": [loved, loved + 6]},
        ]
        complete = [{"span": [0, len(text)], "for": ["http://ex/bornIn", "http://ex/livesIn"]}]
        return {"id": str(number), "text": text, "facts": facts * is_native, "complete": complete}

    new = {"id": "new", "text": story(150, True)["text"]}
    ontology = write("o.ttl", ":bornIn a owl:ObjectProperty . :livesIn a owl:ObjectProperty .")
    kb.build([*(story(number, number % 3 > 0) for number in range(120)), new], load=ontology)
    explanation = str(kb.explain("Ann Batson", ":livesIn", "Boston"))
    assert "Raised by the mined rule <urn:rdfkbc:rule:" in explanation
    assert "(if x “bornIn” y, then x “livesIn” y is more likely)" in explanation


def test_labels_that_follow_no_rule_leave_the_scores_alone():
    _, scores = mine(lambda _, rng: rng.random() < 0.5)
    assert scores == pytest.approx([0.5, 0.5], abs=0.06)


def test_what_another_document_states_is_no_premise():
    _, (with_premise, without) = mine(lambda premise, _: premise, about="same")
    assert with_premise > 0.8 and without < 0.2


def test_a_seed_fact_is_a_premise():
    _, (_, by_seed) = mine(lambda premise, _: premise, seed=[("<x:new2/0>", IN, "<x:new2/1>")])
    assert by_seed > 0.8


def test_vetoed_rules_are_not_applied():
    names = set()
    while len(mined := mine(lambda premise, _: premise, left_out=names)[0]):
        found = {name for name, _, _ in mined.records()}
        assert not names & found
        names |= found
    assert CHAIN in names
    assert mine(lambda premise, _: premise, left_out=names)[1].tolist() == [0.5, 0.5]


def test_a_listed_rule_can_be_adopted_and_vetoed(learn, write):
    seed = [fact for n in "ABCDEFGH" for fact in ((f"{n}na", "parent", f"{n}bo"), (f"{n}bo", "child", f"{n}na"))] + [
        ("Ida", "parent", "Jon")
    ]
    kb = learn(["Ida met Jon."], seed, ":parent a owl:ObjectProperty . :child a owl:ObjectProperty .").kb
    header, *rules = kb.rules("child").split("\n\n")
    [inverse] = (each for each in rules if "(var:y <http://ex/parent> var:x)" in each)
    assert "kbc:support 8 ; kbc:confidence 0.889" in inverse

    def derives(turtle):
        kb.load(write("chosen.ttl", turtle))
        kb.reason()
        assert inverse not in kb.rules()
        return kb.query("ASK { <http://ex/Jon> <http://ex/child> <http://ex/Ida> }")

    assert derives(header + inverse)
    assert not derives(f"{header}{inverse} {inverse.split()[0]} kbc:vetoed true .")
