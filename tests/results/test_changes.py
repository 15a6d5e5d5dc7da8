"""What changed, against the difference of two exports, and updates as rdflib and Oxigraph apply them."""

import csv
import io
import json

import pyoxigraph as ox
import pytest
import rdflib
from typer.testing import CliRunner

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.cli.main import app

TEXT = 'x\\u0022 } } ; DROP ALL # "\\\n\x1f0000 \\U00000022 Zoë 🙂'
SCHEMA = """@prefix : <urn:ex:> . @prefix kbc: <https://w3id.org/rdfkbc#> .
    @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
    :born a owl:FunctionalProperty ; rdfs:domain :Person .  :height rdfs:range xsd:float .  :ada rdfs:label "Ada" ."""
BEFORE = """<< :ada :born :tarn >> kbc:confidence 0.8 .  << :bob :born :york >> kbc:confidence 0.9 .
    << :ada :height 1.5 >> kbc:confidence 0.7 .  << :ada :motto "=Oui"@fr >> kbc:confidence 0.7 .
    << :eve :born :york >> kbc:confidence 0.75 ."""
AFTER = f"""<< :ada :born :tarn >> kbc:confidence 0.8 .  << :ada :born :hull >> kbc:confidence 0.99 .
    << :bob :born :york >> kbc:confidence 0.85 .  << :ada :height 1.6 >> kbc:confidence 0.7 .
    << :ada :says {ox.Literal(TEXT)} >> kbc:confidence 0.6 ."""
FORMATS = ["trig", "nq.gz", "jsonld", "ttl", "nt", "jsonl", "csv"]


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("changes")
    kb, reports = KnowledgeBase(folder / "kb"), []
    for name, turtle in (("before", BEFORE), ("after", AFTER)):
        (folder / "input.ttl").write_text(SCHEMA + turtle, "utf-8")
        kb.load(folder / "input.ttl")
        reports.append(kb.reason())
        for syntax in [*FORMATS, "nq"]:
            kb.export(folder / f"{name}.{syntax}")
    return kb, folder, reports


def written(kb, syntax, since=None):
    kb.export_changes(output := io.BytesIO(), syntax, since=since)
    return output.getvalue().decode("utf-8-sig")


def triples(lines):
    return {(row["subject"], row["predicate"], row["object"]) for row in lines}


@pytest.mark.parametrize("syntax", [None, *FORMATS])
def test_the_changes_are_the_difference_of_the_exports(changed, syntax):
    kb, folder, _ = changed
    before, after = (
        triples(map(json.loads, (folder / f"{n}.jsonl").open(encoding="utf-8"))) for n in ("before", "after")
    )
    lines = [json.loads(line) for line in io.StringIO(written(kb, "jsonl", syntax and folder / f"before.{syntax}"))]
    assert triples(line for line in lines if line["change"] == "added") == after - before
    assert triples(line for line in lines if line["change"] == "removed") == before - after and len(lines) == 7
    if syntax:
        assert written(kb, "jsonl", folder / f"after.{syntax}") == written(kb, "ru", folder / f"after.{syntax}") == ""


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("syntax", [None, "trig", "nt", "jsonl", "csv"])
def test_the_update_turns_the_earlier_export_into_the_new_one(changed, syntax):
    kb, folder, _ = changed
    update = written(kb, "ru", syntax and folder / f"before.{syntax}")
    stores = [ox.Store(), ox.Store()]
    for store, name in zip(stores, ("before", "after"), strict=True):
        store.load(path=folder / f"{name}.{'nt' if syntax == 'nt' else 'nq'}")
    stores[0].update(update)

    def compared(quad):
        graph = str(quad.graph_name)
        if syntax in ("jsonl", "csv"):
            return graph.endswith("/facts>")
        return not graph.endswith("/provenance>") or quad.predicate.value.endswith("#status")

    updated, expected = (set(filter(compared, store)) for store in stores)
    assert updated == expected and len(expected) >= 4

    other = rdflib.Dataset(default_union=True)
    other.update(update) if syntax != "nt" else other.default_context.update(update)
    assert list(other.objects(None, rdflib.URIRef("urn:ex:says"))) == [rdflib.Literal(TEXT)]


def test_reason_says_what_changed_and_the_command_lists_it(changed):
    kb, _, (first, second) = changed
    assert not first.changes and second.changes[0] == "facts added: 3, facts removed: 4"
    assert {"  + Ada / born / hull", "  - Ada / born / tarn"} <= set(second.changes)
    listed = CliRunner().invoke(app, ["changes", "--store", str(kb.store)]).stdout
    assert "+ Ada / height / 1.6\n" in listed and "- eve / born / york\n" in listed and "bob" not in listed
    rows = {(row["change"], row["object_label"]) for row in csv.DictReader(io.StringIO(written(kb, "csv")))}
    assert {("added", "hull"), ("removed", "tarn")} <= rows


def test_the_changes_outlast_other_steps_until_the_next_reason(kb, reasoned, write):
    reasoned("<< :a :p :b >> kbc:confidence 0.9 .")
    kb.load(write("more.ttl", ":c :p :d ."))
    assert list(map(str, kb.changes().added)) == ["a / p / b"]
    assert kb.reason().changes == ["No fact was added or removed."] and not kb.changes().added


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("old.txt", "", "its extension is none of"),
        ("old.trig", "<a", "cannot be read"),
        ("old.trig", "<urn:a> <urn:b> <urn:c> .", "none of the result graphs"),
        ("old.nt", "_:a <urn:b> <urn:c> .", "blank node"),
        ("old.jsonl", '\n{"id": "d1", "text": "A document."}', "line 2: it is no exported fact"),
        ("old.csv", "subject,predicate,object,datatype,status\nurn:a> } ,urn:b,urn:c,,accepted", "line 2: it is no"),
    ],
)
def test_what_is_no_export_is_refused(changed, write, name, content, message):
    with pytest.raises(KbcError, match=message):
        changed[0].changes(write(name, content))


def test_a_spreadsheet_has_the_surest_first_and_the_reason_for_a_rejection(changed):
    changed[0].export(output := io.BytesIO(), "csv", status=["accepted", "rejected"])
    rows = list(csv.DictReader(io.StringIO(output.getvalue().decode("utf-8-sig"))))
    confidences = [float(row["confidence"]) for row in rows]
    assert confidences == sorted(confidences, reverse=True) and len(set(confidences)) == 5
    reason = "it loses to Ada / born / hull: a functional property has one value"
    assert [row["reason"] for row in rows] == [""] * 4 + [reason]
