import gzip
import re

import pytest
import rdflib

from rdfkbc import KbcError
from rdfkbc.files import read_text
from rdfkbc.sources.loading import read_triples
from rdfkbc.sources.log import ReadLog

RULE = ":r a kbc:Rule ; kbc:weight 1 ; kbc:if (var:x :p var:y) ; "
STATEMENT = ":s rdf:subject :a ; rdf:predicate :p ; rdf:object :b ; "
BROKEN = {
    "plain.json": ('[{"a": 1}]', "without a single triple"),
    "syntax.ttl": ("\n:a :p :b .\n:a :p ;; :oops :", r"line 3"),
    "unsafe.ttl": (RULE + "kbc:then (var:x :q var:z) .", r"rule <http://ex/r> is unsafe: nothing binds var:z"),
    "scaled.ttl": (RULE + "kbc:scaledBy 2 ; kbc:then (var:x :q var:y) .", r"kbc:scaledBy, which takes a variable"),
    "negated.ttl": (RULE + "kbc:ifNot (var:x :r var:w) ; kbc:then (var:x :q var:y) .", r"nothing binds var:w"),
    "typo.ttl": (RULE + "kbc:thn (var:x :q var:y) .", r"kbc:thn, used on <http://ex/r>,.*Did you mean kbc:then"),
    "headless.ttl": (RULE + ".", r"0 conclusions"),
    "short.ttl": (RULE + "kbc:then (var:x :q) .", r"\(var:x :q\) as kbc:then. Write three terms"),
    "both.ttl": (RULE + "kbc:hard true ; kbc:then (var:x :q var:y) .", r"not both"),
    "compare.ttl": (RULE + "kbc:where (var:x :p 1) ; kbc:then (var:x :q var:y) .", r"compares with kbc:different"),
    "odds.ttl": (STATEMENT + "kbc:confidence 1.5 .", r"1.5 of <http://ex/s> is not a probability"),
    "twice.ttl": (STATEMENT + "kbc:confidence 0.5 ; kbc:weight 2 .", r"not its only"),
    "loose.ttl": (":s rdf:subject :a ; kbc:confidence 0.5 .", r"belongs to no statement"),
    "header.csv": ("s,p,o\na,b,c\n", r"names the columns subject, predicate, object"),
    "percent.csv": ("subject,predicate,object,confidence\n:a,:p,:b,90\n", r"line 2: the confidence '90'"),
    "commas.csv": ("subject,predicate,object\n:a,:p,Smith, John\n", r"line 2: the row has more cells"),
    "tagged.tsv": ('subject\tpredicate\tobject\n:a\t:p\t"b"^^my:type\n', r"line 2: .* is not a valid literal"),
    "shorthand.ttl": (RULE + "kbc:then (var:x a :C) .", r"write rdf:type for `a`"),
    "cut.nt.gz": (gzip.compress(b"<http://ex/a> <http://ex/p> <http://ex/b> .\n" * 99)[:-9], r"cannot be read"),
    "wide.nt": ("<urn:a> <urn:p> <urn:b> .".encode("utf-16"), r"is in UTF-16"),
    "twice.csv": ("subject,predicate,object,Object\na,b,c,d\n", r"line 1: two columns are called object"),
    "page.ttl": (b"<!DOCTYPE html><html><body>Not found</body></html>", r"is a web page"),
    "deep.jsonld": ('{"urn:x:p": ' * 5000 + "1" + "}" * 5000, r"objects and arrays are nested more than 200 deep"),
    "deep.nt": ("<urn:a> <urn:p> " + "<<( <urn:a> <urn:p> " * 100_000 + "1" + " )>>" * 100_000, r"more than 200 deep"),
    "deep.ttl": ("# long\n" * 10_000 + ":a :p " + "<<( :a :p #)>>\n" * 100_000 + "1" + " )>>" * 100_000, r"200 deep"),
    "blank.ttl": (":a :p " + "[ :p " * 1000 + "1" + "]" * 1000 + ".", r"blank nodes.* more than 200 deep"),
    "notes.docx": ("", r"documents go to `extract`"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_is_named_with_the_cause_and_creates_no_store(kb, write, name):
    content, cause = BROKEN[name]
    with pytest.raises(KbcError, match=f"{name}.*{cause}"):
        kb.load(write("good.ttl", ":a :p :b ."), write(name, content))
    assert not kb.store.exists()


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        (':a,:p,"b\nc"\n:a,:p,"d\n', "line 4: a quotation mark is left open"),
        (':a,:p,"b\n:a,:p,"c"\n', "line 2: a quotation mark is left open"),
        *((f":a,:p,{cell}\n", "line 2: the object .* missing value") for cell in ("NULL", "n/a", "Unknown", "#REF!")),
        (",:p,:b\n", "line 2: the subject is empty"),
    ],
)
def test_a_row_that_cannot_be_used_is_named_and_costs_no_other(kb, write, rows, problem):
    [skipped] = kb.load(write("facts.csv", f"subject,predicate,object\n{rows}urn:x:a,urn:x:p,Na\n")).skipped
    assert re.search(f"facts.csv, {problem}", skipped)
    kb.reason()
    assert kb.query('ASK { <urn:x:a> <urn:x:p> "Na" }')


