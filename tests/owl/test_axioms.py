"""What owlrl cannot judge: counting, dates, datatypes, uncertain sameness, and axioms beyond OWL 2 RL."""

import re

import pytest

from rdfkbc import KbcError
from rdfkbc.logic import joins


def limit(words):
    return f":C rdfs:subClassOf [ owl:onProperty :p ; {words} ] . :x a :C ."


YEAR, MONTH, DAY = '"1950"^^xsd:gYear', '"1950-03"^^xsd:gYearMonth', '"1950-03-01"^^xsd:date'
NEXT_DAY = '"1950-03-02"^^xsd:date'
FUNCTIONAL = ":p a owl:FunctionalProperty ."
EITHER = ":p rdfs:domain [ owl:unionOf (:A :B) ] ."

# The ontology with its seed; candidates, the likeliest first, with - before those that must lose; what must follow.
CASES = {
    "at most none": (limit("owl:maxCardinality 0"), ["-:x :p :a", ":y :p :a"], ""),
    "at most one": (limit("owl:maxCardinality 1"), [":x :p :a", "-:x :p :b", ":y :p :a", ":y :p :b"], ""),
    "at most three": (limit("owl:maxCardinality 3"), [":x :p :a", ":x :p :b", ":x :p :c", "-:x :p :d"], ""),
    "exactly two": (limit("owl:cardinality 2"), [":x :p :a", ":x :p :b", "-:x :p :c"], ""),
    "none of a class": (
        limit("owl:maxQualifiedCardinality 0 ; owl:onClass :D") + ":a a :D .",
        ["-:x :p :a", ":x :p :b"],
        "",
    ),
    "two of a class": (
        limit("owl:qualifiedCardinality 2 ; owl:onClass :D") + ":a a :D . :b a :D . :c a :D .",
        [":x :p :a", ":x :p :b", "-:x :p :c", ":x :p :d", "-:d a :D"],
        "",
    ),
    "one thing": (limit("owl:maxQualifiedCardinality 1 ; owl:onClass owl:Thing"), [":x :p :a", "-:x :p :b"], ""),
    "one of a datatype": (
        limit("owl:maxQualifiedCardinality 1 ; owl:onDataRange xsd:integer"),
        [":x :p 1", "-:x :p 2", ':x :p "a"', ':x :p "b"'],
        "",
    ),
    "two names count once": (
        limit("owl:maxCardinality 2") + ":a owl:sameAs :b .",
        [":x :p :a", ":x :p :b", ":x :p :c", "-:x :p :d"],
        "",
    ),
    "a limit on the inverse": (
        ":C rdfs:subClassOf [ owl:onProperty [ owl:inverseOf :p ] ; owl:maxCardinality 1 ] . :x a :C .",
        [":a :p :x", "-:b :p :x"],
        "",
    ),
    "nested dates agree": (FUNCTIONAL, [f":x :p {DAY}", f":x :p {YEAR}", f":x :p {MONTH}", f"-:x :p {NEXT_DAY}"], ""),
    "nested dates count once": (
        limit("owl:maxCardinality 2"),
        [f":x :p {DAY}", f":x :p {NEXT_DAY}", f":x :p {YEAR}", '-:x :p "1951"^^xsd:gYear'],
        "",
    ),
    "a year is a date": (limit("owl:allValuesFrom xsd:date"), [f":x :p {YEAR}", '-:x :p "soon"', ':y :p "soon"'], ""),
    "equal numbers agree": (FUNCTIONAL, [":x :p 2", ":x :p 2.0", "-:x :p 3"], ""),
    "some value of a datatype": (
        "[ owl:onProperty :p ; owl:someValuesFrom xsd:integer ] rdfs:subClassOf :C . :C owl:disjointWith :D ."
        ":y a :D . :z a :D .",
        [":x :p 1", ':y :p "a"', "-:z :p 1"],
        ":x a :C .",
    ),
    "a literal is no member of a class": (
        "[ owl:onProperty :p ; owl:someValuesFrom :D ] rdfs:subClassOf owl:Nothing .",
        [":x :p 1", ":x :p :a"],
        "",
    ),
    "a required literal": (limit("owl:hasValue 4") + FUNCTIONAL, ["-:x :p 5"], ":x :p 4 ."),
    "listed literals": (':p rdfs:range [ a rdfs:Datatype ; owl:oneOf ("a" "b") ] .', [':x :p "a"', '-:x :p "c"'], ""),
    "listed things": (":p rdfs:range [ owl:oneOf (:a :b) ] . :c owl:sameAs :a .", [":x :p :c", "-:x :p :d"], ""),
    "a key of two": (
        ":C owl:hasKey (:p :q) . :x a :C ; :p 1 ; :q 1 . :y a :C ; :p 1 . :z :p 1 .",
        ["-:y :q 1", ":y :q 2", ":z :q 1"],
        "",
    ),
    "a key under two names": (":C owl:hasKey (:p) . :x a :C ; :p 1 ; owl:sameAs :y .", [":y :p 1"], ":y a :C ."),
    "a key of everything": ("owl:Thing owl:hasKey (:p) .", [":x :p 1", "-:y :p 1"], ""),
    "a chain with an inverse": (
        ":sibling owl:propertyChainAxiom (:parent [ owl:inverseOf :parent ]) ; owl:propertyDisjointWith :spouse .",
        [":x :parent :m", ":y :parent :m", "-:x :spouse :y"],
        ":y :sibling :x .",
    ),
    "likely sameness excuses": (FUNCTIONAL, [":x :p :a", ":x :p :b", ":a owl:sameAs :b", "-:x :p :c"], ""),
    "sameness spreads a conflict": (
        ":A owl:disjointWith :B . :a a :A . :b a :B . :c :p :d .",
        ["-:a owl:sameAs :b", ":a owl:sameAs :c"],
        ":a :p :d . :c a :A .",
    ),
    "sameness and functionality": (FUNCTIONAL + ":a :p :x . :b :p :y .", ["-:a owl:sameAs :b"], ""),
    "irreflexive under two names": (":p a owl:IrreflexiveProperty . :a owl:sameAs :b .", ["-:a :p :b", ":a :p :c"], ""),
    "irreflexivity against sameness": (":p a owl:IrreflexiveProperty . :a :p :b .", ["-:b owl:sameAs :a"], ""),
    "different": (":a owl:differentFrom :b .", [":b owl:sameAs :c", "-:c owl:sameAs :a"], ":c owl:differentFrom :a ."),
    "all different": (
        "[] a owl:AllDifferent ; owl:distinctMembers (:a :b :c) .",
        [":c owl:sameAs :d", "-:d owl:sameAs :a", "-:a owl:sameAs :b"],
        "",
    ),
    "a property's other name": (":p owl:sameAs :q .", [":x :p :a"], ":x :q :a ."),
    "a denied thing": (
        "[] owl:sourceIndividual :x ; owl:assertionProperty :p ; owl:targetIndividual :a . :q owl:inverseOf :p .",
        ["-:a :q :x", ":b :q :x"],
        "",
    ),
    "a denied value": (
        "[] owl:sourceIndividual :x ; owl:assertionProperty :p ; owl:targetValue 5 .",
        ["-:x :p 5", "-:x :p 5.0", "-:x :p 5e0", ":x :p 6", ':x :p "5"'],
        "",
    ),
    "a union with a part left": (EITHER + ":A owl:disjointWith :E . :x a :E .", [":x :p :a"], ""),
    "a union with no part left": (
        EITHER + ":A rdfs:subClassOf :Z . :Z owl:disjointWith :E . :F owl:disjointWith :B . :x a :E , :F . :y a :E .",
        ["-:x :p :a", ":y :p :a"],
        "",
    ),
    "a union within listed classes": (
        EITHER + "[] a owl:AllDisjointClasses ; owl:members (:A :B :E) . :G rdfs:subClassOf :E . :x a :G . :y a :B .",
        ["-:x :p :a", ":y :p :a"],
        "",
    ),
    "a disjoint union": (":U owl:disjointUnionOf (:A :B :E) .", [":x a :A", "-:x a :E"], ":x a :U ."),
    "everything": (
        "owl:Thing rdfs:subClassOf :C . :z a :D . :w a owl:NamedIndividual .",
        [":x :p :y"],
        ":x a :C . :y a :C . :z a :C . :w a :C .",
    ),
    "a restriction on everything": (
        "owl:Thing rdfs:subClassOf [ owl:onProperty :p ; owl:maxCardinality 1 ] .",
        [":x :p :a", "-:x :p :b"],
        "",
    ),
    "owl:Thing as a part": (":C owl:intersectionOf (owl:Thing :D) .", [":x a :D"], ":x a :C ."),
    "owl:Thing as a domain": (":p rdfs:domain owl:Thing ; rdfs:range owl:Thing .", [":x :p :y"], ""),
    "self": (
        ":C owl:equivalentClass [ owl:onProperty :p ; owl:hasSelf true ] .",
        [":x a :C", ":y :p :y"],
        ":x :p :x . :y a :C .",
    ),
}


