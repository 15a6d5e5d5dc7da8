"""Wikidata's downloads. The items and their facts are invented."""

import json

import pytest

from rdfkbc import KbcError
from rdfkbc.sources.loaded import create_loaded
from rdfkbc.sources.wikidata_files import read_wikidata

WD, WDT = "http://www.wikidata.org/entity/", "http://www.wikidata.org/prop/direct/"
XSD = "http://www.w3.org/2001/XMLSchema#"
PREFIXES = f"""@prefix wd: <{WD}> . @prefix wdt: <{WDT}> . @prefix p: <http://www.wikidata.org/prop/> .
    @prefix schema: <http://schema.org/> . @prefix wikibase: <http://wikiba.se/ontology#> ."""

COLUMNS = ["item", "itemLabel", "born", "birthPlace", "birthPlaceLabel", "image"]
ROWS = [
    [f"{WD}Q1", "Åda Quill", "1950-03-04T00:00:00Z", f"{WD}Q7", "Tarn", "http://commons.example/Ada.jpg"],
    [f"{WD}Q2", "Bram Oakes", "1961-01-01T00:00:00Z", f"{WD}Q8", "Q8", ""],
    [f"{WD}Q3", "Cora Finch", "", "http://www.wikidata.org/.well-known/genid/0a", "", ""],
]
EXPECTED = {
    *("Q1 label Åda Quill", "Q1 P569 1950-03-04 date", "Q1 P19 Q7", "Q7 label Tarn"),
    *("Q2 label Bram Oakes", "Q2 P569 1961 gYear", "Q2 P19 Q8", "Q3 label Cora Finch"),
}


def table(rows, separator=","):
    return "".join(separator.join(row) + "\r\n" for row in rows)


def verbose(cell):
    return cell and (f"<{cell}>" if "://" in cell else f'"{cell}"^^<{XSD}dateTime>' if "T0" in cell else f'"{cell}"@en')


def claim(kind, value, rank="normal"):
    return {"rank": rank, "mainsnak": {"datavalue": {"type": kind, "value": value}}}


def item(name, label, **claims):
    return {"type": "item", "id": name, "labels": {"en": {"language": "en", "value": label}}, "claims": claims or []}


RECORDS = [{column: cell for column, cell in zip(COLUMNS, row, strict=True) if cell} for row in ROWS]
BINDINGS = [{column: {"value": record[column]} for column in sorted(record)} for record in RECORDS]
ENTITIES = [
    item(
        "Q1",
        "Åda Quill",
        P569=[claim("time", {"time": "+1950-03-04T00:00:00Z", "precision": 11})],
        P19=[claim("wikibase-entityid", {"id": "Q9"}), claim("wikibase-entityid", {"id": "Q7"}, "preferred")],
        P18=[claim("string", "Ada.jpg")],
    ),
    item(
        "Q2",
        "Bram Oakes",
        P569=[claim("time", {"time": "+1961-00-00T00:00:00Z", "precision": 9})],
        P570=[claim("time", {"time": "+2000-00-00T00:00:00Z", "precision": 7})],
        P19=[claim("wikibase-entityid", {"id": "Q8"}), claim("wikibase-entityid", {"id": "Q9"}, "deprecated")],
    ),
    item("Q3", "Cora Finch", P19=[{"rank": "normal", "mainsnak": {"snaktype": "somevalue"}}]),
    item("Q7", "Tarn"),
]
DOWNLOADS = {
    "query.csv": table([COLUMNS, *ROWS]),
    "excel.csv": table([COLUMNS, *ROWS], ";").encode("windows-1252"),
    "excel.tsv": table([COLUMNS, *ROWS], "\t").encode("utf-16"),
    "ids.csv": table([COLUMNS, *ROWS]).replace(WD, ""),
    "verbose.tsv": table([[f"?{each}" for each in COLUMNS], *(map(verbose, row) for row in ROWS)], "\t"),
    "query.json": json.dumps(RECORDS),
    "verbose.json": json.dumps({"head": {"vars": COLUMNS}, "results": {"bindings": BINDINGS}}),
    "sorted.json": json.dumps(RECORDS, sort_keys=True),
    "titled.csv": "People,,,,,\n" + table([COLUMNS, *ROWS]),
    "reversed.csv": table(row[::-1] for row in [COLUMNS, *ROWS]),
    "pandas.csv": table([COLUMNS, *ROWS]).replace("T00:00:00Z", " 00:00:00+00:00"),
    "api.json": json.dumps({"entities": {each["id"]: each for each in ENTITIES}}, indent=1),
    "dump.json": "[\n" + ",\n".join(map(json.dumps, ENTITIES)) + "\n]\n",
    "head-of-dump.json": "[\n" + "".join(f"{json.dumps(each)},\n" for each in ENTITIES),
    "filtered.ndjson": "\n".join(map(json.dumps, ENTITIES)),
}