def test_loading_a_file_again_replaces_it_however_its_path_is_spelled(kb, write, monkeypatch):
    path = write("facts.ttl", ":a :p :old .")
    kb.load(path, write("other/facts.ttl", ":c :p :d ."))
    monkeypatch.chdir(path.parent)
    write("facts.ttl", ":a :p :new .")
    kb.load("./other/../facts.ttl")
    assert {row["o"].value for row in kb.query("SELECT ?o { GRAPH ?g { ?s ?p ?o } }")} == {
        "http://ex/new",
        "http://ex/d",
    }


def test_loading_the_same_content_leaves_the_results_up_to_date(kb, write):
    path = write("facts.ttl", ":a :p [ :q 1.50 ] .")
    kb.load(path)
    kb.reason()
    assert not kb.load(path).out_of_date
    assert kb.load(write("facts.ttl", ":a :p :b .")).out_of_date


def test_every_syntax_gives_the_same_triples_with_blank_nodes_named_by_content(kb, write):
    turtle = write("in.ttl", ':a :p [ :q "1.50"^^xsd:decimal ], [ :q ( 1 1 "x"@en ) ], "tab\\t\\"quoted\\"\\n" .')
    graph = rdflib.Graph().parse(turtle)
    files = [turtle, write("in.nt.gz", gzip.compress(graph.serialize(format="nt").encode()))]
    files += [write("in.rdf", graph.serialize(format="xml")), write("in.jsonld", graph.serialize(format="json-ld"))]
    kb.load(*files)
    rows = kb.query("SELECT (COUNT(?g) AS ?files) { GRAPH ?g { ?s ?p ?o } } GROUP BY ?s ?p ?o")
    assert [row["files"].value for row in rows] == ["4"] * len(graph)


TABLE = "subject,predicate,object\nhttp://ex/ada,:born,1950-03-01\n:ada,place of birth,Zürich\nAda Quill,:zip,007\n"


def test_tables_are_read_as_people_save_them_whatever_is_loaded_first(kb, write):
    forms = [
        TABLE.encode("utf-8"),
        TABLE.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        TABLE.replace(",", "\t").replace("subject", "Subject").encode("utf-16"),
    ]
    plain, *others = (list(read_triples(write("facts.csv", form), "", ReadLog())) for form in forms)
    assert others == [plain, plain]

    titled = "Known facts,,\n\n" + TABLE.replace("1950-03-01", '"March 1, 1950"') + ",,\n"
    kb.load(write("facts.csv", titled.encode("utf-8-sig")))
    kb.load(
        write(
            "ontology.ttl",
            """:born rdfs:range xsd:date .  :zip a owl:DatatypeProperty .
               :birthPlace a owl:ObjectProperty ; rdfs:label "place of birth" .
               :ada rdfs:label "Ada Quill" .  :zurich rdfs:label "Zürich"@en .""",
        )
    )
    kb.reason()
    assert kb.query('ASK { :ada :born "1950-03-01"^^xsd:date ; :birthPlace :zurich ; :zip "007" }')


def test_a_table_of_candidates_is_cleaned_up_and_its_names_become_entities(kb, write):
    kb.load(
        write("ontology.ttl", ":birthPlace a owl:ObjectProperty, owl:FunctionalProperty ."),
        write("llm.csv", "subject,predicate,object,confidence\nAda,birthPlace,Tarn,90%\nada,birthPlace,York,0.6\n"),
    )
    kb.reason()
    assert [str(fact) for fact in kb.facts()] == ["Ada / birthPlace / Tarn"]
    assert [fact.object for fact in kb.facts(status="rejected")] == ["https://example.org/kb/york"]


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_text_is_read_quietly(write, caplog, content):
    assert read_text(write("empty.txt", content)) == ""
    assert not caplog.records
