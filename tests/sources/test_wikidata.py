"""Wikidata's downloads. The items and their facts are invented."""

import json
from datetime import date, timedelta

import pytest

from rdfkbc import KbcError
from rdfkbc.api import steps
from rdfkbc.progress import silent
from rdfkbc.sources.loaded import create_loaded
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.wikidata_dates import JULIAN, date_of_rdf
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


def rest_item(entity):
    def statement(claimed):
        value = claimed["mainsnak"].get("datavalue", {}).get("value")
        is_item = isinstance(value, dict) and "id" in value
        content = {"content": value["id"] if is_item else value} if value else {}
        return {"rank": claimed["rank"], "property": {"data_type": "wikibase-item" * is_item}, "value": content}

    statements = {name: list(map(statement, claims)) for name, claims in dict(entity["claims"]).items()}
    return {
        "type": "item",
        "id": entity["id"],
        "labels": {"en": entity["labels"]["en"]["value"]},
        "statements": statements,
    }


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
        P571=[claim("time", {"time": "+2000-00-00T00:00:00Z", "precision": 7})],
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
    "zoned.csv": table([COLUMNS, *ROWS]).replace("03-04T00:00:00Z", "03-03T20:00:00-04:00"),
    "worded.csv": table([COLUMNS, *ROWS]).replace("Label", " label"),
    "api.json": json.dumps({"entities": {each["id"]: each for each in ENTITIES}}, indent=1),
    "dump.json": "[\n" + ",\n".join(map(json.dumps, ENTITIES)) + "\n]\n",
    "head-of-dump.json": "[\n" + "".join(f"{json.dumps(each)},\n" for each in ENTITIES),
    "rest.json": json.dumps(list(map(rest_item, ENTITIES))),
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
            steps.load(transaction, silent, kb.store, [write("extract.ttl", PREFIXES + turtle), *files])
            create_loaded(transaction.tables, transaction.manifest)
            return briefly(transaction.tables.rows("SELECT s, p, o FROM loaded"))

    return given


@pytest.mark.parametrize("name", DOWNLOADS)
def test_every_download_gives_the_same_facts(name, write):
    assert briefly(read_wikidata(write(name, DOWNLOADS[name]), ReadLog())) == EXPECTED


@pytest.mark.parametrize(
    ("columns", "cells", "expected"),
    [
        ("born,bornLabel", f"{WD}Q7,Tarn", {"Q1 P19 Q7", "Q7 label Tarn"}),
        ("P1344,viafID", f"{WD}Q7,1234", {"Q1 P1344 Q7"}),
        ("sailsWith,itemAltLabel", f'{WD}Q2,"A, B"', {"Q1 sails%20with Q2", "Q1 altLabel A", "Q1 altLabel B"}),
        ("employerLabel,dobLabel", "Nova,1950-03-04T00:00:00Z", {"Q1 P108 Nova", "Q1 P569 1950-03-04 date"}),
        ("recordLabel,recordLabelLabel", f"{WD}Q7,Nova", {"Q1 record%20label Q7", "Q7 label Nova"}),
        ("cas,P231,version", "64-17-5,1309-10-2,2019.1.2", set()),
        ("modified", "2024-05-04T12:33:10Z", {"Q1 modified 2024-05-04T12:33:10Z dateTime"}),
        ("height,dob", '"1,85",23.11.1982', {"Q1 height 1.85 decimal", "Q1 P569 1982-11-23 date"}),
        ("dob,dobPrecision", "1950-01-01T00:00:00Z,11", {"Q1 P569 1950-01-01 date"}),
        ("inception", "1950-01-01T00:00:00Z", {"Q1 P571 1950 gYear"}),
        ("country,position", f"{WD}Q7,{WD}Q8", {"Q1 country Q7", "Q1 position Q8"}),
        ("spouse,country", f"{WD}Q2,{WD}Q8", {"Q1 P26 Q2", "Q1 P27 Q8"}),
        ("population,country", f"12,{WD}Q8", {"Q1 P1082 12 integer", "Q1 P17 Q8"}),
        ("country,director,dob", f"{WD}Q8,{WD}Q2,1950-03-04", {"Q1 P57 Q2", "Q1 P495 Q8"}),
        ("birthPlace,country,population", f"{WD}Q7,{WD}Q8,12", {"Q1 P19 Q7"}),
        ("birthPlace,P27", f"{WD}Q7,{WD}Q8", {"Q1 P19 Q7", "Q1 P27 Q8"}),
        ("P1082", "1.2E+07", {"Q1 P1082 12000000 integer"}),
        ("prop,propLabel,value", f"{WD}P8,crew,12", {"P8 label crew", "Q1 P8 12 integer"}),
    ],
)
def test_a_column_is_known_by_its_name_and_its_values(columns, cells, expected, write):
    file = write("query.csv", f"item,itemLabel,{columns}\n{WD}Q1,Ada,{cells}\n")
    assert briefly(read_wikidata(file, ReadLog())) == {"Q1 label Ada", *expected}


