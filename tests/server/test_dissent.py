"""Periods, allegations and contradictions of the seed in the browser."""

TEXT = """Prosecutors allege that Nina Fox founded Gamma Holdings.
Peter Lane was the chief executive of Delta Mills from 2004 to 2011. Omar Reed was born in 1950.
Police denied that Lena Hart was born in 1970."""
SEED = """:omar rdfs:label "Omar Reed" ; <https://w3id.org/rdfkbc/starter#birthDate> "1961"^^xsd:gYear .
          :lena rdfs:label "Lena Hart" ; <https://w3id.org/rdfkbc/starter#birthDate> "1970"^^xsd:gYear ."""


def test_lists_show_periods_speakers_and_both_sides(kb, write, serving):
    kb.build(write("d.txt", TEXT), load=["starter", write("seed.ttl", SEED)], fast=True)
    with serving(kb.store) as server:
        assert "from 2004 until 2011" in server.get("/facts").text
        page = server.get("/facts", status="unasserted").text
        assert all(words in page for words in ("according to Prosecutors", "alleged", "Prosecutors allege that"))
        assert "Omar Reed" not in page
        page = server.get("/facts", status="contradicting").text
        assert all(words in page for words in ("1950", "Omar Reed / date of birth / 1961", " was born in "))
        assert "according to Police" in page
        assert "Nina Fox" not in page
