"""Random ontologies, each in a namespace of its own so that one run of our reasoner serves them all."""

import random
import re
from collections import Counter

import owlrl
import pytest
import rdflib

from rdfkbc import KbcError
from rdfkbc.rdf.vocabulary import OWL, RDF

ONTOLOGIES = 30

# C is a class, P a property, I a thing, SUB and SUPER class expressions that OWL 2 RL allows on that side.
EXPRESSIONS = {
    "SUB": [
        "[ owl:intersectionOf (C SUB) ]",
        "[ owl:unionOf (C SUB) ]",
        "[ owl:oneOf (I I) ]",
        "[ owl:onProperty P ; owl:someValuesFrom SUB ]",
        "[ owl:onProperty P ; owl:someValuesFrom owl:Thing ]",
        "[ owl:onProperty P ; owl:hasValue I ]",
    ],
    "SUPER": [
        "[ owl:intersectionOf (C SUPER) ]",
        "[ owl:complementOf SUB ]",
        "[ owl:onProperty P ; owl:allValuesFrom SUPER ]",
        "[ owl:onProperty [ owl:inverseOf P ] ; owl:allValuesFrom C ]",
        "[ owl:onProperty P ; owl:hasValue I ]",
        "[ owl:onProperty P ; owl:maxCardinality N ]",
        "[ owl:onProperty P ; owl:maxQualifiedCardinality N ; owl:onClass C ]",
    ],
}
AXIOMS = [
    *["SUB rdfs:subClassOf SUPER"] * 6,
    "C owl:equivalentClass C",
    "C owl:equivalentClass [ owl:intersectionOf (C [ owl:onProperty P ; owl:hasValue I ]) ]",
    "C owl:disjointWith SUB",
    "[] a owl:AllDisjointClasses ; owl:members (C C C)",
    "C owl:hasKey (P #last\n)",
    "P rdfs:domain SUPER",
    "P rdfs:range SUPER",
    "P rdfs:subPropertyOf P",
    "P owl:equivalentProperty P",
    "P owl:inverseOf P",
    "P owl:propertyDisjointWith P",
    "[] a owl:AllDisjointProperties ; owl:members (P P P #last\n)",
    "P owl:propertyChainAxiom (P P)",
    "P owl:propertyChainAxiom (P [ owl:inverseOf P ] P)",
    *(f"P a owl:{kind}Property" for kind in ["Functional", "InverseFunctional", "Symmetric", "Asymmetric"]),
    "P a owl:IrreflexiveProperty",
    "P a owl:TransitiveProperty",
    "I owl:sameAs I",
    "I owl:sameAs I",
    "I owl:differentFrom I",
    "[] a owl:AllDifferent ; owl:members (I I I #last\n)",
    "[] owl:sourceIndividual I ; owl:assertionProperty P ; owl:targetIndividual I",
]


def random_ontology(number):
    """Its axioms and its facts, as Turtle."""
    rng = random.Random(number)

    def expand(template, depth=0):
        unused = {kind: rng.sample(range(4), 4) for kind in "CPI"}

        def fill(match):
            kind = match[0]
            if kind in EXPRESSIONS and depth < 2 and rng.random() < 0.6:
                return expand(rng.choice(EXPRESSIONS[kind]), depth + 1)
            if kind == "N":
                return f'"{rng.choice("011")}"^^xsd:nonNegativeInteger'
            kind = "C" if kind in EXPRESSIONS else kind
            return f"<urn:{number}:{kind.lower()}{unused[kind].pop()}>"

        return re.sub(r"\b(SUB|SUPER|[CPIN])\b", fill, template)

    axioms, facts = rng.sample(AXIOMS, 7), ["I a C"] * 3 + ["I P I"] * 5
    return tuple("".join(f"{expand(template)} .\n" for template in templates) for templates in (axioms, facts))


def facts_of(number, triples):
    """What is said of an ontology's things in its own vocabulary."""
    own = f"<urn:{number}:"
    return {
        (s, p, o)
        for s, p, o in triples
        if s.startswith(f"{own}i") and o.startswith(own)
        if p == RDF.type or p.startswith(own) or (p == OWL.sameAs and s != o)
    }


def by_owlrl(triples):
    """The closure, or `None` if it is inconsistent or merges things that no axiom says are the same."""
    graph = rdflib.Graph().parse(data="".join(f"{' '.join(triple)} .\n" for triple in triples), format="nt")
    names = {}
    for one, other in graph.subject_objects(rdflib.OWL.sameAs):
        merged = names.get(one, {one}) | names.get(other, {other})
        names |= dict.fromkeys(merged, merged)
    reasoner = owlrl.OWLRL_Semantics(graph, axioms=False, daxioms=False, rdfs=False)
    reasoner.closure()
    merges = any(other not in names.get(one, {one}) for one, other in graph.subject_objects(rdflib.OWL.sameAs))
    return None if reasoner.error_messages or merges else {tuple(term.n3() for term in triple) for triple in graph}


def test_entailment_and_consistency_agree_with_owlrl(parse, reason):
    def for_owlrl(axioms):
        # owlrl 7 overlooks the last item of these lists.
        return parse(axioms.replace("#last", ":unused"))

    ontologies = dict(enumerate(map(random_ontology, range(ONTOLOGIES))))
    # Axioms cannot give way, so those that contradict each other would stop the run for all.
    for number, (axioms, _) in list(ontologies.items()):
        if ("oneOf" in axioms or "sameAs" in axioms) and by_owlrl(for_owlrl(axioms)) is None:
            del ontologies[number]
            with pytest.raises(KbcError, match="cannot all hold"):
                reason(parse(axioms))
    ours = reason(parse("".join(axioms + facts for axioms, facts in ontologies.values())))

    seen = Counter()
    for number, (axioms, facts) in ontologies.items():
        dropped = parse(facts) & ours.dropped
        closure = by_owlrl(for_owlrl(axioms) | parse(facts) - dropped)
        assert closure is not None, f"a conflict was missed:\n{axioms}{facts}"
        assert facts_of(number, ours.true) == facts_of(number, closure), axioms + facts
        if dropped:
            one_more = for_owlrl(axioms) | parse(facts) - dropped | {min(dropped)}
            assert by_owlrl(one_more) is None, f"{min(dropped)} was dropped for nothing:\n{axioms}{facts}"
        seen[bool(dropped)] += 1
    assert min(seen[True], seen[False]) > ONTOLOGIES / 5


def test_the_ontologies_use_every_construct():
    text = "".join(random_ontology(number)[0] for number in range(ONTOLOGIES))
    templates = " ".join([*AXIOMS, *EXPRESSIONS["SUB"], *EXPRESSIONS["SUPER"]])
    assert set(re.findall(r"\w+:\w+", templates)) <= set(re.findall(r"\w+:\w+", text))