def briefly(triples):
    def brief(term):
        if term[0] == "<":
            return term[:-1].replace("#", "/").replace(":", "/").rpartition("/")[2]
        _, text, datatype = term.split('"')
        return f"{text} {brief(datatype[2:])}" if "^^" in datatype else text

    return {" ".join(map(brief, triple)) for triple in triples}


@pytest.fixture
def given(kb, write):
    """What the reasoner gets from some Turtle and other files."""

    def given(turtle, *files):
        with kb._writing() as transaction:
            kb._load(transaction, [write("extract.ttl", PREFIXES + turtle), *files])
            create_loaded(transaction.tables, transaction.manifest)
            return briefly(transaction.tables.rows("SELECT s, p, o FROM loaded"))

    return given


@pytest.mark.parametrize("name", DOWNLOADS)
def test_every_download_gives_the_same_facts(name, write):
    assert briefly(read_wikidata(write(name, DOWNLOADS[name]), {})) == EXPECTED


@pytest.mark.parametrize(
    ("columns", "cells", "expected"),
    [
        ("born,bornLabel", f"{WD}Q7,Tarn", {"Q1 P19 Q7", "Q7 label Tarn"}),
        ("P1344,viafID", f"{WD}Q7,1234", {"Q1 P1344 Q7"}),
        ("sailsWith,itemAltLabel", f'{WD}Q2,"A, B"', {"Q1 sails%20with Q2", "Q1 altLabel A", "Q1 altLabel B"}),
        ("employerLabel,dobLabel", "Nova,1950-03-04T00:00:00Z", {"Q1 P108 Nova cell", "Q1 P569 1950-03-04 date"}),
        ("recordLabel,recordLabelLabel", f"{WD}Q7,Nova", {"Q1 record%20label Q7", "Q7 label Nova"}),
        ("P1082", "1.2E+07", {"Q1 P1082 12000000 integer"}),
        ("prop,propLabel,value", f"{WD}P8,crew,12", {"P8 label crew", "Q1 P8 12 integer"}),
    ],
)
def test_a_column_is_known_by_its_name_and_its_values(columns, cells, expected, write):
    file = write("query.csv", f"item,itemLabel,{columns}\n{WD}Q1,Ada,{cells}\n")
    assert briefly(read_wikidata(file, {})) == {"Q1 label Ada", *expected}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("facts.csv", f"subject,predicate,object\n{WD}Q1,{WDT}P19,{WD}Q7\n"),
        ("labelled.csv", f"subject,subjectLabel,predicate,object\n{WD}Q1,Ada,:motto,Onwards\n"),
        ("own.csv", "subject,subjectLabel,predicate,object\n:ada,Ada,:knows,:bram\n"),
        ("names.csv", f"id,prefLabel,source\nD1,Aspirin,{WD}Q1\n"),
        ("list.csv", f"id,name,synonyms\n{WD}Q1,Ada,A|B\n"),
        ("linked.json", json.dumps({"@id": f"{WD}Q1", "urn:p": 1})),
    ],
)
def test_other_files_are_left_to_their_readers(name, content, write):
    assert read_wikidata(write(name, content), {}) is None


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("query.csv", f"item,spouse\n{WD}Q1,{WD}Q2\n", r"query.csv: no item has a name.*\?itemLabel"),
        ("query.csv", f"item,itemLabel,dob\n{WD}Q1,Ada,03/04/1950\n", "query.csv: the date 03/04/1950 can be read in"),
        ("query.csv", f"item;itemLabel;height\n{WD}Q1;Ada;1,85\n", "query.csv: the number 1,85 has a spreadsheet's"),
        ("query.json", DOWNLOADS["query.json"][:-20], "query.json: is not JSON as Wikidata writes it"),
        ("dump.json", json.dumps([item("Q 1>", "Ada")]), "dump.json: is not JSON as Wikidata writes it"),
    ],
)
def test_a_useless_download_is_refused(name, content, message, write):
    with pytest.raises(KbcError, match=message):
        list(read_wikidata(write(name, content), {}))


