"""A store that rdfkbc 0.3.0 made, whose Oxigraph holds all the evidence. `format_3/make.py` says what it holds."""

import tarfile
from pathlib import Path

from rdfkbc import KnowledgeBase
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.store import snapshot

WITH_OCCURRENCES = "SELECT DISTINCT ?id { GRAPH ?g { ?g kbc:id ?id . [] kbc:occurs [] } } ORDER BY ?id"


def test_it_is_read_and_its_first_change_takes_the_evidence_out_of_oxigraph(tmp_path, write):
    with tarfile.open(Path(__file__).with_name("format_3") / "store.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    old = KnowledgeBase(tmp_path / "store")
    facts = list(map(str, old.facts()))
    assert "Bram Oakes / works for / Zenith Bank" in facts
    assert [row["id"].value for row in old.query(WITH_OCCURRENCES)] == ["bram", "max"]

    old.load(write("more.ttl", ":a :b :c ."))
    with snapshot.read(old.store) as current:
        assert not any(current.match(None, KBC.occurs, None, None))
    assert [row["id"].value for row in old.query(WITH_OCCURRENCES)] == ["bram", "max"]
    old.reason()
    assert set(map(str, old.facts())) == set(facts)
    old.remove("max")
    assert [row["id"].value for row in old.query(WITH_OCCURRENCES)] == ["bram"]
