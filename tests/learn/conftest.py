import json
from types import SimpleNamespace

import pytest

from rdfkbc import KnowledgeBase

ONTOLOGY = """
:Person owl:disjointWith :Place, :Firm . :Place owl:disjointWith :Firm .
:bornIn a owl:FunctionalProperty ; rdfs:label "bornIn" ; rdfs:domain :Person ; rdfs:range :Place .
"""


@pytest.fixture
def learn(tmp_path, write):
    """Build from texts, or JSON Lines rows, and seed facts given by their names."""
    builds = iter(range(100))

    def learn(texts, seed=(), turtle=""):
        def term(name):
            return name if name.startswith('"') else ":" + name.replace(" ", "_")

        for subject, predicate, value in seed:
            turtle += f"\n{term(subject)} :{predicate} {term(value)} ."
            turtle += "".join(f' {term(name)} rdfs:label "{name}" .' for name in (subject, value) if name[0] != '"')
        rows = [{"text": each} if isinstance(each, str) else each for each in texts]
        lines = [json.dumps({"id": f"d{number}", **row}) for number, row in enumerate(rows)]
        kb = KnowledgeBase(tmp_path / f"kb{next(builds)}")
        kb.load(write("seed.ttl", ONTOLOGY + turtle))
        kb.extract(write("documents.jsonl", "\n".join(lines)), workers=1)
        report = kb.reason()
        facts = {
            (fact.subject_label, fact.predicate_label, fact.object_label): fact
            for fact in kb.facts(status=["accepted", "known"])
        }
        new = {key for key, fact in facts.items() if fact.status == "accepted"}
        return SimpleNamespace(kb=kb, facts=facts, new=new, notes=" ".join(report.notes))

    return learn