def apart(name, turtle):
    """In the case's own namespace."""
    return re.sub(r"(?<![\w\"]):(\w+)", rf":{name.replace(' ', '_').replace(':', '').replace(chr(39), '')}_\1", turtle)


def as_turtle(name):
    ontology, candidates, _ = CASES[name]
    statements = (candidate.removeprefix("-").replace(" a ", " rdf:type ").split(" ", 2) for candidate in candidates)
    weighed = (
        f"[] rdf:subject {s} ; rdf:predicate {p} ; rdf:object {o} ; kbc:weight {10 - place} ."
        for place, (s, p, o) in enumerate(statements)
    )
    return apart(name, " ".join([ontology, *weighed]))


def is_about_everything(name):
    return CASES[name][0].startswith("owl:Thing") or "(owl:Thing" in CASES[name][0]


@pytest.fixture(scope="module")
def together(parse, reason):
    return reason(parse("\n".join(as_turtle(name) for name in CASES if not is_about_everything(name))))


@pytest.mark.parametrize("name", CASES)
def test_case(name, together, parse, reason):
    outcome = reason(parse(as_turtle(name))) if is_about_everything(name) else together
    _, candidates, follows = CASES[name]
    for candidate in candidates:
        [triple] = parse(apart(name, f"{candidate.removeprefix('-')} ."))
        assert triple in (outcome.dropped if candidate.startswith("-") else outcome.true), candidate
    assert parse(apart(name, follows)) <= outcome.true


