import json
import math
from types import SimpleNamespace

import pyoxigraph as ox
import pytest

from rdfkbc import KnowledgeBase
from rdfkbc.documents import read_documents
from rdfkbc.extract import ExtractionPipeline
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import short_name
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.score.propose import propose

ONTOLOGY = """
:Person owl:disjointWith :Place, :Firm . :Place owl:disjointWith :Firm .
:bornIn a owl:FunctionalProperty ; rdfs:label "bornIn" ; rdfs:domain :Person ; rdfs:range :Place .
"""


@pytest.fixture
def inputs(write):
    """Files for texts, or JSON Lines rows, and for seed facts given by their names."""

    def term(name):
        return name if name.startswith('"') else ":" + name.replace(" ", "_")

    def inputs(texts, seed=(), turtle=""):
        for subject, predicate, value in seed:
            turtle += f"\n{term(subject)} :{predicate} {term(value)} ."
            turtle += "".join(f' {term(name)} rdfs:label "{name}" .' for name in (subject, value) if name[0] != '"')
        rows = [{"text": each} if isinstance(each, str) else each for each in texts]
        lines = [json.dumps({"id": f"d{number}", **row}) for number, row in enumerate(rows)]
        return write("documents.jsonl", "\n".join(lines)), write("seed.ttl", ONTOLOGY + turtle)

    return inputs


@pytest.fixture
def learn(tmp_path, inputs):
    """Build a store, for what takes the reasoner too."""
    builds = iter(range(100))

    def learn(*arguments, **options):
        documents, seed = inputs(*arguments, **options)
        kb = KnowledgeBase(tmp_path / f"kb{next(builds)}")
        report = kb.build(documents, load=seed, workers=1)
        facts = {
            (fact.subject_label, fact.predicate_label, fact.object_label): fact
            for fact in kb.facts(status=["accepted", "known"])
        }
        new = {key for key, fact in facts.items() if fact.status == "accepted"}
        return SimpleNamespace(kb=kb, facts=facts, new=new, notes=" ".join(report.notes))

    return learn


@pytest.fixture
def likely(tmp_path, inputs):
    """Learning alone, which is far quicker: the statements above the threshold, by their words, and the notes."""

    def likely(texts, seed=(), turtle=""):
        file, seed_file = inputs(texts, seed, turtle)
        documents = {each.id: each for each in read_documents([file])}
        triples = [(str(each.subject), str(each.predicate), str(each.object)) for each in ox.parse(path=seed_file)]
        knowledge = Knowledge.build(triples, [each for each in documents.values() if each.is_labelled], "en")
        proposals = propose(
            knowledge, list(ExtractionPipeline(knowledge, tmp_path, base="x:new/").read(documents.values()))
        )
        weights = {}
        for (occurrence, link, property_), weight in proposals.weighted.items():
            if link == KBC.states and 1 / (1 + math.exp(-weight)) > proposals.thresholds[property_]:
                passage = proposals.passages[occurrence]
                text = documents[passage.document].text
                weights[text[slice(*passage.subject)], short_name(property_), text[slice(*passage.object)]] = weight
        return SimpleNamespace(weights=weights, new=weights.keys() - set(seed), notes=" ".join(proposals.notes))

    return likely
