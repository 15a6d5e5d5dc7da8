"""A store's results depend on what is in it, and not on how it got there."""

import io
import json
import random

import duckdb
import pyoxigraph as ox
import pytest
from fpdf import FPDF

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.extract.parsing.parser import Parser

PEOPLE = ["Ada Quill", "Bram Oakes", "Cleo Marsh", "Dan Weller"]
TOWNS = ["Tarn", "Leeds", "York"]
ONTOLOGY = ":bornIn a owl:ObjectProperty, owl:FunctionalProperty ; rdfs:domain :Person ; rdfs:range :Place ."
SEED = ONTOLOGY + ':ada rdfs:label "Ada Quill" ; :bornIn :tarn .  :tarn rdfs:label "Tarn" .'


def rows(texts):
    return "\n".join(json.dumps({"id": name, "text": text}) for name, text in texts.items())


def exported(kb):
    kb.export(output := io.BytesIO(), "jsonl", status=["accepted", "known", "rejected"])
    return output.getvalue()


@pytest.fixture
def parsed(monkeypatch):
    """Every piece of text that the parser is given."""
    texts, parse = [], Parser.parse
    monkeypatch.setattr(Parser, "parse", lambda self, pieces: texts.extend(t for t, _ in pieces) or parse(self, pieces))
    return texts


def test_any_history_ends_where_a_clean_build_does(kb, write, tmp_path):
    rng = random.Random(0)
    documents, files = {"first": "Ada Quill was born in Tarn."}, {"seed.ttl": SEED}
    kb.build(write("batch.jsonl", rows(documents)), load=write("seed.ttl", SEED))

    def extract():
        batch = {f"d{rng.randrange(4)}": f"{rng.choice(PEOPLE)} was born in {rng.choice(TOWNS)}." for _ in range(2)}
        documents.update(batch)
        kb.extract(write("batch.jsonl", rows(batch)))

    def load():
        name, person, town = f"names{rng.randrange(2)}.ttl", rng.choice(PEOPLE[1:]), rng.choice(TOWNS[1:])
        files[name] = f':{person.split()[0]} rdfs:label "{person}" .  :{town} a :Place ; rdfs:label "{town}" .'
        kb.load(write(name, files[name]))

    def remove():
        for name in rng.sample(
            choices := sorted((documents | files).keys() - {"first", "seed.ttl"}), min(len(choices), 1)
        ):
            kb.remove(name if documents.pop(name, None) else files.pop(name) and tmp_path / name)

    for step in [extract, load, kb.reason, remove, load, extract, remove, kb.reason]:
        step()

    clean = KnowledgeBase(tmp_path / "clean")
    clean.build(write("all.jsonl", rows(dict(reversed(documents.items())))), load=[tmp_path / name for name in files])
    assert b'"accepted"' in exported(kb)
    assert exported(kb) == exported(clean)


def test_new_names_link_old_documents_again_and_nothing_is_parsed_twice(kb, write, parsed):
    texts = {"a": "Ada Quill was born in Tarn.", "b": "Bram Oakes was born in Leeds."}
    kb.build(write("news.jsonl", rows(texts)), load=write("seed.ttl", SEED))
    kb.extract(write("news.jsonl", rows(texts | {"c": "Cleo Marsh was born in York."})))
    kb.load(write("names.ttl", ':bram a :Person ; rdfs:label "Bram Oakes" .'))
    kb.reason()
    assert kb.query("ASK { :bram :bornIn ?town }")
    assert [text for text in parsed if "born" in text] == [*texts.values(), "Cleo Marsh was born in York."]