@pytest.mark.parametrize(
    ("column", "cells", "kept", "skipped"),
    [
        ("population", ["5200", "ca. 900", "310"], 2, 1),
        ("launched", ["1950-03-04T00:00:00Z", "soon"], 1, 1),
        ("postcode", ["10115", "SW1A 1AA", "75001"], 0, 0),
        ("version", ["1.2", "2.1.4", "3.0"], 0, 0),
    ],
)
def test_a_dirty_cell_costs_only_itself_and_codes_stay_text(column, cells, kept, skipped, write):
    rows = "".join(f"{WD}Q{number},Ada,{cell}\n" for number, cell in enumerate(cells, start=1))
    problems = []
    triples = briefly(read_wikidata(write("query.csv", f"item,itemLabel,{column}\n{rows}"), ReadLog(problems.append)))
    assert (len(triples) - len(cells), len(problems)) == (kept, skipped)
    assert all("line 3" in str(problem) for problem in problems)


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
    assert read_wikidata(write(name, content), ReadLog()) is None


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("query.csv", f"item,spouse\n{WD}Q1,{WD}Q2\n", r"query.csv: no item has a name.*\?itemLabel"),
        ("query.csv", f"item,itemLabel,dob\n{WD}Q1,Ada,03/04/1950\n", "query.csv, line 2: the dob .* two ways"),
        ("query.json", DOWNLOADS["query.json"][:-20], "query.json: is not JSON as Wikidata writes it"),
        ("dump.json", json.dumps([item("Q 1>", "Ada")]), "dump.json: is not JSON as Wikidata writes it"),
    ],
)
def test_a_useless_download_is_refused(name, content, message, write):
    with pytest.raises(KbcError, match=message):
        list(read_wikidata(write(name, content), ReadLog()))


def test_a_full_export_loses_its_bookkeeping_and_its_properties_are_described(given):
    found = given("""
        wd:Q1 a wikibase:Item ; rdfs:label "Ada" ; wdt:P569 "1951-01-01T00:00:00Z"^^xsd:dateTime ; wdt:P19 [] ;
          wdt:P214 "1234" ; p:P569 <http://www.wikidata.org/entity/statement/Q1-a> ; schema:version 7 .
        <http://www.wikidata.org/entity/statement/Q1-a> <urn:derivedFrom> <http://www.wikidata.org/reference/b> .
        <https://en.wikipedia.org/wiki/Ada> schema:about wd:Q1 ; schema:name "Ada"@en .
        wd:P580 wikibase:directClaim wdt:P580 . wdt:P580 a owl:DatatypeProperty . p:P569 a owl:ObjectProperty .
    """)
    assert {each for each in found if each.startswith(("Q1", "Ada", "P580", "P19", "P214"))} == {
        *("Q1 label Ada", "Q1 P569 1951 gYear", "Q1 P214 1234", "P214 type AnnotationProperty")
    }
    assert {"P569 label date of birth", "P569 examplePhrase X was born on Y", "P569 domain Person"} <= found
    assert "P569 type ObjectProperty" not in found


def test_an_answer_may_have_labels_alone(write):
    file = write("query.csv", "painterLabel,date_of_birth,place_of_birthLabel\nAda,1853-03-30T00:00:00Z,Tarn\n")
    assert briefly(read_wikidata(file, ReadLog())) == {"Ada P569 1853-03-30 date", "Ada P19 Tarn"}


def test_an_answer_may_call_its_columns_as_a_table_of_facts_does(write):
    file = write("query.csv", f"subject,subjectLabel,predicate,object\n{WD}Q1,Ada,{WDT}P19,{WD}Q7\n")
    assert briefly(read_wikidata(file, ReadLog())) == {"Q1 label Ada", "Q1 P19 Q7"}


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


def test_a_column_that_follows_another_is_left_out_and_the_mapping_is_told(kb, write):
    towns = [(1, 7, 500), (2, 7, 500), (3, 8, 900)]
    teams = [(1, 7, 3), (1, 8, 5), (2, 7, 4)]
    for rows in towns, teams:
        lines = "".join(f"{WD}Q{item},Name {item},{WD}Q{other},{number}\n" for item, other, number in rows)
        [remark] = kb.load(write("query.csv", f"item,itemLabel,memberOf,size\n{lines}")).load_remarks
        assert remark.splitlines()[1:] == [
            "    memberOf: P463 (member of)",
            "    size: not used, as it may describe memberOf",
        ]


def test_a_name_that_items_share_costs_only_its_fact(kb, write):
    rows = f"{WD}Q1,Bram,Bram\n{WD}Q2,Bram,\n{WD}Q3,Cora,Bram\n{WD}Q4,Dirk,Otto\n"
    namesake, shared = kb.load(write("query.csv", f"item,itemLabel,fatherLabel\n{rows}")).skipped
    assert "line 2: the father is a namesake" in namesake and "line 4: the name 'Bram' fits" in shared
    kb.reason()
    assert [row["name"].value for row in kb.query("SELECT ?name { ?s wdt:P22/rdfs:label ?name }")] == ["Otto"]


