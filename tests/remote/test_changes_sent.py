"""`export --to --changes`, against real triple stores."""

import pyoxigraph as ox
import pytest
from typer.testing import CliRunner

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.cli.main import app

PREFIXES = """@prefix : <urn:ex:> . @prefix kbc: <https://w3id.org/rdfkbc#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:knows rdfs:domain :Person . :height rdfs:range xsd:float ."""
TEXT = 'x\\u0022 } } ; DROP ALL # "\\\n\t Zoë 🙂'
VALUES = [f"{ox.Literal(TEXT)}@en", '"1950"^^xsd:gYear', '"1950-03-01"^^xsd:date', "true", "7", "2.50", '"plain"']
LITERALS = "".join(f"<< :zoë :v{n} {value} >> kbc:confidence 0.9 ." for n, value in enumerate(VALUES))
LITERALS += "<< :zoë :height 1.7 >> kbc:confidence 0.9 ."


def knowing(numbers, confidence=0.9):
    return "".join(f"<< :p{n} :knows :zoë >> kbc:confidence {confidence} ." for n in numbers)


@pytest.fixture
def reason(write):
    def reason(kb, turtle):
        kb.load(write("input.ttl", PREFIXES + turtle))
        kb.reason()

    return reason


@pytest.mark.parametrize(
    ("name", "path", "sparql"), [("oxigraph", "/update", "/query"), ("virtuoso", "/sparql-auth", None)]
)
def test_the_target_catches_up_with_several_reasons(request, monkeypatch, tmp_path, reason, name, path, sparql):
    store, kb = request.getfixturevalue(name), KnowledgeBase(tmp_path / "kb", base="urn:sync:")
    for variable, value in zip(("RDFKBC_USER", "RDFKBC_PASSWORD"), store.account or (), strict=False):
        monkeypatch.setenv(variable, value)
    url = store.url.rpartition("/")[0] + path

    def send(**options):
        sent = kb.export_changes_to(url, sparql=sparql, **options)
        return sent.inserted, sent.deleted

    def values(pattern, graph="facts"):
        return sorted(
            row["x"] for row in store.select(f"SELECT ?x {{ GRAPH <urn:sync:graph/{graph}> {{ {pattern} }} }}")
        )

    store.put("urn:theirs", "@prefix : <urn:> . :a :b :c .")
    reason(kb, knowing(range(340)))
    kb.export_to(store.url, sparql=store.sparql)
    reason(kb, knowing(range(1, 340)) + knowing([2000]))
    reason(kb, knowing(range(2, 341), 0.85) + LITERALS)
    assert send(dry_run=True) == send() == (2 + len(VALUES) + 1, 4)
    assert send() == (0, 0)
    assert values("?s <urn:ex:v0> ?x") == [TEXT]

    reason(kb, knowing([5, 340]) + "<< :zoë :height 1.2345678 >> kbc:confidence 0.9 .")
    assert send() == (1, 2 * 337 + len(VALUES) + 1)
    reason(kb, knowing([5, 340]))
    assert send() == (0, 1)
    people = ["urn:ex:p340", "urn:ex:p5"]
    assert values("?x ?p ?o") == values("?x a ?class", "entailed") == people
    accepted = "?s rdf:subject ?x ; <https://w3id.org/rdfkbc#status> <https://w3id.org/rdfkbc#Accepted>"
    assert (
        values(accepted.replace("rdf:subject", "<http://www.w3.org/1999/02/22-rdf-syntax-ns#subject>"), "provenance")
        == people
    )
    assert "p7" not in values("?s <https://w3id.org/rdfkbc#displayName> ?x", "provenance")
    assert len(store.select("SELECT * { GRAPH <urn:theirs> { ?s ?p ?o } }")) == 1


def test_the_command_and_its_guards(oxigraph, tmp_path, reason):
    url = oxigraph.url.replace("/store", "/update")
    ours, theirs = KnowledgeBase(tmp_path / "ours"), KnowledgeBase(tmp_path / "theirs")
    reason(theirs, knowing([1]))
    reason(ours, knowing([2]))
    with pytest.raises(KbcError, match=r"--sparql /query`.\nThe target is unchanged"):
        theirs.export_changes_to(url)
    arguments = ["export", "--to", url, "--changes", "--sparql", "/query", "--store", str(theirs.store)]
    assert "triples inserted: 2, deleted: 0" in CliRunner().invoke(app, arguments).stderr
    with pytest.raises(KbcError, match="results that this store did not send"):
        ours.export_changes_to(url, sparql="/query")
    assert ours.export_changes_to(url, sparql="/query", replace=True).deleted == 2
