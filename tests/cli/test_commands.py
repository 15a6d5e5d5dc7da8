"""The installed command: streams and exit statuses."""

import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

COMMAND = Path(sys.executable).with_name("rdfkbc")
DOCUMENTS = [
    {"id": "known", "text": "Ada Quill was born in Tarn."},
    {"id": "new", "text": "Café talk 😀. Bram Oakes was born in Leeds.", "url": "https://example.org/new"},
]
SEED = """
:birthPlace a owl:ObjectProperty ; rdfs:label "place of birth" ; rdfs:domain :Person ; rdfs:range :Place .
:ada rdfs:label "Ada Quill" ; :birthPlace :tarn .  :tarn rdfs:label "Tarn" .  :leeds rdfs:label "Leeds" ; a :Place .
"""


@pytest.fixture
def run(tmp_path):
    def run(*arguments, status=0, **environment):
        done = subprocess.run(
            [COMMAND, *map(str, arguments)], cwd=tmp_path, capture_output=True, text=True, env=os.environ | environment
        )
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


def test_documents_become_facts_with_their_places_in_the_text(run, write):
    write("documents.jsonl", "\n".join([*map(json.dumps, DOCUMENTS), '{"id": "broken"']))
    write("seed.ttl", SEED)

    built = run("build", "documents.jsonl", "--load", "seed.ttl", "--base", "https://news.example/", status=3)
    assert built.stdout == ""
    assert "Skipped documents.jsonl, line 3" in built.stderr
    assert "documents: 2" in built.stderr and "accepted: 1" in built.stderr

    facts = {fact["status"]: fact for fact in map(json.loads, run("export", "--format", "jsonl").stdout.splitlines())}
    [evidence] = facts["accepted"]["evidence"]
    text = DOCUMENTS[1]["text"]
    assert facts["known"]["subject"] == "http://ex/ada"
    assert facts["accepted"]["subject"].startswith("https://news.example/")
    assert [text[slice(*evidence[role])] for role in ("subject", "object")] == ["Bram Oakes", "Leeds"]
    assert (evidence["document"], evidence["quote"]) == ("new", "Bram Oakes was born in Leeds.")

    assert "“Bram Oakes was born in Leeds.”" in run("explain", "Bram Oakes", "place of birth", "Leeds").stdout
    assert len(run("export", "--format", "nt").stdout.splitlines()) == 3  # the fact, and Bram's name and type
    answer = run("query", "--format", "json", "SELECT ?name { ?who a :Person ; rdfs:label ?name } ORDER BY ?name")
    assert [row["name"]["value"] for row in json.loads(answer.stdout)["results"]["bindings"]] == [
        "Ada Quill",
        "Bram Oakes",
    ]
    assert "up to date" in run("status").stdout


def test_failures_name_their_place_and_wrong_usage_has_its_own_status(run, write):
    assert "elsewhere: there is no store" in run("status", status=1, RDFKBC_STORE="elsewhere").stderr
    assert "absent.txt: no such file" in run("extract", "absent.txt", status=1).stderr
    run("export", "--format", "pdf", status=2)
    assert run("--version").stdout.strip() == version("rdfkbc")
    run("load", write("seed.ttl", SEED))
    assert "Run `rdfkbc reason` first" in run("export", status=1).stderr
    assert "error at 1:" in run("query", "SELECT ?x { ]", status=1).stderr
    assert "Ran dry at documents" in run("reason").stderr
