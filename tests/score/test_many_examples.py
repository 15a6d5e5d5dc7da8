"""Generated corpora, large enough for the classifier, whose true facts are known."""

import random
from itertools import product
from statistics import fmean

import numpy as np
import pytest

from rdfkbc.documents import Document
from rdfkbc.extract import ExtractionPipeline
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import literal
from rdfkbc.rdf.vocabulary import KBC, RDFS
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import Entities
from rdfkbc.score.propose import propose
from rdfkbc.score.scorer import Scorer
from rdfkbc.score.statements import Statements

FIRST = ["Ada", "Omar", "Nina", "Carl", "Dora", "Hugo", "Irene", "Jonas", "Karen", "Louis", "Mona", "Peter"]
LAST = [a + b for a, b in product(["Ash", "Bel", "Crom", "Dun", "Fair", "Hol"], ["by", "ford", "ton", "wick", "man"])]
CITIES = ["Lisbon", "Madrid", "Paris", "Rome", "Berlin", "Vienna", "Oslo", "Dublin", "Prague", "Warsaw", "Athens"]
WORDINGS = {
    "bornIn": ["{} was born in {}.", "{} is a native of {}."],
    "livesIn": ["{} lives in {}.", "{} settled in {}."],
    None: ["{} visited {}.", "{} wrote about {}."],
}


@pytest.fixture(scope="module")
def stories():
    """Each is a text and the fact that it states, whose property is None if it states none."""
    chance = random.Random(1)
    people = chance.sample([f"{first} {last}" for first, last in product(FIRST, LAST)], 330)
    facts = [(person, chance.choice(list(WORDINGS)), chance.choice(CITIES)) for person in people]
    return [(chance.choice(WORDINGS[fact[1]]).format(fact[0], fact[2]), fact) for fact in facts]


def true_facts(stories):
    return [fact for _, fact in stories if fact[1]]


def assert_finds(found, expected):
    assert len(found & set(expected)) >= 0.95 * max(len(found), len(expected))


def test_an_incomplete_seed_finds_the_rest_even_in_one_document(learn, stories):
    facts, texts = true_facts(stories), [text for text, _ in stories]
    result = learn(["\n\n".join(texts)], facts[:100])
    assert_finds(result.new, facts[100:])
    assert "Learned from 100 known facts" in result.notes
    assert any("bear" in each.pattern for each in result.kb.patterns("http://ex/bornIn"))


def test_complete_labels_give_calibrated_confidences(learn, stories):
    """A wording that the labels affirm six times in ten gets about 0.6, and a sure one nearly 1."""
    rows, doubtful = [], 0
    for text, (person, predicate, city) in stories[:270]:
        doubtful += "native" in text
        holds = predicate and not ("native" in text and doubtful % 5 < 2)
        spans = {"subject": [0, len(person)], "object": [len(text) - 1 - len(city), len(text) - 1]}
        complete = [{"span": [0, len(text)], "for": ["http://ex/bornIn", "http://ex/livesIn"]}]
        labels = [{"predicate": f"http://ex/{predicate}", **spans}] if holds else []
        rows.append({"text": text, "facts": labels, "complete": complete})
    result = learn(rows + [text for text, _ in stories[270:]])

    def mean_confidence(word):
        facts = [fact for text, fact in stories[270:] if word in text]
        return sum(result.facts[fact].confidence for fact in facts if fact in result.facts) / len(facts)

    assert mean_confidence("native") == pytest.approx(0.6, abs=0.15)
    assert mean_confidence("born") > 0.9
    assert not [key for key in result.new if key[0] in {fact[0] for _, fact in stories if not fact[1]}]
    assert "calibrat" not in result.notes


def seeded(facts, *more):
    def term(name):
        return f"<x:{name.replace(' ', '_')}>"

    names = [(term(name), RDFS.label, literal(name)) for fact in facts for name in fact[::2]]
    return Knowledge.build([*(tuple(map(term, fact)) for fact in facts), *names, *more], [], "en")


def read(knowledge, texts, cache):
    documents = [Document(f"d{number}", text) for number, text in enumerate(texts)]
    return list(ExtractionPipeline(knowledge, cache, base="x:new/").read(documents))


