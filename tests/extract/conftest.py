import pytest
from pyoxigraph import RdfFormat, parse

from rdfkbc.documents import Document
from rdfkbc.extract import ExtractionPipeline
from rdfkbc.knowledge import Knowledge

PREFIXES = """
@prefix : <urn:kb:> .
@prefix kbc: <https://w3id.org/rdfkbc#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
PEOPLE = """
:Person a owl:Class ; rdfs:label "person" ; owl:disjointWith :Organization, :Place .
:Organization a owl:Class ; rdfs:label "organization" ; owl:disjointWith :Place .
:Place a owl:Class ; rdfs:label "place" .
:worksFor rdfs:domain :Person ; rdfs:range :Organization .
:spouse rdfs:domain :Person ; rdfs:range :Person .
:owns rdfs:domain :Organization ; rdfs:range :Organization .
:birthPlace rdfs:domain :Person ; rdfs:range :Place .
:seat rdfs:domain :Organization ; rdfs:range :Place .
:birthDate rdfs:domain :Person ; rdfs:range xsd:date .
:revenue rdfs:domain :Organization ; rdfs:range xsd:decimal .
"""


@pytest.fixture(scope="session")
def extractor(tmp_path_factory):
    """Makes an extractor for some Turtle, by default on top of an ontology of people."""
    shared = tmp_path_factory.mktemp("cache")

    def make(turtle="", ontology=PEOPLE, cache=shared, labelled=(), language="en", base="urn:new/", **options):
        triples = [tuple(map(str, quad.triple)) for quad in parse(PREFIXES + ontology + turtle, RdfFormat.TURTLE)]
        return ExtractionPipeline(Knowledge.build(triples, labelled, language), cache, base=base, **options)

    return make


class Found:
    """A reading, asked by the words of its mentions."""

    def __init__(self, reading):
        self.reading = reading
        self.words = [reading.document.text[slice(*mention.span)] for mention in reading.mentions]

    def referent(self, words):
        """Of the last mention with these words."""
        assert words in self.words
        return self.reading.referent_of(len(self.words) - 1 - self.words[::-1].index(words))

    def meaning(self, words):
        return self.referent(words).meanings[0].term

    def occurrences(self, left, right):
        pairs = self.reading.occurrences
        return [each for each in pairs if (self.words[each.left], self.words[each.right]) == (left, right)]


@pytest.fixture(scope="session")
def reader(extractor):
    """Makes a function from a text to what is found in it."""

    def make(*turtle, **options):
        made = extractor(*turtle, **options)
        return lambda text: Found(next(made.read([Document("d", text)])))

    return make


@pytest.fixture(scope="session")
def read(reader):
    """Reads with the ontology of people and no names."""
    return reader()
