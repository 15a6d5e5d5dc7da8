"""Transitivity and sameness: what they entail, how much they ground, and how their facts are explained."""

import io
import random

import owlrl
import pytest
import rdflib

from rdfkbc import KnowledgeBase
from rdfkbc.solve import markov

AXIOMS = [
    ":{0} a owl:TransitiveProperty",
    ":{0} a owl:SymmetricProperty",
    ":{0} owl:inverseOf :{1}",
    ":{0} rdfs:subPropertyOf :{1}",
    ":{0} owl:equivalentProperty :{1}",
    ":{0} owl:propertyChainAxiom (:{1} :{2})",
    ":{0} owl:sameAs :{1}",
]


def random_world(number):
    """Axioms with certain sameness, and links that are true or else too unlikely."""
    rng = random.Random(number)
    properties, things = ([f"w{number}{name}" for name in names] for names in ("pqr", "abcdefgh"))
    axioms = [
        AXIOMS[0].format(properties[0]),
        *(each.format(*rng.sample(properties, 3)) for each in rng.sample(AXIOMS, 3)),
    ]
    predicates = [f":{name}" for name in properties + properties[:1] * 3] + ["owl:sameAs"]
    links = {f":{rng.choice(things)} {rng.choice(predicates)} :{rng.choice(things)}" for _ in range(12)}
    false = rng.sample(sorted(links), 3)
    return "".join(f"{each} ." for each in [*axioms, *sorted(links.difference(false))]), false


def test_the_closure_is_owlrls_whichever_links_hold(parse, reason):
    def between_things(triples):
        return {(s, p, o) for s, p, o in triples if s[-2] < "i" > o[-2] and "urn:x:w" in s and "urn:x:w" in o} - {
            (s, p, s) for s, p, _ in triples if "sameAs" in p
        }

    worlds = list(map(random_world, range(20)))
    unlikely = [
        f"[] rdf:subject {s} ; rdf:predicate {p} ; rdf:object {o} ; kbc:weight -1 ."
        for _, false in worlds
        for s, p, o in map(str.split, false)
    ]
    expected = set()
    for turtle, _ in worlds:
        graph = rdflib.Graph().parse(data="".join(f"{' '.join(each)} .\n" for each in parse(turtle)), format="nt")
        owlrl.OWLRL_Semantics(graph, axioms=False, daxioms=False, rdfs=False).closure()
        expected |= between_things({tuple(term.n3() for term in triple) for triple in graph})
    ours = reason(parse("".join([*(turtle for turtle, _ in worlds), *unlikely]))).true
    assert between_things(ours) == expected and len(expected) > 500


@pytest.mark.parametrize(
    ("axioms", "link"),
    [
        (":p a owl:TransitiveProperty .", ":n{0} :p :n{1} ."),
        (":p a owl:TransitiveProperty, owl:SymmetricProperty .", ":n{0} :p :n{1} ."),
        (":p a owl:TransitiveProperty ; owl:inverseOf :q . :q a owl:TransitiveProperty .", ":n{0} :p :n{1} ."),
        (":n0 :p :a .", ":n{0} owl:sameAs :n{1} ."),
        ("", ':n0 owl:sameAs :n{1} . :n{1} rdfs:label "{1}" .'),
    ],
)
def test_there_are_few_clauses_for_each_entailed_fact(parse, reason, axioms, link):
    outcome = reason(parse(axioms + "".join(link.format(n, n + 1) for n in range(60))))
    assert len(outcome.true) > 60**2 / 2 and len(outcome.grounding.clauses) < 4 * len(outcome.true)


def test_facts_without_a_stored_description_are_listed_and_explained(kb, reasoned):
    facts = reasoned(
        """:in a owl:TransitiveProperty, owl:IrreflexiveProperty ; owl:inverseOf :has .
           :a :in :b . :b :in :c . :c :in :d . :d :in :e . :e owl:sameAs :f . :f owl:sameAs :g . :e :size 3 .
           :size a owl:FunctionalProperty . << :g :size 4 >> kbc:confidence 0.9 . << :e :in :c >> kbc:confidence 0.9 .
           << :z :in :c >> kbc:confidence 0.8 .""",
        fast=True,
    )
    assert not kb.query("ASK { GRAPH ?g { [] rdf:subject :a ; rdf:predicate :in ; rdf:object :d } }")
    assert (facts["a in d"].status, facts["a in d"].confidence) == ("entailed", 1)
    assert facts["z in d"].confidence == pytest.approx(0.8)
    assert {name for name, fact in facts.items() if fact.status == "rejected"} == {"g size 4", "e in c"}
    assert facts["g size 4"].rivals == (facts["g size 3"].iri,)
    assert "c / in / d: loaded as seed" in str(kb.explain(":e", ":in", ":c"))

    for name in ("a in d", "a in g", "d has a", "g has a", "g sameAs g", "f size 3", "e sameAs g"):
        explanation = kb.explain(facts[name].subject, facts[name].predicate, facts[name].object)
        assert explanation.facts[0].status == "entailed" and explanation.facts[0].premises, name
        assert any(each.fact and each.fact.origin for each in explanation.reasons), name
    assert [str(each.fact) for each in kb.explain("a", "in", "d").reasons[2:]] == [
        "a / in / b",
        "b / in / c",
        "c / in / d",
    ]
    kb.export(output := io.BytesIO(), "nt", status="entailed")
    assert b"<http://ex/a> <http://ex/in> <http://ex/d> ." in output.getvalue()


def test_a_conflict_is_explained_however_much_else_the_loser_entails(reasoned):
    leaves = "".join(f":b :in :leaf{n} ." for n in range(2000))
    facts = reasoned(
        f""":in a owl:TransitiveProperty, owl:IrreflexiveProperty ; rdfs:domain :C ; rdfs:range :C .
            :in owl:inverseOf :has . {leaves} :b :in :z . << :z :in :b >> kbc:confidence 0.9 .""",
        fast=True,
    )
    assert facts["z in b"].reason.startswith("it loses to b / in / z")


def test_a_long_cycle_of_candidates_loses_its_weakest_link(kb, write):
    links = (f"<< :n{n} :in :n{(n + 1) % 150} >> kbc:confidence {0.8 if n == 77 else 0.9} ." for n in range(150))
    kb.load(write("cycle.ttl", ":in a owl:TransitiveProperty, owl:IrreflexiveProperty ." + "".join(links)))
    kb.reason(fast=True)
    assert list(map(str, kb.facts(status="rejected"))) == ["n77 / in / n78"]


def test_a_cycle_in_the_seed_loses_one_link_within_the_samplers_budget(tmp_path, write, monkeypatch):
    """Each sweep takes the cube of the length, so their number must fall."""
    monkeypatch.setattr(markov, "SPARE_WORK", 0)
    steps = []
    kb = KnowledgeBase(tmp_path / "kb", progress=lambda step, *_: steps.append(step))
    links = (f":n{n} :in :n{(n + 1) % 150} ." for n in range(150))
    kb.load(write("cycle.ttl", ":in a owl:TransitiveProperty, owl:IrreflexiveProperty ." + "".join(links)))
    assert kb.reason(fast=True).counts["entailed"] == 149 * 148 / 2
    assert 0 < steps.count("Sampling") < markov.LEAST_SWEEPS / 2
    [lost] = kb.facts(status="rejected")
    assert "kbc:irreflexive" in str(kb.explain(lost.subject, lost.predicate, lost.object))