def test_the_order_of_documents_does_not_matter(stories, tmp_path):
    knowledge = seeded(true_facts(stories)[:80])
    readings = read(knowledge, [text for text, _ in stories], tmp_path)
    forwards = propose(knowledge, readings)
    assert propose(knowledge, readings[::-1]) == forwards
    likely = {
        forwards.passages[s].document for (s, p, _), odds in forwards.weighted.items() if p == KBC.states and odds > 0
    }
    assert_finds(likely, [f"d{number}" for number, (_, fact) in enumerate(stories) if fact[1]])


def test_all_occurrences_are_handed_over_on_request(stories, tmp_path):
    knowledge = seeded(true_facts(stories)[:3])
    readings = read(knowledge, [text for text, _ in stories[:12]], tmp_path)
    promising, everything = propose(knowledge, readings), propose(knowledge, readings, all_occurrences=True)
    assert everything.weighted.items() >= promising.weighted.items()
    assert len(promising.passages) < len(everything.passages) == sum(len(each.occurrences) for each in readings)


def test_only_facts_of_other_documents_make_an_entity_known(tmp_path):
    """Otherwise every example from a real knowledge base has two known sides, and that is all that is learned."""
    facts = [(name, "bornIn", "Lisbon") for name in ("Ada Quill", "Omar Reed")] + [("Ada Quill", "is", "Human")]
    knowledge = seeded(facts)
    corpus = Corpus(read(knowledge, ["Ada Quill was born in Lisbon.", "Omar Reed was born in Lisbon."], tmp_path))
    flags = zip(corpus.referents.items, Entities(knowledge, corpus).is_known, strict=True)
    assert {referent.name for referent, is_known in flags if is_known} == {"Lisbon"}


def test_a_pair_that_the_seed_joins_otherwise_is_a_counter_example(tmp_path):
    knowledge = seeded([("Ada Quill", "bornIn", "Lisbon"), ("Omar Reed", "livesIn", "Madrid")])
    texts = ["Ada Quill was born in Lisbon.", "Omar Reed lives in Madrid.", "Nina Fox lives in Paris."]
    corpus = Corpus(read(knowledge, texts, tmp_path))
    rows = np.flatnonzero(corpus.occurrences.left < corpus.occurrences.right)
    positive, negative = Scorer(knowledge, corpus).supervision.targets(Statements.of((row, 0, 0) for row in rows))
    assert positive.tolist() == [1, 0, 0]
    assert negative.tolist() == [0, 0.5, 0.1]


def test_a_modest_seed_leaves_the_example_phrases_in_force(learn, stories):
    texts = [text for text, _ in stories] + ["Ivan Stone originated from Boston."]
    result = learn(
        texts, true_facts(stories)[:80], ':bornIn <https://w3id.org/rdfkbc#examplePhrase> "X originated from Y" .'
    )
    assert result.facts["Ivan Stone", "bornIn", "Boston"].confidence > 0.75
    assert min(result.facts[key].confidence for key in result.new if key[1] == "bornIn") > 0.45


def test_a_regular_expression_tells_mentions_apart(tmp_path):
    """Only the second letter of a name says whether the sentence states the fact."""
    chance = random.Random(2)
    names = sorted(
        {"B" + chance.choice("ao") + "".join(chance.choices("bdfgklmnprstuei", k=7)) + "on" for _ in range(330)}
    )
    chance.shuffle(names)
    stories = [(f"{chance.choice(FIRST)} {chance.choice(LAST)}", "likes", name) for name in names]
    known = [fact for fact in stories[:200] if fact[2][1] == "a"]
    readings = read(seeded(known), [f"{person} visited {place}." for person, _, place in stories], tmp_path)

    def accuracy(knowledge):
        proposals = propose(knowledge, readings)
        odds = {
            proposals.passages[s].document: each for (s, p, _), each in proposals.weighted.items() if p == KBC.states
        }
        tested = [f"d{number}" for number in range(200, len(names))]
        found = sorted(tested, key=lambda name: -odds.get(name, -9))[: sum(name[1] == "a" for name in names[200:])]
        return fmean((f"d{number}" in found) == (names[number][1] == "a") for number in range(200, len(names)))

    assert accuracy(seeded(known)) < 0.65
    assert accuracy(seeded(known, ("<x:A>", KBC.mentionRegex, '"^Ba"'))) > 0.8
