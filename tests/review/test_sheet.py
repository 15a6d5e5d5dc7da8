"""Decisions by way of a spreadsheet, and the commands."""

import csv
import io

import pytest
from typer.testing import CliRunner

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.cli.main import app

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
        ([], {"knows": "maybe"}, "line 4: 'maybe' is not a decision"),
        ([], {"knows": {"decision": "y", "id": ""}}, "line 4: the results have no fact"),
        ([], {"knows": {"decision": "y", "object": "http://ex/eve"}}, "line 4: the object is not that of"),
        ([{"decision": "reject"}], {}, "line 6: line 2 decides otherwise"),
    ],
)
def test_a_bad_row_is_named_and_nothing_changes(kb, sheet, more, changes, message):
    with pytest.raises(KbcError, match=message):
        kb.review.apply(sheet(*more, born="accept", **changes))
    assert standing(kb) == []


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
