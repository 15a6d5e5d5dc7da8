import json

import pytest

ONTOLOGY = """
:Person a owl:Class ; rdfs:label "person" . :Company a owl:Class ; rdfs:label "company" ; owl:disjointWith :Person .
:worksFor rdfs:label "works for" ; rdfs:domain :Person ; rdfs:range :Company .
:birthDate rdfs:label "date of birth" ; rdfs:domain :Person ; rdfs:range xsd:date .
:ada a :Person ; rdfs:label "Ada Quill" . :acme a :Company ; rdfs:label "Acme" .
"""


@pytest.fixture
def ontology(write):
    return write("ontology.ttl", ONTOLOGY)


@pytest.fixture
def lines(write):
    """Write JSON Lines."""
    return lambda name, *rows: write(name, "".join(f"{json.dumps(row)}\n" for row in rows))


@pytest.fixture
def facts():
    """Reason, and give each proposed fact's line of the export by its three labels."""

    def facts(kb):
        kb.reason()
        return {str(fact): fact.as_json() for fact in kb.facts(status=["accepted", "known", "rejected"])}

    return facts
