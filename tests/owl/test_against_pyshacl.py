"""Random shapes and data, each in a namespace of its own so that one run serves them all."""

import io
import random
import re
from collections import Counter
from functools import cache

import pyshacl
import pytest
import rdflib
from rdflib import SH

from rdfkbc import KnowledgeBase
from rdfkbc.rdf.prefixes import COMMON_PREFIXES

CASES = 50
PREFIXES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in (COMMON_PREFIXES | {"sh": str(SH)}).items())

# C is a class, P and Q are properties, I is a thing, V a value, N an ordered one, K a constraint on single values.
VALUES = ["I", "I", "I", "N", "N", "N", "N", '"ab"', '"Abc"', '"ab"@en']
# A case has only one of these, because pySHACL orders numbers against dates, where SHACL says that the test fails.
ORDERED = [["3", "300", "-1", "2.5"], [f'"{year}-03-01"^^xsd:date' for year in (1950, 1960, 1990)]]
VALUE_TESTS = [
    *(f"sh:datatype xsd:{name}" for name in ("string", "integer", "date")),
    *(f"sh:nodeKind sh:{name}" for name in ("IRI", "Literal", "BlankNodeOrLiteral")),
    *("sh:minInclusive N", "sh:minExclusive N", "sh:maxInclusive N", "sh:maxExclusive N"),
    *("sh:minLength 3", "sh:maxLength 2", 'sh:languageIn ("en")'),
    *('sh:pattern "^a"', 'sh:pattern "^a" ; sh:flags "i"', "sh:in (V V V V)"),
]
CONSTRAINTS = [
    *["K"] * 8,
    *("sh:maxCount 0", "sh:maxCount 1", "sh:maxCount 1", "sh:maxCount 2", "sh:class C", "sh:class C"),
    *("sh:lessThan Q", "sh:lessThanOrEquals Q", "sh:disjoint Q", "sh:or ([ K ] [ K ])", "sh:not [ K ]"),
    *("sh:xone ([ K ] [ K ])", "sh:or ([ sh:class C ] [ sh:class C ])", "sh:and ([ K ] [ K ])"),
    *("sh:node [ sh:property [ sh:path Q ; K ] ]", "K ; sh:deactivated true", "sh:or ([ sh:class C ] [ K ])"),
]
TARGETS = ["sh:targetClass C", "sh:targetClass C", "sh:targetSubjectsOf P", "sh:targetObjectsOf Q", "sh:targetNode I"]
EXTRAS = [
    "sh:closed true ; sh:ignoredProperties (rdf:type)",
    "sh:property [ sh:path [ sh:inversePath P ] ; sh:maxCount 1 ]",
    "sh:property [ sh:path [ sh:inversePath Q ] ; sh:class C ]",
    "sh:property [ sh:path Q ; sh:minCount 1 ]",
    "sh:property [ sh:path P ; sh:minCount 2 ]",
    "sh:property [ sh:path [ sh:inversePath P ] ; sh:minCount 1 ]",
    "sh:property [ sh:path Q ; sh:hasValue I ]",
]
LACKING = {SH.MinCountConstraintComponent, SH.HasValueConstraintComponent}


def random_case(number):
    """Its shapes with the seed, and its candidates."""
    rng = random.Random(number)
    ordered = rng.choice(ORDERED)

    def expand(template):
        def fill(match):
            if choices := {"V": VALUES, "K": VALUE_TESTS, "N": ordered}.get(match[0]):
                return expand(rng.choice(choices))
            return f"<urn:{number}:{match[0].lower()}{rng.randrange({'I': 3, 'C': 2}.get(match[0], 1))}>"

        return re.sub(r"\b[CPQIVKN]\b", fill, template)

    target = rng.choice(TARGETS)
    # Literals are shared by all cases, so none may lack a value.
    extra = rng.choice(EXTRAS[: 3 if "Objects" in target else None])
    parts = [target, extra, f"sh:property [ sh:path P ; {CONSTRAINTS[number % len(CONSTRAINTS)]} ]"]
    known = f"<urn:{number}:s> a sh:NodeShape ; {' ; '.join(parts)} . {'I a C . ' * 4}"
    known += f"<urn:{number}:c0> rdfs:subClassOf <urn:{number}:c1> ." * rng.randrange(2)
    return expand(known), sorted({expand(template) for template in ["I P V"] * 6 + ["I Q V"] * 3})


@cache
def graph_of(turtle):
    return rdflib.Graph().parse(data=PREFIXES + turtle, format="turtle")


def violations(known, facts):
    """The focus nodes of broken constraints, and those that only lack a value."""
    _, report, _ = pyshacl.validate(graph_of(known) + facts, shacl_graph=graph_of(known) + rdflib.Graph())
    found = {False: set(), True: set()}
    for result in report.objects(None, SH.result):
        found[report.value(result, SH.sourceConstraintComponent) in LACKING].add(report.value(result, SH.focusNode))
    return found[False], found[True]


@pytest.fixture(scope="module")
def cases():
    return list(map(random_case, range(CASES)))


@pytest.fixture(scope="module")
def kb(cases, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shapes")
    candidates = (f"<< {fact} >> kbc:confidence 0.9 ." for _, facts in cases for fact in facts)
    (folder / "all.ttl").write_text(PREFIXES + "\n".join([*(known for known, _ in cases), *candidates]))
    kb = KnowledgeBase(folder / "kb")
    kb.load(folder / "all.ttl")
    kb.reason(fast=True)
    return kb


def exported(kb, **options):
    """By case."""
    kb.export(output := io.BytesIO(), "nt", **options)
    graphs = [rdflib.Graph() for _ in range(CASES)]
    for triple in rdflib.Graph().parse(data=output.getvalue(), format="nt"):
        graphs[int(triple[0].split(":")[1])].add(triple)
    return graphs


def test_the_export_breaks_no_constraint_and_each_rejected_fact_would(cases, kb):
    seen = Counter()
    for (known, candidates), accepted in zip(cases, exported(kb), strict=True):
        assert not violations(known, accepted)[0], known
        for fact in graph_of(" . ".join([*candidates, ""])):
            seen[fact in accepted] += 1
            if fact not in accepted:
                assert violations(known, accepted + rdflib.Graph().add(fact))[0], f"{fact} lost for nothing: {known}"
    assert min(seen.values()) > CASES


def test_the_entities_that_lack_values_are_listed_and_held_back(cases, kb):
    lacking, kept = 0, 0
    for (known, _), everything, conforming in zip(cases, exported(kb), exported(kb, conforming=True), strict=True):
        broken, short = violations(known, conforming)
        assert not broken and short.isdisjoint(conforming.all_nodes()), known
        before = violations(known, everything)[1]
        assert before or set(conforming) >= set(everything), known
        lacking, kept = lacking + len(before), kept + len(conforming)
    assert len(kb.check(time_limit=0).missing) == lacking > CASES / 4 < kept
