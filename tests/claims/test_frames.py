"""Data frames and iterables of dicts go in as their files would."""

from datetime import datetime

import pandas as pd
import polars as pl
import pytest

from rdfkbc import KbcError, KnowledgeBase

DOCUMENTS = [
    {"id": 1, "text": "Ada Quill works for Orbis.", "title": None},
    {"id": 2, "text": "Bram Oakes works for Acme.", "title": "Moves"},
]
CLAIMS = [
    {"subject": "Ada Quill", "predicate": "works for", "object": "Orbis", "confidence": 0.9, "document": 1},
    {"subject": "Cleo Marsh", "predicate": "works for", "object": "Acme", "confidence": 0.7, "document": None},
]
NAMES = [{"id": "http://ex/orbis", "name": "Orbis"}]
KINDS = [list, iter, pd.DataFrame, pl.DataFrame, pl.LazyFrame]


def test_every_kind_of_table_gives_what_files_do(kb, tmp_path, ontology, write, lines, facts):
    names = write("names.csv", "id,name\nhttp://ex/orbis,Orbis")
    kb.build(lines("documents.jsonl", *DOCUMENTS), load=[ontology, names, lines("claims.jsonl", *CLAIMS)])
    expected = facts(kb)
    assert expected["Ada Quill / works for / Orbis"]["object"] == "http://ex/orbis"
    for number, kind in enumerate(KINDS):
        other = KnowledgeBase(tmp_path / str(number))
        other.load(ontology, kind(NAMES), tables={"claims.jsonl": kind(CLAIMS)})
        other.extract(kind(DOCUMENTS))
        assert facts(other) == expected


def test_a_named_table_is_replaced_and_removed_like_a_file(kb, ontology, facts):
    kb.load(ontology, tables={"llm": CLAIMS})
    kb.load(tables={"llm": CLAIMS[1:]})
    assert list(facts(kb)) == ["Cleo Marsh / works for / Acme"]
    kb.remove("llm")
    assert not facts(kb)


def test_an_index_and_timestamps_are_read(kb, ontology):
    seed = pd.DataFrame([{"subject": "Ada Quill", "predicate": "date of birth", "object": datetime(1970, 5, 4)}])
    kb.build(pd.DataFrame(DOCUMENTS).set_index("id"), load=[ontology, seed])
    assert sorted(row["id"].value for row in kb.query("SELECT ?id { GRAPH ?g { ?g kbc:id ?id } }")) == ["1", "2"]
    assert kb.explain("Ada Quill", "date of birth", "1970-05-04").facts[0].origin == "seed"


def test_bad_rows_are_named(kb):
    (problem,) = kb.extract([*DOCUMENTS, {"id": 3, "text": float("nan")}]).skipped
    assert 'row 3: the row needs a "text"' in problem
    with pytest.raises(KbcError, match="is no path, data frame or dict"):
        kb.load([("Ada", "knows", "Bram")])
