import os

import pytest

from rdfkbc import KnowledgeBase

os.environ["RDFKBC_FAST"] = "1"  # a test of the large models passes fast=False

PREFIXES = """
@prefix : <http://ex/> .
@prefix kbc: <https://w3id.org/rdfkbc#> .
@prefix var: <https://w3id.org/rdfkbc/var#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


@pytest.fixture
def write(tmp_path):
    """Write a file into the test's folder. Turtle gets the usual prefixes, on one line."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            prefixes = PREFIXES.replace("\n", " ") if name.endswith(".ttl") else ""
            path.write_text(prefixes + content, "utf-8", newline="")
        return path

    return write


@pytest.fixture
def kb(tmp_path):
    return KnowledgeBase(tmp_path / "kb")


@pytest.fixture
def reasoned(kb, write):
    """Load Turtle and reason. Gives each fact by its three labels."""

    def reasoned(turtle, **options):
        kb.load(write("input.ttl", turtle))
        kb.reason(**options)
        facts = kb.facts(status=["accepted", "known", "entailed", "rejected"])
        return {f"{fact.subject_label} {fact.predicate_label} {fact.object_label}": fact for fact in facts}

    return reasoned
