"""Scored statements with chosen probabilities, through the bundled rules to statuses and confidences."""

import math
import random
from collections import defaultdict
from types import SimpleNamespace

import pytest

from rdfkbc.logic.atoms import atoms_query
from rdfkbc.logic.given import create_given
from rdfkbc.logic.grounding import ground
from rdfkbc.logic.inference import infer
from rdfkbc.logic.problem import pose
from rdfkbc.logic.program import complete_program
from rdfkbc.logic.verdicts import Status, judge
from rdfkbc.rdf.terms import literal, short_name
from rdfkbc.rdf.vocabulary import KBC, OWL, RDF, RDFS, XSD, Namespace
from rdfkbc.tables import scratch_tables

EX = Namespace("http://ex/")
PROPERTIES = [EX.bornIn, EX.birthplaceOf, EX.spouse, EX.knows, EX.visited]
AXIOMS = [
    (EX.bornIn, RDF.type, OWL.FunctionalProperty),
    (EX.bornIn, OWL.inverseOf, EX.birthplaceOf),
    (EX.bornIn, RDFS.range, EX.Place),
    (EX.spouse, RDF.type, OWL.SymmetricProperty),
    (EX.spouse, RDFS.subPropertyOf, EX.knows),
    (EX.spouse, RDFS.domain, EX.Person),
    (EX.Person, OWL.disjointWith, EX.Place),
]


def logit(probability):
    return math.log(probability / (1 - probability))


class Text:
    def __init__(self):
        self.certain, self.weighted, self.occurrences = list(AXIOMS), {}, 0

    def state(self, subject, property_, value, probability, modality=None):
        """Each side is a name, or the prior of each of several."""
        self.occurrences += 1
        occurrence = EX[f"o{self.occurrences}"]
        for role, side in ((KBC.left, subject), (KBC.right, value)):
            mention = EX[f"{short_name(role)}{self.occurrences}"]
            self.certain.append((occurrence, role, mention))
            if isinstance(side, str):
                self.certain.append((mention, KBC.means, EX[side]))
            else:
                self.weighted |= {(mention, KBC.means, EX[name]): 10 + math.log(prior) for name, prior in side.items()}
        self.weighted[occurrence, KBC.states, EX[property_]] = logit(probability)
        self.certain += [(occurrence, KBC.modality, modality)] if modality else []
        return occurrence

    def reason(self, threshold=0.3):
        with scratch_tables() as tables:
            axioms = create_given(tables, atoms_query(tables, "text", self.certain, self.weighted.items()))
            grounding = ground(tables, complete_program(axioms, []))
            inference = infer(pose(grounding), tables, dict.fromkeys(PROPERTIES, threshold))
            terms, atoms = dict(tables.rows("FROM terms")), tables.rows("SELECT s, p, o FROM atoms ORDER BY id")
        verdicts = judge(inference)
        violations = dict(zip(*verdicts.rule_links[KBC.violates], strict=True))
        return {
            " ".join(short_name(terms[term]) for term in atom): SimpleNamespace(
                status=verdicts.statuses[number],
                confidence=round(inference.confidences[number], 4),
                violates=grounding.rules[violations[number]].name if number in violations else None,
                tie=inference.ties[number],
                evidence=sorted(verdicts.evidence[2][verdicts.evidence[0] == number].round(2)),
            )
            for number, atom in enumerate(atoms)
            if terms[atom[1]] in PROPERTIES
        }


@pytest.fixture
def text():
    return Text()


def random_text(rng):
    text, names = Text(), [f"n{number}" for number in range(rng.randint(4, 14))]

    def side():
        prior = rng.uniform(0.5, 0.9)
        return rng.choice([*rng.sample(names, 3), dict(zip(rng.sample(names, 2), (prior, 1 - prior), strict=True))])

    for pattern in range(3):
        text.certain.append((EX[f"p{pattern}"], KBC.scale, literal("0.1", XSD.decimal)))
        text.weighted[EX[f"p{pattern}"], KBC.isPatternFor, rng.choice(PROPERTIES)] = rng.uniform(-2, 0)
    for _ in range(rng.randint(5, 25)):
        fact = side(), short_name(rng.choice(PROPERTIES)), side()
        for _ in range(rng.choice([1, 1, 2, 5])):
            probability = rng.choice([rng.uniform(0.1, 0.55), rng.uniform(0.1, 0.99)])
            occurrence = text.state(*fact, probability, KBC.Negated if rng.random() < 0.1 else None)
            text.certain.append((EX[f"p{rng.randrange(3)}"], KBC.occurs, occurrence))
    for number in range(rng.randint(0, 3)):
        text.weighted[EX[f"s{number}"], rng.choice(PROPERTIES), EX[f"v{number}"]] = rng.uniform(-1, 1)
    return text


@pytest.mark.parametrize("seed", range(25))
def test_nothing_is_accepted_below_a_fact_that_no_rule_rejects(seed):
    rng = random.Random(seed)
    facts = random_text(rng).reason(rng.choice([0.2, 0.3, 0.5]))
    accepted, rejected = defaultdict(list), defaultdict(list)
    for name, fact in facts.items():
        if fact.status == Status.ACCEPTED:
            accepted[name.split()[1]].append(fact.confidence)
        elif fact.status == Status.REJECTED and not fact.violates:
            rejected[name.split()[1]].append(fact.confidence)
    assert accepted
    for property_, confidences in accepted.items():
        assert min(confidences) >= max(rejected[property_], default=0)


