"""What the contract says of candidates, the seed, dates, limits and learning."""

import random

import numpy as np
import pytest
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF
from scipy.optimize import linear_sum_assignment

from rdfkbc import KbcError
from rdfkbc.logic import joins


def candidate(triple, confidence):
    return f"<< {triple} >> kbc:confidence {confidence} ."


def accepted(facts):
    return {name for name, fact in facts.items() if fact.status == "accepted"}


def test_a_lone_candidate_keeps_its_probability_whatever_it_entails_and_even_if_asserted(kb, reasoned):
    facts = reasoned(
        """:spouse a owl:SymmetricProperty ; rdfs:domain :Person .  :Person rdfs:subClassOf :Agent, :Mortal .
           :a :p :b ."""
        + candidate(":a :p :b", 0.2)
        + candidate(":a :spouse :b", 0.9)
        + candidate(":c :spouse :d", 1)
        + candidate(":e :spouse :f", 0)
    )
    assert [facts[f"{pair[0]} spouse {pair[1]}"].confidence for pair in ("ab", "ba", "cd", "ef")] == [0.9, 0.9, 1, 0]
    assert facts["b type Mortal"].status == "entailed"
    assert accepted(facts) == {"a spouse b", "c spouse d"}
    assert facts["a p b"].status == "rejected"
    assert not kb.query("ASK { :a :p :b }")
    assert "too weak" in str(kb.explain("a", "p", "b"))


def test_the_seed_outranks_any_evidence_and_loses_the_fewest_facts_to_itself(kb, reasoned):
    facts = reasoned("""
        :p a owl:FunctionalProperty .  :a :p :b .  << :a :p :c >> kbc:weight 1000000 .
        :Person owl:disjointWith :City .  :mayor rdfs:domain :City .
        :paris a :Person ; :mayor :anne, :bertrand .  :rome :mayor :roberto .
    """)
    assert {name for name, fact in facts.items() if fact.status == "rejected"} == {"a p c", "paris type Person"}
    assert "1 of its facts had to go: paris / type / Person" in kb.status().notes[-1]


def test_evidence_settles_which_seed_fact_gives_way(kb, write):
    kb.load(
        write("seed.ttl", ":p a owl:FunctionalProperty . :a :p :b, :c ."),
        write("found.csv", "subject,predicate,object,confidence\n:a,:p,:c,0.7\n"),
    )
    kb.reason()
    assert [row["o"].value for row in kb.query("SELECT ?o { :a :p ?o }")] == ["http://ex/c"]


def test_a_year_and_a_day_in_it_together_outweigh_a_rival_but_two_days_conflict(reasoned):
    values = {'"1950"^^xsd:gYear': 0.8, '"1950-03-01"^^xsd:date': 0.8, '"1950-04-02"^^xsd:date': 0.7}
    values['"1962"^^xsd:gYear'] = 0.9
    facts = reasoned(
        ":born a owl:FunctionalProperty ; rdfs:range xsd:date ."
        + "".join(candidate(f":a :born {value}", chance) for value, chance in values.items())
    )
    assert accepted(facts) == {"a born 1950", "a born 1950-03-01"}
    assert facts["a born 1950"].datatype.endswith("#gYear")
    assert facts["a born 1950-04-02"].rivals == (facts["a born 1950-03-01"].iri,)


def test_a_value_must_fit_the_range_unless_the_seed_uses_such_values(reasoned):
    facts = reasoned(
        """:age rdfs:range xsd:nonNegativeInteger .  :cost a owl:ObjectProperty .  :knows a owl:ObjectProperty .
           :film :cost 5 ."""
        + "".join(candidate(each, 0.9) for each in (":a :age 3", ":b :age -3", ':c :age "old"', ":d :cost 7"))
        + candidate(':e :knows "Ann"', 0.9)
    )
    assert accepted(facts) == {"a age 3", "d cost 7"}


def test_comparisons_follow_values_and_not_spellings(reasoned):
    facts = reasoned("""
        :r a kbc:Rule ; kbc:hard true ; kbc:if (var:x :v var:m), (var:y :v var:n) ;
           kbc:where (var:m kbc:less var:n) ; kbc:then (var:x :before var:y) .
        :a :v 9 .  :b :v 10.5 .  :c :v 9007199254740992 .  :d :v 9007199254740993 .
        :e :v "-0044"^^xsd:gYear .  :f :v "1950"^^xsd:gYear .  :g :v "1950-03-01T10:00:00Z"^^xsd:dateTime .
        :h :v "Ann" .  :i :v "Ann Lee" .
    """)
    pairs = {name[0] + name[-1] for name in accepted(facts)}
    assert pairs == {"ab", "ac", "ad", "bc", "bd", "cd", "ef", "eg", "hi"}


