"""Decisions by way of a spreadsheet, and the commands."""

import csv
import io

import pytest
from typer.testing import CliRunner

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.cli.main import app
from rdfkbc.review.respelling import is_respelling

CANDIDATES = """
@prefix : <http://ex/> . @prefix kbc: <https://w3id.org/rdfkbc#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:weight <http://www.w3.org/2000/01/rdf-schema#range> xsd:float .
<< :ada :born "1950-03-01"^^xsd:date >> kbc:confidence 0.9 .  << :ada :code "007" >> kbc:confidence 0.8 .
<< :ada :weight 61.5 >> kbc:confidence 0.7 .  << :ada :knows :zoë >> kbc:confidence 0.6 .
"""
MANGLED = {"1950-03-01": "01.03.50", "007": "7", "61.5": "Mai 61"}


@pytest.fixture(scope="module")
def reasoned_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sheet")
    (folder / "candidates.ttl").write_text(CANDIDATES, "utf-8")
    kb = KnowledgeBase(folder / "kb")
    kb.load(folder / "candidates.ttl")
    kb.reason()
    kb.export(folder / "facts.csv")
    return kb, (folder / "facts.csv").read_text("utf-8-sig")


@pytest.fixture
def kb(reasoned_once):
    kb, _ = reasoned_once
    (kb.store / "decisions.nt").unlink(missing_ok=True)
    return kb


@pytest.fixture
def sheet(reasoned_once, write):
    """The export, with cells changed by property, as a German spreadsheet saves it."""

    def sheet(*more, **changes):
        rows = list(csv.DictReader(io.StringIO(reasoned_once[1])))
        text = io.StringIO()
        writer = csv.DictWriter(text, list(rows[0]), delimiter=";")
        writer.writeheader()
        for row in rows:
            change = changes.get(row["predicate_label"], "")
            row |= {column: MANGLED.get(row[column], row[column]) for column in ("object", "object_label")}
            row["confidence"] = row["confidence"].replace(".", ",")
            writer.writerow(row | (change if isinstance(change, dict) else {"decision": change}))
        writer.writerows(rows[0] | extra for extra in more)
        return write("saved.csv", text.getvalue().encode("cp1252"))

    return sheet


def standing(kb):
    return [f"{decision.kind} {decision.label}" for decision in kb.review.decisions()]


def test_mangled_values_do_not_matter_and_empty_cells_change_nothing(kb, sheet):
    kb.review.apply(sheet(born="Accept ", code="n", weight="TRUE"))
    assert standing(kb) == ["accept ada / born / 1950-03-01", "accept ada / weight / 61.5", "reject ada / code / 007"]
    made, undone = kb.review.apply(sheet(born="undo", code="yes", knows="reject"))
    assert (len(made), len(undone)) == (2, 1)
    assert standing(kb) == ["accept ada / code / 007", "accept ada / weight / 61.5", "reject ada / knows / zoë"]
    assert kb.review.queue().waiting == 1


@pytest.mark.parametrize(
    ("more", "changes", "message"),
    [
        ([], {"knows": "maybe"}, "line 5: 'maybe' is not a decision"),
        ([], {"knows": {"decision": "y", "id": ""}}, "line 5: the results have no fact"),
        ([], {"knows": {"decision": "y", "predicate": "http://ex/no"}}, "line 5: Nothing is called"),
        ([], {"weight": {"object": "62", "object_label": "63"}}, "line 4: its object and its object_label were edited"),
        ([], {"weight": {"object": "heavy"}}, "line 4: As a value of weight, 'heavy' is no number"),
        ([{"decision": "reject"}], {}, "line 6: line 2 decides otherwise"),
    ],
)
def test_a_bad_row_is_named_and_nothing_changes(kb, sheet, more, changes, message):
    with pytest.raises(KbcError, match=message):
        kb.review.apply(sheet(*more, born="accept", **changes))
    assert standing(kb) == []


def test_an_edited_value_is_a_correction(kb, sheet):
    edits = {
        "born": {"object": "1950-01-03", "decision": "accept"},
        "weight": {"object_label": "62,5"},
        "knows": {"object_label": "Eve Marsh", "decision": "reject"},
    }
    made, _ = kb.review.apply(sheet(**edits))
    assert [each.triple[2] for each in made][:2] == [
        '"1950-01-03"^^<http://www.w3.org/2001/XMLSchema#date>',
        '"62.5"^^<http://www.w3.org/2001/XMLSchema#decimal>',
    ]
    assert kb.review.apply(sheet(**edits))[0] == made
    assert standing(kb) == [
        *("correct ada / born / 1950-01-03", "correct ada / knows / Eve Marsh", "correct ada / weight / 62.5"),
        *("reject ada / born / 1950-03-01", "reject ada / knows / zoë", "reject ada / weight / 61.5"),
    ]
    kb.review.apply(sheet(born="undo", weight="undo", knows="undo"))
    assert standing(kb) == []


@pytest.mark.parametrize(
    ("exported", "respellings", "edits"),
    [
        ("1926", ["1926.0", "1,926", "1.926,00", "####"], ["1962", "26", "1926-03-01", "May 1926"]),
        ("1950-03-01", ["3/1/1950", "01.03.50", "1-Mar-50", "18323", "1950-03-01 00:00"], ["1950", "2/3/50", "none"]),
        ("1950-03", ["Mar-50", "01/03/1950"], ["Apr-50", "1950-03-02"]),
        ("1.5", ["1,5", "01. Mai", "1.50"], ["2", "15", "1.6"]),
        ("123456789012", ["1.23457E+11", "1,23457E+11"], ["123456789000"]),
        ("3.14159265358979", ["3.141592654"], ["3.14"]),
        ("=Łódź", ["'=?ód?", "=Łódź"], ["Lodz"]),
        ("true", ["TRUE"], ["FALSE"]),
    ],
)
def test_what_a_spreadsheet_does_is_no_edit(exported, respellings, edits):
    assert [cell for cell in respellings + edits if is_respelling(cell, exported)] == respellings


def test_a_label_that_changed_in_the_store_is_no_edit(tmp_path, write):
    kb, fact = KnowledgeBase(tmp_path / "own"), "<< :ada :knows :bob >> kbc:confidence 0.9 ."
    kb.load(write("input.ttl", fact))
    kb.reason()
    kb.export(file := tmp_path / "old.csv")
    kb.load(write("input.ttl", f'{fact} :bob rdfs:label "Robert" . :cat rdfs:label "bob" .'))
    kb.reason()
    assert kb.review.apply(file) == ([], [])


def test_the_commands(kb, tmp_path):
    def review(*arguments):
        result = CliRunner().invoke(app, ["review", *map(str, arguments), "--store", str(kb.store)])
        assert result.exit_code == 0, result.output
        return result.stdout.splitlines()

    assert review("queue", "--limit", 1) == ["ada / knows / zoë: accepted, confidence 0.60, uncertain"]
    file = tmp_path / "queue.csv"
    review("queue", "--order", "confidence", "--output", file)
    file.write_text(file.read_text("utf-8").replace(",0,,", ",0,reject,", 1), "utf-8")
    review("apply", file)
    review("accept", "ada", "code", "007")
    accepted, rejected = review("list")
    assert accepted.endswith("accept  ada / code / 007") and rejected.endswith("reject  ada / born / 1950-03-01")
    review("undo", accepted.split()[0])
    assert review("list") == [rejected]