def test_axioms_that_contradict_each_other_are_refused(parse, reason):
    with pytest.raises(KbcError, match="kbc:allDifferent"):
        reason(parse("[] a owl:AllDifferent ; owl:members (:a :b :c) . :a owl:sameAs :d . :d owl:sameAs :c ."))


def test_the_ground_problem_grows_linearly(parse, reason):
    def size(n):
        def each(template):
            return " ".join(template.format(i=i, next=i + 1) for i in range(n))

        grounding = reason(
            parse(
                f"""[] a owl:AllDisjointClasses ; owl:members ({each(":C{i}")}) . {each(":x{i} a :C{i} . :y a :C{i} .")}
                    :U owl:disjointUnionOf ({each(":D{i}")}) . {each(":x{i} a :D{i} .")}
                    [] a owl:AllDisjointProperties ; owl:members ({each(":q{i}")}) . {each(":x{i} :q{i} :y .")}
                    [] a owl:AllDifferent ; owl:members ({each(":x{i}")}) . {each(":x{i} owl:sameAs :w{i} .")}
                    :K owl:hasKey (:k) . {each(":k{i} a :K ; :k 1 .")}
                    :p rdfs:domain [ owl:unionOf (:C0 :C1) ], [ owl:onProperty :p ; owl:maxCardinality 5 ] .
                    {each(":x0 :p :v{i} .")} {each(":E{i} owl:equivalentClass :E{next} .")}"""
            )
        ).grounding
        return grounding.size + len(grounding.clauses.literals) + len(grounding.groups.members)

    assert size(200) < 4.1 * size(50)


def test_no_rule_matches_every_restriction_with_every_fact(parse, reason, monkeypatch):
    monkeypatch.setattr(joins, "MAX_GROUNDINGS", 10_000)
    statements = (
        f"""[ owl:onProperty :p ; owl:someValuesFrom :C{n} ] rdfs:subClassOf :D{n} . :x{n} :p :y{n} . :y{n} a :C{n} .
            :D{n} rdfs:subClassOf [ owl:onProperty :p ; owl:allValuesFrom :E{n} ],
                [ owl:onProperty :p ; owl:hasValue :y{n} ], [ owl:onProperty :p ; owl:maxCardinality 1 ] ."""
        for n in range(300)
    )
    assert parse(":y7 a :E7 .") <= reason(parse("\n".join(statements))).true


def test_explanations_spell_out_class_expressions(loaded):
    candidate = "[] rdf:subject :x ; rdf:predicate :p ; rdf:object :b ; kbc:confidence 0.9 ."
    kb = loaded(f"{limit('owl:maxCardinality 1')} :x :p :a . {candidate}")
    kb.reason()
    assert "(p max 1)" in str(kb.explain(":x", ":p", ":b"))