def test_a_weight_can_be_bound_in_the_body(reasoned):
    rule = """:r a kbc:Rule ; kbc:weight var:w ; kbc:if (var:s :claims var:x), (var:s :trust var:w) ;
                 kbc:then (:a :p var:x) .  :p a owl:FunctionalProperty .  :s1 :claims :b .  :s2 :claims :c ."""
    assert accepted(reasoned(rule + ":s1 :trust 1.5 . :s2 :trust 2 .")) == {"a p c"}
    with pytest.raises(KbcError, match=r'rule <http://ex/r> needs a number.*"high"'):
        reasoned(rule + ':s1 :trust "high" .')


def test_a_decision_only_rule_leaves_the_confidence_alone(reasoned):
    facts = reasoned(
        ":r a kbc:Rule ; kbc:weight -1 ; kbc:decisionOnly true ; kbc:thenNot (var:x :p var:y) ."
        + candidate(":a :p :b", 0.4)
    )
    assert (facts["a p b"].status, facts["a p b"].confidence) == ("accepted", 0.4)


def test_atoms_cannot_support_each_other_in_a_circle(reasoned):
    facts = reasoned(
        """:near a owl:SymmetricProperty .
           :r1 a kbc:Rule ; kbc:hard true ; kbc:if (var:x :visits var:y) ; kbc:then (var:x :near var:y) .
           :r2 a kbc:Rule ; kbc:weight -1 ; kbc:thenNot (var:x :near var:y) ."""
        + candidate(":a :visits :b", 0.01)
    )
    assert not any(fact.holds for fact in facts.values())


def test_hard_rules_that_cannot_all_hold_are_named_and_no_others(kb, reasoned):
    with pytest.raises(KbcError) as raised:
        reasoned("""
            :one a kbc:Rule ; kbc:hard true ; kbc:if (var:x rdfs:label "A") ; kbc:then (var:x :p :b) .
            :two a kbc:Rule ; kbc:hard true ; kbc:thenNot (var:x :p :b) .
            :bystander a kbc:Rule ; kbc:hard true ; kbc:if (var:x :p var:y) ; kbc:then (var:x :q var:y) .
            :a rdfs:label "A" ; :r :c .
        """)
    message = str(raised.value)
    assert "/one>" in message and "/two>" in message and 'rdfs:label "A") is certain' in message
    assert "bystander" not in message
    assert not kb.status().reasoned


def test_grounding_that_explodes_is_stopped_and_names_the_rule(reasoned, monkeypatch):
    monkeypatch.setattr(joins, "MAX_GROUNDINGS", 10_000)
    with pytest.raises(KbcError, match="limit of 10,000 matches, in the rule <http://ex/everything>"):
        reasoned(
            """:everything a kbc:Rule ; kbc:weight 1 ; kbc:if (var:x :p :o), (var:y :p :o), (var:z :p :o) ;
                 kbc:then (var:x :q var:z) ."""
            + "".join(f":s{n} :p :o ." for n in range(50))
        )


def test_rival_values_are_one_group_and_the_wcnf_has_the_same_optimum(reasoned, tmp_path):
    weights = random.Random(1).sample(range(1, 1000), 30)
    facts = reasoned(
        ":p a owl:FunctionalProperty ." + "".join(f"<< :a :p :v{w} >> kbc:weight {w} ." for w in weights),
        wcnf=tmp_path / "problem.wcnf",
    )
    problem = WCNF(from_file=tmp_path / "problem.wcnf")
    assert accepted(facts) == {f"a p v{max(weights)}"}
    assert len(problem.hard) < 10 * len(weights)
    with RC2(problem, adapt=True) as oracle:
        oracle.compute()
        assert oracle.cost == (sum(weights) - max(weights)) * 10_000


