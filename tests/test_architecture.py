"""The shape of the project: imports run one way, and quick commands stay light."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from rdfkbc import KnowledgeBase

ROOT = Path(__file__).parent.parent

# From the bottom up. A part imports only itself and the layers below its own.
LAYERS = [
    {"bits", "collector", "errors", "progress", "rdf"},
    {"files", "frames", "workers", "tables", "solve"},
    {"documents", "pretrained"},
    {"evidence"},
    {"knowledge", "logic", "store", "units"},
    {"link"},
    {"extract", "sources", "report"},
    {"check", "claims", "score"},
    {"llm", "neural", "results"},
    {"remote", "review"},
    {"evaluation", "pipeline"},
    {"api", "demo", "server"},
    {"knowledge_base"},
    {"__init__"},
    {"cli"},
]
HEIGHT = {part: height for height, layer in enumerate(LAYERS) for part in layer}

# Not `ast`, which cannot read Cython.
IMPORT = re.compile(r"^\s*(?:from ([\w.]+) c?import (\w*)|c?import ([\w.]+))", re.MULTILINE)


def imports_by_part():
    """The parts of rdfkbc, and the libraries, that each part imports anywhere in its source."""
    found = {}
    for path in [*(ROOT / "rdfkbc").rglob("*"), *(ROOT / "cli").rglob("*")]:
        if path.suffix not in (".py", ".pyx", ".pxd"):
            continue
        top, below, *_ = path.relative_to(ROOT).with_suffix("").parts
        names = found.setdefault(below if top == "rdfkbc" else top, set())
        for source, name, module in IMPORT.findall(path.read_text("utf-8")):
            assert not source.startswith(".."), f"{path} hides an import behind `..`"
            library, *inside = (f"{source}.{name}" if source else module).split(".")
            if library == "rdfkbc":
                names.add(inside[0] if inside and inside[0] in HEIGHT else "__init__")
            elif library:
                names.add(library)
    return found


IMPORTS = imports_by_part()


def importers_of(*names):
    return {part for part, imported in IMPORTS.items() if imported.intersection(names)}


def test_every_part_has_a_layer():
    assert set(IMPORTS) == set(HEIGHT)


@pytest.mark.parametrize("part", sorted(HEIGHT))
def test_imports_point_down(part):
    assert {other for other in IMPORTS[part] - {part} if HEIGHT.get(other, -1) >= HEIGHT[part]} == set()


def test_the_steps_of_extraction_import_only_earlier_ones():
    steps = ["parsing", "language", "mentions", "meanings", "patterns"]
    for number, step in enumerate(steps):
        source = "".join(path.read_text("utf-8") for path in (ROOT / "rdfkbc/extract" / step).glob("*.py"))
        assert source and not re.search(
            rf"rdfkbc\.extract\.({'|'.join([*steps[number + 1 :], 'annotator'])})\b", source
        )


def test_only_extraction_imports_spacy():
    assert importers_of("spacy") == {"extract"}


def test_only_the_neural_models_import_torch():
    assert importers_of("torch", "transformers") == {"neural"}


def test_only_the_command_line_imports_terminal_libraries():
    assert importers_of("typer", "rich") == {"cli"}


def test_the_solver_knows_no_rdf():
    assert IMPORTS["solve"] & {*HEIGHT, "pyoxigraph", "rdflib", "owlready2"} == {"errors", "progress", "solve"}


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    files = (file for top in ("rdfkbc", "cli", "ontologies", "rules") for file in (ROOT / top).rglob("__init__.py"))
    packages = {".".join(file.parent.relative_to(ROOT).parts) for file in files}
    assert set(listed) == {name if name.startswith("rdfkbc") else f"rdfkbc.{name}" for name in packages}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("light")
    (folder / "seed.nt").write_text("<urn:a> <urn:knows> <urn:b> .")
    kb = KnowledgeBase(folder / "kb")
    kb.load(folder / "seed.nt")
    kb.reason()
    return kb.store


@pytest.mark.parametrize("arguments", [["--help"], ["status"], ["query", "SELECT * { ?s ?p ?o }"]], ids=lambda a: a[0])
def test_quick_commands_import_nothing_heavy(arguments, store):
    command = [sys.executable, "-X", "importtime", "-c", "from rdfkbc.cli.main import main; main()", *arguments]
    environment = os.environ | {"RDFKBC_STORE": str(store)}
    done = subprocess.run(command, cwd=store.parent, env=environment, capture_output=True, text=True, check=True)
    imported = set(re.findall(r"^import time:.*\| +(\w+)", done.stderr, re.MULTILINE))
    assert "typer" in imported
    assert imported & {"spacy", "sklearn", "scipy", "duckdb", "numpy", "torch"} == set()
