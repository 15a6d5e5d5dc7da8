"""Decisions on loaded facts: how they bind the reasoner, and how they are kept."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.progress import silent
from rdfkbc.store.transaction import write as write_store

WORLD = """
:birthPlace a owl:FunctionalProperty .  :spouse a owl:SymmetricProperty ; rdfs:subPropertyOf :relative .
:age rdfs:range xsd:int .  :bob :birthPlace :york ; :spouse :eve ; :knows :ada .  :ada rdfs:label "Ada" .
<< :bob :birthPlace :hull >> kbc:confidence 0.99 .
<< :ada :birthPlace :tarn >> kbc:confidence 0.9 .  << :ada :birthPlace :york >> kbc:confidence 0.6 .
<< :cyd :spouse :dan >> kbc:confidence 0.95 .  << :ada :age 7 >> kbc:confidence 0.8 .
<< :ada :motto "Oui"@fr >> kbc:confidence 0.3 .
"""


def holds(kb, triple):
    return kb.query(f"ASK {{ {triple} }}")


def quads(kb):
    output = io.BytesIO()
    kb.export(output, "nq")
    return output.getvalue()


@pytest.fixture
def facts(reasoned):
    return reasoned(WORLD)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_decisions_outrank_seed_and_evidence_and_explain_says_so(kb, facts):
    kb.review.accept(("bob", "birthPlace", "hull"))
    kb.review.accept(facts["Ada motto Oui"].iri)
    kb.review.reject(("bob", "knows", "Ada"))
    kb.review.reject(("dan", "relative", "cyd"))
    kb.review.reject(facts["Ada age 7"])
    kb.review.reject(facts["Ada birthPlace tarn"])
    assert kb.status().out_of_date and holds(kb, ":bob :birthPlace :york")
    assert "a curator" in kb.reason().notes[0] and not kb.status().out_of_date

    for triple in (":bob :birthPlace :hull", ':ada :motto "Oui"@fr', ":ada :birthPlace :york", ":bob :spouse :eve"):
        assert holds(kb, triple), triple
    for triple in (":bob :birthPlace :york", ":bob :knows ?x", ":cyd :spouse ?x", ":dan ?p :cyd", ":ada :age ?x"):
        assert not holds(kb, triple), triple

    accepted = kb.explain("bob", "birthPlace", "hull")
    assert (accepted.facts[0].decision, accepted.facts[0].confidence) == ("accepted", 1)
    assert [reason.text for reason in accepted.reasons[1:]] == ["A curator accepted it."]
    assert "Rival: bob / birthPlace / hull" in (loser := str(kb.explain("bob", "birthPlace", "york")))
    assert "A curator accepted it." in loser
    assert "A curator rejected it." in str(kb.explain("bob", "knows", "Ada"))
    assert "A curator rejected it." in str(kb.explain("dan", "relative", "cyd"))
    assert "a curator rejected" in (cause := str(kb.explain("cyd", "spouse", "dan")))
    assert "It would entail: dan / relative / cyd" in cause

    dataset = rdflib.Dataset(default_union=True).parse(data=quads(kb), format="nquads")
    assert (None, rdflib.URIRef("http://ex/knows"), None) not in dataset
    assert len(set(dataset.subjects(rdflib.URIRef("https://w3id.org/rdfkbc#onSubject")))) == 6


def test_decisions_survive_loading_again_and_undo_leaves_no_trace(kb, facts, write):
    before = quads(kb)
    kb.review.reject(("bob", "birthPlace", "hull"))
    changed_mind = kb.review.accept(("bob", "birthPlace", "hull"))
    kb.review.reject(("Ada", "birthPlace", "tarn"))
    assert [decision.kind for decision in kb.review.decisions()] == ["accept", "reject"]
    assert kb.review.decision_on(facts["bob birthPlace hull"]) == changed_mind

    kb.load(write("input.ttl", ":birthPlace a owl:FunctionalProperty . :ada :birthPlace :tarn ."))
    kb.reason()
    assert holds(kb, ":bob :birthPlace :hull") and not holds(kb, ":ada :birthPlace ?x")

    kb.review.undo(changed_mind.id)
    kb.review.undo(facts["Ada birthPlace tarn"].iri)
    kb.load(write("input.ttl", WORLD))
    kb.reason()
    assert quads(kb) == before
    with pytest.raises(KbcError, match="no decision on"):
        kb.review.undo(changed_mind.id)


def test_contradicting_decisions_are_named_and_the_remedy_works(kb, facts):
    innocent = kb.review.accept(facts["cyd spouse dan"])
    one, other = kb.review.accept(facts["Ada birthPlace tarn"]), kb.review.accept(facts["Ada birthPlace york"])
    with pytest.raises(KbcError, match=r"(?s)a functional property has one value.*review undo") as failure:
        kb.reason()
    assert str(one) in str(failure.value) and str(other) in str(failure.value)
    assert innocent.id not in str(failure.value)
    kb.review.undo(one.id)

    consequence = kb.review.reject(("dan", "relative", "cyd"))
    with pytest.raises(KbcError, match=f"(?s)(?=.*{innocent.id})(?=.*{consequence.id})"):
        kb.reason()
    kb.review.undo(consequence.id)

    name = kb.review.reject((":ada", "rdfs:label", "Ada"))
    with pytest.raises(KbcError, match=f"(?s)contradicts what is certain.*{name.id}"):
        kb.reason()
    kb.review.undo(name.id)
    kb.reason()
    assert holds(kb, ":ada :birthPlace :york")


def test_loaded_entities_are_merged_and_separated_by_sameness(kb, reasoned):
    reasoned(":ada :knows :bob . :quill :age 7 . :cyd owl:sameAs :dan ; :age 9 .")
    kb.review.merge("ada", "quill")
    kb.review.separate("dan", "cyd")
    kb.reason()
    assert holds(kb, ":quill :knows :bob . :ada :age 7") and not holds(kb, ":dan :age 9")
    assert [str(fact) for fact in kb.facts(status="accepted")] == ["ada / sameAs / quill"]

    kb.review.separate("quill", "ada")
    assert [decision.kind for decision in kb.review.decisions()] == ["separate", "separate"]
    kb.reason()
    assert not holds(kb, ":quill :knows :bob")


def test_the_queue_ranks_doubt_and_conflict_and_drops_what_is_decided(kb, reasoned):
    chances = {"sure": 0.99, "likely": 0.8, "even": 0.52, "unlikely": 0.1}
    facts = reasoned(
        "".join(f"<< :{name} :p :x >> kbc:confidence {chance} ." for name, chance in chances.items())
        + ":q a owl:FunctionalProperty . :seed :q :x . << :seed :q :x >> kbc:confidence 0.9 ."
        + ":old :q :x . << :old :q :y >> kbc:confidence 0.9 ."
    )

    def listed(**options):
        return [item.fact.subject_label for item in kb.review.queue(**options).items]

    assert listed(property="p") == ["even", "likely", "unlikely", "sure"]
    assert listed(order="confidence", property=":p") == ["sure", "likely", "even", "unlikely"]
    useful = {item.fact.subject_label: item.why for item in kb.review.queue().items}
    assert (useful["even"], useful["old"], useful["sure"]) == ("uncertain", "contested", "")
    assert list(useful).index("old") < list(useful).index("sure")

    kb.review.reject(facts["even p x"])
    assert listed(limit=1) == ["likely"] and kb.review.queue(limit=1, property="p").waiting == 3
    with pytest.raises(KbcError, match="useful, confidence"):
        kb.review.queue("random")


def test_curators_decide_side_by_side_and_while_the_store_is_written(kb, facts):
    with write_store(kb.store, silent, create=False), ThreadPoolExecutor(4) as pool:
        list(pool.map(KnowledgeBase(kb.store).review.reject, facts.values()))
    assert len(kb.review.decisions()) == len(facts) - 1  # both directions of the accepted marriage are one fact
    assert len(rdflib.Graph().parse(kb.store / "decisions.nt")) == 6 * (len(facts) - 1)


def test_mistakes_are_refused_with_a_remedy(kb, facts, tmp_path):
    for mistake, message in (
        (lambda: kb.review.accept(("Ada", "birthPlace", "hull")), "never proposed"),
        (lambda: kb.review.accept("no such id"), "no fact with the id"),
        (lambda: kb.review.merge("Ada", ":ada"), "Both names mean"),
        (lambda: kb.review.merge("Ada", ":nobody"), "Nothing is called"),
        (lambda: kb.review.split("Ada", ["d1"]), "No document with the id 'd1'"),
        (lambda: kb.review.undo(""), "no decision on"),
        (KnowledgeBase(tmp_path / "nowhere").review.decisions, "no store here"),
    ):
        with pytest.raises(KbcError, match=message):
            mistake()
    assert not kb.status().out_of_date

    kb.review.accept(facts["Ada age 7"])
    file = kb.store / "decisions.nt"
    file.write_bytes(file.read_bytes().partition(b"\n")[2])
    with pytest.raises(KbcError, match=r"decisions\.nt: is damaged"):
        kb.reason()