def full_date(time, precision, calendar="wd:Q1985727"):
    instant, node = f'"{time}T00:00:00Z"^^xsd:dateTime', "<http://www.wikidata.org/value/a>"
    statement = "<http://www.wikidata.org/entity/statement/a>"
    return f"""{PREFIXES} wd:Q1 wdt:P569 {instant} ; p:P569 {statement} .
        {statement} <http://www.wikidata.org/prop/statement/value/P569> {node} .
        {node} wikibase:timeValue {instant} ; wikibase:timePrecision {precision} ;
        wikibase:timeCalendarModel {calendar} ."""


def answered_date(time):
    return f"item,itemLabel,dob\n{WD}Q1,Ada,{time}T00:00:00Z\n"


@pytest.mark.parametrize(
    ("download", "true", "false"),
    [
        (full_date("2000-01-01", 7), "1968", "2003"),
        (full_date("1940-01-01", 8), "1947-03-02", "1950"),
        (full_date("1940-01-01", 9), "1940-03-02", "1947"),
        (full_date("1950-03-01", 10), "1950-03-15", "1950-04-01"),
        (full_date("1950-03-01", 11), "1950-03-01", "1950-03-15"),
        (full_date("1564-02-25", 11, f"<{JULIAN}>"), "1564-02-15", "1564-02-25"),
        (full_date("1643-01-04", 11, f"<{JULIAN}>"), "1642-12-25", "1642-12-24"),
        (answered_date("2000-01-01"), "1968", "1868"),
        (answered_date("1940-01-01"), "1947", "1925"),
        (answered_date("1950-03-01"), "1950-03-15", "1950-04-01"),
        (answered_date("1564-02-25"), "1564-02", "1564-02-25"),
    ],
    ids=lambda value: value[-10:],
)
def test_a_date_defeats_only_what_it_rules_out(kb, write, download, true, false):
    def candidate(value, confidence):
        datatype = ("gYear", "gYearMonth", "date")[value.count("-")]
        return f'<< <{WD}Q1> <{WDT}P569> "{value}"^^xsd:{datatype} >> kbc:confidence {confidence} .'

    extract = write("query.csv" if download.startswith("item") else "full.ttl", download)
    kb.load(extract, write("found.ttl", candidate(true, 0.8) + candidate(false, 0.9)))
    kb.reason()
    assert [fact.object for fact in kb.facts(status="rejected")] == [false]


def test_julian_days_differ_as_the_skipped_leap_days_say():
    for gregorian, lag in (
        ("1582-10-14", 10),
        ("1500-03-12", 10),
        ("1500-02-20", 9),
        ("1066-10-20", 6),
        ("0250-06-09", 0),
    ):
        julian = date.fromisoformat(gregorian) - timedelta(lag)
        assert f'"{julian}"' in date_of_rdf(gregorian, None, None, is_exclusive=True)
    assert '"-0043-03-15"' in date_of_rdf("-0043-03-13", 11, JULIAN, is_exclusive=True)  # the Ides of March, 44 BC


def test_an_employer_may_be_a_person(kb, write):
    extract = """wd:Q1 wdt:P108 wd:Q2, wd:Q3 . wd:Q2 wdt:P19 wd:Q7 . << wd:Q2 wdt:P108 wd:Q3 >> kbc:confidence 0.9 .
                 wd:Q2 rdfs:label "Bram" . wd:Q3 rdfs:label "Zenith" . wd:Q7 rdfs:label "Tarn" ."""
    kb.load(write("extract.ttl", PREFIXES + extract))
    kb.reason()
    assert not list(kb.facts(status="rejected"))
    organisations = kb.query("SELECT ?s { ?s a <https://w3id.org/rdfkbc/wikidata#Organisation> }")
    assert [row["s"].value for row in organisations] == [f"{WD}Q3"]


def test_a_fact_is_not_new_while_it_may_be_one_whose_value_has_no_label(kb, write):
    found = " ".join(
        f"<< {triple} >> kbc:confidence 0.9 ."
        for triple in ("wd:Q1 wdt:P108 :zenith", "wd:Q1 wdt:P108 wd:Q4", "wd:Q2 wdt:P108 :zenith")
    )
    kb.load(write("extract.ttl", f'{PREFIXES} wd:Q1 wdt:P108 wd:Q3 . wd:Q3 rdfs:label "Zenit"@de . {found}'))
    [gap] = kb.reason().gaps
    assert "value has no label: 1." in gap
    [fact] = kb.facts(status="rejected")
    assert (fact.subject, fact.object) == (f"{WD}Q1", "http://ex/zenith")
    assert "whose label is not loaded" in str(kb.explain("wd:Q1", "wdt:P108", ":zenith"))
    kb.load(write("labels.ttl", f'<{WD}Q3> rdfs:label "Nova"@en .'))
    assert not kb.reason().gaps and not list(kb.facts(status="rejected"))
