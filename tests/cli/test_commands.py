"""The command's streams and exit statuses."""

import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from rdfkbc.cli.main import main

COMMAND = Path(sys.executable).with_name("rdfkbc")
DOCUMENTS = [
    {"id": "known", "text": "Ada Quill was born in Tarn."},
    {"id": "new", "text": "Café talk 😀. Bram Oakes was born in Leeds.", "title": "Talk", "date": "2020-01-02"},
]
SEED = """
:birthPlace a owl:ObjectProperty ; rdfs:label "place of birth" ; rdfs:domain :Person ; rdfs:range :Place .
:ada rdfs:label "Ada Quill" ; :birthPlace :tarn .  :tarn rdfs:label "Tarn" .  :leeds rdfs:label "Leeds" ; a :Place .
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RDFKBC_STORE", raising=False)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["rdfkbc", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        streams = capfd.readouterr()
        assert ended.value.code == status, streams.err
        return streams

    return run


def test_the_installed_command_names_a_failure_without_a_traceback(tmp_path):
    environment = os.environ | {"RDFKBC_STORE": "elsewhere"}
    done = subprocess.run([COMMAND, "status"], cwd=tmp_path, capture_output=True, text=True, env=environment)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Error: elsewhere: there is no store")


def test_no_description_of_a_command_is_cut_short(run):
    for text in (run("--help").out, run("review", "--help").out):
        assert "..." not in text.partition("Commands:")[2] != ""


def test_documents_become_facts_with_their_places_in_the_text(run, write):
    write("documents.jsonl", "\n".join([*map(json.dumps, DOCUMENTS), '{"id": "broken"']))
    write("seed.ttl", SEED)

    built = run("build", "documents.jsonl", "--load", "seed.ttl", "--base", "https://news.example/", status=3)
    assert built.out == ""
    assert "Skipped documents.jsonl, line 3" in built.err
    assert "rdfkbc export --status accepted --output facts.csv" in built.err
    assert "documents: 2" in built.err and "accepted: 1" in built.err

    facts = {fact["status"]: fact for fact in map(json.loads, run("export", "--format", "jsonl").out.splitlines())}
    [evidence] = facts["accepted"]["evidence"]
    text = DOCUMENTS[1]["text"]
    assert facts["known"]["subject"] == "http://ex/ada"
    assert facts["accepted"]["subject"].startswith("https://news.example/")
    assert [text[slice(*evidence[role])] for role in ("subject", "object")] == ["Bram Oakes", "Leeds"]
    assert (evidence["document"], evidence["quote"]) == ("new", "Bram Oakes was born in Leeds.")

    assert "“Bram Oakes was born in Leeds.”" in run("explain", "Bram Oakes", "place of birth", "Leeds").out
    sheet = run("export", "--format", "csv", "--status", "accepted").out
    assert "Bram Oakes was born in Leeds.,new,Talk,2020-01-02," in sheet
    assert len(run("export", "--format", "nt").out.splitlines()) == 3  # the fact, and Bram's name and type
    answer = run("query", "--format", "json", "SELECT ?name { ?who a :Person ; rdfs:label ?name } ORDER BY ?name")
    assert [row["name"]["value"] for row in json.loads(answer.out)["results"]["bindings"]] == [
        "Ada Quill",
        "Bram Oakes",
    ]
    assert "up to date" in run("status").out


def test_failures_name_their_place_and_wrong_usage_has_its_own_status(run, write):
    assert "absent.txt: no such file" in run("extract", "absent.txt", status=1).err
    run("export", "--format", "pdf", status=2)
    assert run("--version").out.strip() == version("rdfkbc")
    run("load", write("seed.ttl", SEED))
    assert "Run `rdfkbc reason` first" in run("export", status=1).err
    assert "Line 1, column 13" in run("query", "SELECT ?x { ]", status=1).err
    assert "There are no documents" in run("reason").err


def test_extract_says_that_replaced_text_stays_until_reason(run, write):
    assert "erases" not in run("extract", write("a.txt", "Ada Quill was born in Tarn.")).err
    assert "`rdfkbc reason` erases it" in run("extract", write("a.txt", "A witness was born in Tarn.")).err
    assert "erases" not in run("reason").err