def test_a_removed_document_takes_its_facts_along_and_leaves_the_disk(kb, write):
    texts = {"a": "Ada Quill was born in Tarn.", "leaks/b": "Zyxwvu Oakes was born in Leeds."}
    texts |= {f"c{number}": f"{person} was born in York." for number, person in enumerate(PEOPLE[1:])}
    kb.build(write("news.jsonl", rows(texts)), load=write("seed.ttl", SEED))

    def traces():
        return [path for path in kb.store.rglob("*") if path.is_file() and b"Zyxwvu" in path.read_bytes()]

    def earlier():
        return str(duckdb.read_parquet(str(max(kb.store.glob("*/earlier.parquet")))).fetchall())

    assert traces() and b"Zyxwvu" in exported(kb)
    with pytest.raises(KbcError, match="leak: is neither"):
        kb.remove("a", "leak")
    assert kb.remove("leaks/").counts["documents"] == len(texts) - 1
    kb.export(quads := io.BytesIO(), "nq")
    (target := ox.Store()).load(quads.getvalue(), ox.RdfFormat.N_QUADS)
    report = kb.reason()
    assert not traces() and b"Zyxwvu" not in exported(kb)
    assert "zyxwvu" not in earlier().lower() and "  - Zyxwvu Oakes / " in str(report.changes)
    assert [fact.subject_label for fact in kb.changes().removed] == ["(erased)"]
    kb.export_changes(update := io.BytesIO(), "ru")
    target.update(update.getvalue().decode())
    facts = "SELECT ?s { GRAPH ?g { ?s ?p ?o } FILTER (STRENDS(STR(?g), '/facts')) }"
    assert len(list(target.query(facts))) == len(list(kb.facts(status="accepted")))
    assert "zyxwvu" not in str(list(target)).lower()


def test_an_interrupted_extraction_resumes_from_what_was_parsed(kb, write, parsed):
    news = write("news.jsonl", rows({"a": "Ada Quill was born in Tarn."}))
    kb.load(write("seed.ttl", SEED))

    def fill_the_disk(step, done=0, total=None):
        if step == "Writing the store":
            raise OSError(28, "No space left on device")

    with pytest.raises(KbcError, match=r"No space left.*the store is as it was"):
        KnowledgeBase(kb.store, progress=fill_the_disk).extract(news)
    assert "documents" not in kb.status().counts
    assert kb.extract(news).counts["documents"] == 1
    assert parsed == ["Ada Quill was born in Tarn."]


def test_evidence_in_a_pdf_has_its_page(kb, write):
    pdf = FPDF()
    pdf.set_font("Helvetica")
    for text in ("Ada Quill was born in Tarn.", "", "Bram Oakes was born in Leeds."):
        pdf.add_page()
        pdf.multi_cell(0, 6, text)
    kb.build(write("report.pdf", bytes(pdf.output())), load=write("seed.ttl", SEED))
    assert {fact.subject_label: fact.evidence[0].page for fact in kb.facts()} == {"Ada Quill": 1, "Bram Oakes": 3}


def test_a_wikidata_extract_works_as_it_comes(kb, write):
    extract = """
        @prefix wd: <http://www.wikidata.org/entity/> .  @prefix wdt: <http://www.wikidata.org/prop/direct/> .
        @prefix p: <http://www.wikidata.org/prop/> .
        wd:P569 rdfs:label "date of birth"@en, "Geburtsdatum"@de .  wd:Q5 wdt:P279 wd:Q215627 .
        wd:Q1 rdfs:label "Ada Quill"@mul ; wdt:P31 wd:Q5 ; wdt:P569 "1950-03-04T00:00:00Z"^^xsd:dateTime .
        wd:Q1 p:P569 wd:s1 .
        wd:Q2 rdfs:label "Bram Oakes"@en ; wdt:P31 wd:Q5 .
    """
    texts = {"a": "Ada Quill was born on 4 March 1950.", "b": "Bram Oakes was born on 9 May 1961."}
    kb.build(write("news.jsonl", rows(texts)), load=write("wikidata.ttl", extract))
    assert "Bram Oakes / date of birth / 1961-05-09" in map(str, kb.facts())
    assert kb.query("ASK { wd:Q2 a wd:Q215627 ; wdt:P31 wd:Q5 }")