def test_learned_weights_follow_how_often_the_seed_bears_a_rule_out(kb, reasoned):
    rule = """:{0}Rule a kbc:Rule ; kbc:weight 1.0 ; kbc:learnable true ;
              kbc:if (var:x :{0} var:y) ; kbc:then (var:x :livesIn var:y) ."""
    people = "".join(
        f""":w{n} :worksIn :york ; :livesIn :{"york" if n < 36 else "hull"} .
            :v{n} :visited :york ; :livesIn :{"york" if n < 4 else "hull"} ."""
        for n in range(40)
    )
    facts = reasoned(
        rule.format("worksIn")
        + rule.format("visited")
        + people
        + ":livesIn a owl:FunctionalProperty .  :new :worksIn :bath ; :visited :rome ."
    )
    rows = kb.query("SELECT ?rule ?weight { GRAPH ?g { ?rule kbc:learnedWeight ?weight } } ORDER BY ?rule")
    visited, works = (float(row["weight"].value) for row in rows)
    assert visited < 0 < 2 < works
    assert accepted(facts) == {"new livesIn bath"}


def test_a_conclusion_is_no_likelier_than_its_support(reasoned):
    facts = reasoned(
        ":r a kbc:Rule ; kbc:weight 1.5 ; kbc:if (var:p :worksIn var:t) ; kbc:then (var:p :livesIn var:t) ."
        + candidate(":ada :worksIn :tarn", 0.01)
        + ":bob :worksIn :tarn ."
    )
    assert facts["ada livesIn tarn"].status == "rejected"
    assert facts["ada livesIn tarn"].confidence == pytest.approx(0.01 * 0.8176, abs=0.0001)
    assert facts["bob livesIn tarn"].confidence == pytest.approx(0.8176)


@pytest.mark.parametrize("chance", [0.1, 0.9])
def test_a_premise_keeps_its_probability_however_much_a_soft_rule_concludes_from_it(reasoned, chance):
    facts = reasoned(
        """:r a kbc:Rule ; kbc:weight 1.5 ; kbc:if (var:p :worksFor var:c), (var:c :basedIn var:t) ;
              kbc:then (var:p :livesIn var:t) ."""
        + candidate(":mill :basedIn :tarn", chance)
        + "".join(f":worker{number} :worksFor :mill ." for number in range(50))
    )
    assert facts["mill basedIn tarn"].confidence == pytest.approx(chance, abs=0.03)
    assert facts["worker7 livesIn tarn"].confidence == pytest.approx(chance * 0.8176, abs=0.03)


def test_an_exact_tie_is_reported_in_explanations_exports_and_the_summary(kb, reasoned, tmp_path):
    chances = {":a :p :x": 0.8, ":a :p :y": 0.8, ":a :p :z": 0.8, ":a :p :w": 0.7, ":b :p :x": 0.8, ":b :p :y": 0.79}
    facts = reasoned(":p a owl:FunctionalProperty ." + "".join(candidate(*each) for each in chances.items()))

    assert {name for name, fact in facts.items() if fact.tie} == {"a p x", "a p y", "a p z"}
    assert len({fact.as_json().get("tie") for fact in facts.values()} - {None}) == 1
    assert len(accepted(facts)) == 2
    assert "Tied with: a / p / z" in str(kb.explain("a", "p", "x"))
    assert "3 facts are in an exact tie" in kb.status().notes[-1]
    kb.export(tmp_path / "facts.csv")
    assert facts["a p x"].tie in (tmp_path / "facts.csv").read_text("utf-8")


def test_a_world_without_a_proof_is_reported_with_a_lower_bound(kb, write):
    """The best marriages are a matching of the greatest weight."""
    rng = np.random.default_rng(0)
    weights = rng.uniform(0.5, 4, (60, 60)).round(2) * (rng.random((60, 60)) < 0.1)
    rows = (
        f"http://ex/a{a},http://ex/spouse,http://ex/b{b},{1 / (1 + np.exp(-weights[a, b]))}\n"
        for a, b in np.argwhere(weights)
    )
    ontology = write("o.ttl", ":spouse a owl:SymmetricProperty, owl:FunctionalProperty .")
    kb.load(ontology, write("c.csv", "".join(["subject,predicate,object,confidence\n", *rows])))
    report, best = kb.reason(), weights.sum() - weights[linear_sum_assignment(-weights)].sum()
    assert not report.optimal
    assert 0.98 * best < report.lower_bound <= round(best, 2) <= report.cost
    assert f"the lower bound is {report.lower_bound:,.1f}" in kb.status().optimality
