"""The bundled rules on occurs and means triples that were written by hand."""

import pytest

ADORES = """
:Priscilla :hasSpouse :Elvis .
:adores kbc:occurs :o1, :o2 .
:o1 kbc:left :Priscilla_1 ; kbc:right :Elvis_1 .  :o2 kbc:left :Madonna_2 ; kbc:right :Elvis_2 .
:Priscilla_1 kbc:means :Priscilla .  :Madonna_2 kbc:means :Madonna .
:Elvis_1 kbc:means :Elvis .  :Elvis_2 kbc:means :Elvis .
"""


def test_a_known_fact_teaches_a_pattern_that_finds_a_new_fact(kb, reasoned):
    facts = reasoned(ADORES)

    assert kb.query("ASK { :adores kbc:isPatternFor :hasSpouse . :Madonna :hasSpouse :Elvis }")
    assert {name: fact.status for name, fact in facts.items()} == {
        "Madonna hasSpouse Elvis": "accepted",
        "Priscilla hasSpouse Elvis": "known",
    }
    explanation = str(kb.explain("Madonna", "hasSpouse", "Elvis"))
    assert "kbc:deducePattern" in explanation
    assert "Priscilla / hasSpouse / Elvis: known, loaded as seed" in explanation


def test_a_symmetric_functional_property_rejects_the_second_marriage(kb, reasoned):
    facts = reasoned(ADORES + ":hasSpouse a owl:SymmetricProperty, owl:FunctionalProperty .")

    assert facts["Elvis hasSpouse Madonna"].status == "rejected"
    assert not kb.query("ASK { { :Madonna :hasSpouse ?x } UNION { GRAPH ?g { :Madonna :hasSpouse ?x } } }")
    explanation = str(kb.explain(":Madonna", "<http://ex/hasSpouse>", "elvis"))
    assert "It would break the rule kbc:functional" in explanation
    assert "Rival: Elvis / hasSpouse / Priscilla" in explanation
    assert "Evidence: the occurrence o1" in explanation


def test_a_constraint_overturns_the_likelier_meaning(kb, reasoned):
    facts = reasoned("""
        :married kbc:occurs :o1 ; kbc:isPatternFor :spouse .  :o1 kbc:left :Hermione_1 ; kbc:right :Ron_1 .
        :Hermione_1 kbc:means :Hermione .  :Ron_1 kbc:means :Weasley, :Reagan .
        [] rdf:subject :Ron_1 ; rdf:predicate kbc:means ; rdf:object :Weasley ; kbc:weight 5 .
        [] rdf:subject :Ron_1 ; rdf:predicate kbc:means ; rdf:object :Reagan ; kbc:weight 7 .
        :spouse rdfs:range :Wizard .  :Wizard owl:disjointWith :Muggle .  :Reagan a :Muggle .
    """)

    assert [row["x"].value for row in kb.query("SELECT ?x { :Ron_1 kbc:means ?x }")] == ["http://ex/Weasley"]
    assert facts["Hermione spouse Weasley"].status == "accepted"
    assert facts["Hermione spouse Reagan"].violates.endswith("#disjointClasses")


def test_a_count_weighs_an_occurrence(reasoned):
    text = """
        :bornIn kbc:occurs :o1, :o2 ; kbc:isPatternFor :birthPlace .  :birthPlace a owl:FunctionalProperty .
        :o1 kbc:left :ada ; kbc:right :tarn .  :o2 kbc:left :ada ; kbc:right :york .
        :ada kbc:means :Ada .  :tarn kbc:means :Tarn .  :york kbc:means :York .
    """
    assert reasoned(text + ":o1 kbc:count 3 .")["Ada birthPlace Tarn"].status == "accepted"
    assert reasoned(text + ":o2 kbc:count 3 .")["Ada birthPlace York"].status == "accepted"


def test_that_two_things_differ_teaches_no_pattern(reasoned):
    facts = reasoned(
        """:a :knows :b ; owl:differentFrom :b .  :met kbc:occurs :o1, :o2 .
           :o1 kbc:left :m1 ; kbc:right :m2 .  :o2 kbc:left :m3 ; kbc:right :m2 .
           :m1 kbc:means :a .  :m2 kbc:means :b .  :m3 kbc:means :c ."""
    )
    assert [name for name, fact in facts.items() if fact.status == "accepted"] == ["c knows b"]


def test_an_occurrence_with_a_modality_gives_no_fact_unless_a_curator_says_so(kb, reasoned):
    fact = reasoned(ADORES + ":o2 kbc:modality kbc:Negated .")["Madonna hasSpouse Elvis"]

    assert (fact.status, fact.confidence, fact.evidence[0].modality) == ("rejected", 0, "negated")
    assert "It would break the rule kbc:onlyAsserted" in str(kb.explain("Madonna", "hasSpouse", "Elvis"))
    assert kb.review.queue().waiting == 0
    kb.review.accept(fact)
    kb.reason()
    assert kb.query("ASK { :Madonna :hasSpouse :Elvis }")


def test_an_occurrence_with_a_modality_neither_teaches_nor_refutes_its_pattern(kb, reasoned):
    assert reasoned(ADORES + ":o1 kbc:modality kbc:Alleged .")["Madonna hasSpouse Elvis"].status == "rejected"
    assert not kb.query("ASK { :adores kbc:isPatternFor ?property }")

    denial = """:adores kbc:occurs :o3 .
                :o3 kbc:left :Elvis_1 ; kbc:right :Elvis_2 ; kbc:count 50 ; kbc:modality kbc:Negated ."""
    assert reasoned(ADORES + denial)["Madonna hasSpouse Elvis"].confidence == pytest.approx(0.95, abs=0.01)


def test_an_occurrence_may_be_marked_as_asserted(reasoned):
    assert reasoned(ADORES + ":o2 kbc:modality kbc:Asserted .")["Madonna hasSpouse Elvis"].status == "accepted"
