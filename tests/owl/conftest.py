"""The reasoner without a store: Turtle in, the selected world out."""

from dataclasses import dataclass

import pyoxigraph as ox
import pytest

from rdfkbc import KnowledgeBase
from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.given import create_given
from rdfkbc.logic.grounding import Grounding, ground
from rdfkbc.logic.problem import pose
from rdfkbc.logic.program import complete_program
from rdfkbc.logic.selection import select
from rdfkbc.rdf.prefixes import COMMON_PREFIXES
from rdfkbc.rdf.vocabulary import BLANK
from rdfkbc.sources.loaded import sort_by_origin
from rdfkbc.tables import QUAD_COLUMNS, scratch_tables

PREFIXES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in (COMMON_PREFIXES | {"": "urn:x:"}).items())


def parse(turtle):
    def term(node):
        return BLANK[node.value] if isinstance(node, ox.BlankNode) else str(node)

    return {tuple(map(term, quad.triple)) for quad in ox.parse(PREFIXES + turtle, ox.RdfFormat.TURTLE)}


@dataclass
class Outcome:
    true: set
    dropped: set
    """The seed facts and candidates that lost."""
    grounding: Grounding


def reason(triples):
    with scratch_tables() as tables:
        tables.create_from_rows("sources", QUAD_COLUMNS, (("<urn:g>", *triple) for triple in triples))
        sort_by_origin(tables)
        grounding = ground(tables, complete_program(create_given(tables, "FROM loaded"), []))
        true = select(pose(grounding), tables).true
        atoms = tables.rows(
            """SELECT s.text, p.text, o.text FROM atoms
               JOIN terms s ON s = s.id JOIN terms p ON p = p.id JOIN terms o ON o = o.id ORDER BY atoms.id"""
        )
    return Outcome(
        {atom for n, atom in enumerate(atoms) if true[n]},
        {atom for n, atom in enumerate(atoms) if not true[n] and grounding.origins[n] != Origin.DERIVED},
        grounding,
    )


@pytest.fixture(scope="session", name="parse")
def parse_fixture():
    return parse


@pytest.fixture(scope="session", name="reason")
def reason_fixture():
    return reason


@pytest.fixture
def loaded(tmp_path):
    """A knowledge base that holds the Turtle."""

    def load(turtle):
        (tmp_path / "ontology.ttl").write_text(PREFIXES + turtle, "utf-8")
        kb = KnowledgeBase(tmp_path / "kb")
        kb.load(tmp_path / "ontology.ttl")
        return kb

    return load