def test_a_full_export_loses_its_bookkeeping_and_its_properties_are_described(given):
    found = given("""
        wd:Q1 a wikibase:Item ; rdfs:label "Ada" ; wdt:P569 "1950-01-01T00:00:00Z"^^xsd:dateTime ; wdt:P19 [] ;
          wdt:P214 "1234" ; p:P569 <http://www.wikidata.org/entity/statement/Q1-a> ; schema:version 7 .
        <http://www.wikidata.org/entity/statement/Q1-a> <urn:derivedFrom> <http://www.wikidata.org/reference/b> .
        <https://en.wikipedia.org/wiki/Ada> schema:about wd:Q1 ; schema:name "Ada"@en .
        wd:P580 wikibase:directClaim wdt:P580 . wdt:P580 a owl:DatatypeProperty . p:P569 a owl:ObjectProperty .
    """)
    assert {each for each in found if each.startswith(("Q1", "Ada", "P580", "P19", "P214"))} == {
        *("Q1 label Ada", "Q1 P569 1950 gYear", "Q1 P214 1234", "P214 type AnnotationProperty")
    }
    assert {"P569 label date of birth", "P569 examplePhrase X was born on Y", "P569 domain Person"} <= found
    assert "P569 type ObjectProperty" not in found


def test_an_answer_may_call_its_columns_as_a_table_of_facts_does(write):
    file = write("query.csv", f"subject,subjectLabel,predicate,object\n{WD}Q1,Ada,{WDT}P19,{WD}Q7\n")
    assert briefly(read_wikidata(file, {})) == {"Q1 label Ada", "Q1 P19 Q7"}


def test_what_users_say_beside_an_export_is_no_bookkeeping(given):
    found = given("""wd:Q1 wdt:P19 wd:Q7 . :story schema:about wd:Q1 ; :author :bram .
                     wd:P580 wikibase:directClaim wdt:P580 . wdt:P580 kbc:examplePhrase "X began in Y" .""")
    assert {"story about Q1", "story author bram", "P580 examplePhrase X began in Y"} <= found


def test_what_is_loaded_outranks_the_bundled_description(given):
    found = given('wd:Q1 wdt:P19 wd:Q7 . wd:P19 rdfs:label "Geburtsort"@de . wdt:P19 rdfs:range :Town .')
    assert {each for each in found if each.startswith(("P19 label", "P19 range"))} == {
        *("P19 label Geburtsort", "P19 range Town")
    }


def test_the_starter_ontology_knows_what_the_extract_knows(given):
    assert "P19 subPropertyOf birthPlace" in given("wd:Q1 wdt:P19 wd:Q7 .", "starter")


def test_an_extract_needs_no_fact_that_the_text_states(kb, write):
    text = "Bram Oakes was born on 9 May 1961. Cora Finch was born in Denver. Åda Quill was born in 1902."
    kb.build(write("news.txt", text), load=write("query.csv", DOWNLOADS["query.csv"]), workers=1)
    assert set(map(str, kb.facts(status="accepted"))) == {
        *("Bram Oakes / date of birth / 1961-05-09", "Cora Finch / place of birth / Denver")
    }
    assert kb.explain("wd:Q1", "date of birth", "1902").facts[0].status == "rejected"


def test_an_occupation_or_a_gender_is_neither_a_person_nor_a_place(kb, write):
    extract = """wd:Q1 rdfs:label "Ada Quill" ; wdt:P106 wd:Q2 ; wdt:P21 wd:Q3 ; wdt:P19 wd:Q7 .
                 wd:Q2 rdfs:label "Baker" . wd:Q3 rdfs:label "Female" . wd:Q7 rdfs:label "Tarn" ."""
    text = "Baker was born in Denver. Cora Finch was born in Female. Bram Oakes was born in Tarn."
    kb.build(write("news.txt", text), load=write("extract.ttl", PREFIXES + extract), workers=1)
    terms = {term for fact in kb.facts(status="accepted") for term in (fact.subject, fact.object)}
    assert terms & {f"{WD}Q2", f"{WD}Q3", f"{WD}Q7"} == {f"{WD}Q7"}