def test_the_threshold_decides_and_a_lone_statement_keeps_its_probability(text):
    text.state("ada", "spouse", "bob", 0.32)
    text.state("cy", "spouse", "di", 0.28)
    facts = text.reason()
    assert (facts["ada spouse bob"].status, facts["ada spouse bob"].confidence) == (Status.ACCEPTED, 0.32)
    assert (facts["cy spouse di"].status, facts["cy spouse di"].confidence) == (Status.REJECTED, 0.28)


def test_an_ambiguous_name_lowers_a_fact_only_to_the_probability_of_its_meaning(text):
    text.state("ada", "visited", {"tarn": 0.6, "york": 0.4}, 0.35)
    text.state("bob", "visited", {"tarn": 0.6, "york": 0.4}, 0.9)
    facts = text.reason()
    assert (facts["ada visited tarn"].status, facts["ada visited tarn"].confidence) == (Status.ACCEPTED, 0.35)
    assert facts["bob visited tarn"].confidence == pytest.approx(0.6, abs=0.01)


def test_weak_statements_do_not_add_up_in_either_direction(text):
    text.state("ada", "bornIn", "tarn", 0.9)
    for _ in range(10):
        text.state("ada", "bornIn", "york", 0.45)
        text.state("york", "birthplaceOf", "ada", 0.45)
        text.state("cy", "spouse", "di", 0.25)
        text.state("di", "spouse", "cy", 0.25)
    facts = text.reason()
    assert [name for name, fact in facts.items() if fact.status == Status.ACCEPTED] == ["ada bornIn tarn"]
    assert facts["ada bornIn tarn"].confidence == pytest.approx(9 / (9 + 1 + 0.45 / 0.55), abs=0.01)
    assert facts["cy spouse di"].confidence == pytest.approx(0.25, abs=0.01)


def test_a_fact_cites_each_likely_statement_at_its_own_probability(text):
    for probability in (0.9, 0.8, 0.4, 0.2):
        text.state("ada", "bornIn", "tarn", probability)
    text.state("ada", "bornIn", "york", 0.7)
    fact = text.reason()["ada bornIn tarn"]
    assert fact.evidence == [0.4, 0.8, 0.9]
    assert fact.confidence > 0.9


def test_a_meaning_that_loses_is_named_however_often_it_recurs(text):
    for _ in range(10):
        text.state("hermione", "knows", {"weasley": 0.8, "reagan": 0.2}, 0.95)
    facts = text.reason()
    assert facts["hermione knows weasley"].status == Status.ACCEPTED
    assert (facts["hermione knows reagan"].status, facts["hermione knows reagan"].violates) == (
        Status.REJECTED,
        KBC.oneMeaning,
    )


def test_both_directions_of_a_symmetric_fact_name_the_rule_against_their_own_statement(text):
    text.state("ada", "spouse", "bob", 0.9, KBC.Negated)
    text.state("bob", "spouse", "ada", 0.9, KBC.Negated)
    text.state({"cy": 0.6, "di": 0.4}, "spouse", "ed", 0.95)
    text.state("ed", "spouse", {"cy": 0.9, "di": 0.1}, 0.4)
    facts = text.reason()
    assert {facts[name].violates for name in ("ada spouse bob", "bob spouse ada")} == {KBC.onlyAsserted}
    assert {facts[name].violates for name in ("di spouse ed", "ed spouse di")} == {KBC.oneMeaning}


def test_a_denial_does_not_hide_a_weaker_assertion(text):
    text.state("ada", "knows", "bob", 0.95, KBC.Negated)
    text.state("ada", "knows", "bob", 0.4)
    fact = text.reason()["ada knows bob"]
    assert (fact.status, fact.confidence, fact.evidence) == (Status.ACCEPTED, 0.4, [0.4])


def test_a_loaded_candidate_still_needs_even_odds_and_no_weaker_fact_passes_it(text):
    text.weighted[EX.cy, EX.knows, EX.di] = logit(0.45)
    text.state("ada", "knows", "bob", 0.4)
    text.state("ada", "visited", "york", 0.4)
    facts = text.reason()
    assert [name for name, fact in facts.items() if fact.status == Status.ACCEPTED] == ["ada visited york"]


def test_equal_statements_and_equal_meanings_are_tied(text):
    text.state("ada", "bornIn", "tarn", 0.9)
    text.state("york", "birthplaceOf", "ada", 0.9)
    text.state("bob", "bornIn", "tarn", 0.9)
    text.state("bob", "bornIn", "york", 0.89)
    text.state("cy", "visited", {"hull": 0.5, "bath": 0.5}, 0.9)
    ties = defaultdict(set)
    for name, fact in text.reason().items():
        if fact.tie >= 0 and fact.status in (Status.ACCEPTED, Status.REJECTED):
            ties[fact.tie].add(name)
    assert sorted(ties.values(), key=min) == [
        {"ada bornIn tarn", "york birthplaceOf ada"},
        {"cy visited hull", "cy visited bath"},
    ]
