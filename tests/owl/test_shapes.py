"""Shapes and facets, as a user meets them."""

import io

import pytest
from typer.testing import CliRunner

from rdfkbc.cli.main import app
from rdfkbc.knowledge import Knowledge
from rdfkbc.logic.shapes import Unenforced

SH = "@prefix sh: <http://www.w3.org/ns/shacl#> ."
ALBUMS = f"""{SH} :Album rdfs:label "album" . :Label rdfs:label "record label" .
    :AlbumShape a sh:NodeShape ; sh:targetClass :Album ;
        sh:property [ sh:path :label ; sh:name "record label" ; sh:maxCount 1 ; sh:class :Label ],
                    [ sh:path :artist ; sh:minCount 1 ; sh:nodeKind sh:IRI ],
                    [ sh:path :tracks ; sh:datatype xsd:byte ; sh:minInclusive 1 ],
                    [ sh:path :released ; sh:or ([ sh:datatype xsd:date ] [ sh:datatype xsd:gYear ]) ] ."""


def candidates(*facts):
    return "".join(f"<< {fact} >> kbc:confidence 0.9 ." for fact in facts)


def accepted(facts):
    return {name for name, fact in facts.items() if fact.status == "accepted"}


def triples(kb, **options):
    kb.export(output := io.BytesIO(), "nt", **options)
    return output.getvalue().decode()


@pytest.mark.parametrize("ontology", ["", ":label a owl:ObjectProperty ; rdfs:domain :Album ; rdfs:range :Label ."])
def test_a_second_label_loses_to_the_shape_and_an_album_without_artist_is_held_back(kb, write, ontology):
    rows = ["Night Ferry,record label,Tern Records,0.9", "Night Ferry,record label,Gull Records,0.7"]
    rows += ["Low Tide,record label,Gull Records,0.9", "Low Tide,artist,Ada Quill,0.9"]
    table = write("claims.csv", "\n".join(["subject,predicate,object,confidence", *rows]))
    assert kb.load(write("shapes.ttl", ALBUMS + ontology), table).load_remarks == []
    [note] = kb.reason(fast=True).notes
    assert "Night Ferry needs at least 1 for artist (AlbumShape)" in note
    assert [str(fact) for fact in kb.facts(status="rejected")] == ["Night Ferry / record label / Gull Records"]
    why = str(kb.explain("Night Ferry", ":label", "Gull Records"))
    assert "AlbumShape on record label / requires / (maxCount 1)" in why and "Rival: Night Ferry" in why
    assert {fact.subject_label for fact in kb.facts(conforming=True)} == {"Low Tide"}
    output = CliRunner().invoke(app, ["export", "--store", str(kb.store), "--conforming", "--format", "nt"]).stdout
    assert "night_ferry" not in output and "low_tide> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type>" in output


def test_an_entity_is_held_back_with_what_it_needs_or_what_a_filter_takes(kb, reasoned):
    reasoned(
        f"""{SH} :S sh:targetClass :C ; sh:property [ sh:path :next ; sh:minCount 1 ] .
            :a a :C . :b a :C . :c a :C . :d a :C . << :d :next :end >> kbc:confidence 0.6 .
            {candidates(":a :next :b", ":b :next :c", ":d :size 3")}""",
        fast=True,
    )
    assert kb.check(time_limit=0).missing == ["c needs at least 1 for next (S)"]
    assert set(map(str, kb.facts(conforming=True))) == {"d / next / end", "d / size / 3"}
    assert not list(kb.facts(conforming=True, min_confidence=0.8))


def test_values_are_what_a_validator_takes_them_for(kb, reasoned):
    facts = reasoned(
        f"""{ALBUMS} :a a :Album . :b a :Album . :bob a :Person .
            :S sh:targetSubjectsOf :born ; sh:property [ sh:path :born ; sh:maxCount 1 ] .
            << :bob :born "1950"^^xsd:gYear >> kbc:confidence 0.7 ."""
        + candidates(":a :tracks 12", ":b :tracks 300", ":b :tracks 0", ":a :label :bob", ":b :released 1990")
        + candidates(':a :released "1990"^^xsd:gYear', ':bob :born "1950-03-01"^^xsd:date'),
        fast=True,
    )
    assert accepted(facts) == {"a tracks 12", "a released 1990", "bob born 1950-03-01"}
    assert '"12"^^<http://www.w3.org/2001/XMLSchema#byte>' in triples(kb)
    assert "AlbumShape on tracks / requires / (minInclusive 1)" in str(kb.explain(":b", ":tracks", "0"))


def test_facets_and_the_bounds_of_datatypes_hold(kb, reasoned):
    def restricted(base, *facets):
        listed = " ".join(f"[ xsd:{facet} ]" for facet in facets)
        return f"[ a rdfs:Datatype ; owl:onDatatype {base} ; owl:withRestrictions ({listed}) ]"

    good = [":a :age 0", ':a :code "AB"', ':a :on "1950"^^xsd:gYear', ":a :small 127", ":a :wide 301", ":a :young 3"]
    bad = [":b :age 150", ":b :age -1", ':b :age "old"', ':b :code "ABc"', ':b :code "A"', ":b :small 300"]
    bad += [':b :on "1949"^^xsd:gYear', ":b :young 18", ":b :young -1", ':b :any "2023-02-30"^^xsd:date']
    bad += [':b :any "many"^^xsd:integer', ':b :any "1950"^^xsd:date']
    facts = reasoned(
        f""":Age owl:equivalentClass {restricted("xsd:integer", "minInclusive 0", "maxExclusive 150")} .
            :age rdfs:range :Age . :young rdfs:range {restricted(":Age", "maxInclusive 17")} .
            :code rdfs:range {restricted("xsd:string", 'pattern "[A-Z]+"', "minLength 2")} .
            :on rdfs:range {restricted("xsd:date", 'minInclusive "1950-06-01"^^xsd:date')} .
            :small rdfs:range xsd:byte . :wide rdfs:range xsd:byte . :seed :wide 300 .
            :Adult owl:equivalentClass [ owl:onProperty :years ;
                                         owl:someValuesFrom {restricted("xsd:integer", "minInclusive 18")} ] .
            :x :years 18 . :y :years 17 . {candidates(*good, *bad)}""",
        fast=True,
    )
    assert sorted(name[0] for name in accepted(facts)) == ["a"] * len(good)
    assert "x type Adult" in facts and "y type Adult" not in facts
    assert '"301"^^<http://www.w3.org/2001/XMLSchema#integer>' in triples(kb)


def test_shapes_and_facets_tell_extraction_what_the_ontology_does_not(parse):
    turtle = f"""{ALBUMS} :FilmShape sh:targetClass :Film ; sh:property [ sh:path :released ] .
        :artist rdfs:domain :Work . :age rdfs:range [ owl:onDatatype xsd:integer ; owl:withRestrictions () ] ."""
    knowledge = Knowledge.build(parse(turtle), [], "en")
    found = {term[7:-1]: each for term, each in knowledge.properties.items()}
    kinds = {"label": "entity", "artist": "entity", "tracks": "number", "released": "date", "age": "number"}
    assert {name: each.kind for name, each in found.items()} == kinds
    assert "<urn:x:Album>" in found["label"].domains and found["label"].ranges == {"<urn:x:Label>"}
    assert found["artist"].domains == {"<urn:x:Work>"} and found["label"].labels == ("record label",)
    assert found["released"].domains < knowledge.classes.closure(["<urn:x:Film>"]) and not knowledge.facts


def test_load_says_what_it_will_not_enforce_and_reason_ignores_that(kb, write):
    turtle = f"""{SH} :S sh:targetNode :a ; sh:class :Absent ; sh:closed true ; sh:property
        [ sh:path (:p :q) ; sh:maxCount 0 ], [ sh:path :p ; sh:pattern "(" ; sh:maxCount "few" ; sh:uniqueLang true ],
        [ sh:path :p ; sh:maxCount 0 ; sh:severity sh:Warning ], [ sh:path rdfs:label ; sh:maxCount 1 ],
        [ sh:path :p ; sh:not _:loop ] . _:loop sh:not _:loop .
        :a rdfs:label "A", "B" ; a :C . :b :q :c . :r a owl:ReflexiveProperty . {candidates(":a :p :b")}"""
    remarks = "\n".join(kb.load(write("shapes.ttl", turtle)).load_remarks)
    assert all(undone in remarks for undone in [*Unenforced, "Reflexive"])
    kb.reason(fast=True)
    assert [fact.status for fact in kb.facts()] == ["accepted"]


def test_a_new_entity_has_its_name_under_the_property_that_a_shape_requires(kb, write, tmp_path):
    named = ":AlbumShape sh:property [ sh:path <https://schema.org/name> ; sh:minCount 1 ] ."
    claims = write("claims.csv", "subject,predicate,object,confidence\nLow Tide,artist,Ada Quill,0.9")
    kb.load(write("shapes.ttl", ALBUMS + named), claims)
    assert kb.reason(fast=True).notes == []
    assert 'low_tide> <https://schema.org/name> "Low Tide"' in triples(kb, conforming=True)
    kb.export(tmp_path / "earlier.nt")
    assert kb.changes(since=tmp_path / "earlier.nt").removed == []


def test_times_of_day_are_compared_and_a_bound_without_an_order_rejects_nothing(reasoned):
    shapes = """:S sh:targetSubjectsOf :opens ;
        sh:property [ sh:path :opens ; sh:maxInclusive "12:00:00"^^xsd:time ; sh:lessThan :closes ],
                    [ sh:path :wait ; sh:maxInclusive "PT1H"^^xsd:duration ] ."""
    times = (f':shop :{name} "{hour}:00:00"^^xsd:time' for name, hour in (("opens", 11), ("opens", 13), ("closes", 17)))
    facts = reasoned(SH + shapes + candidates(*times, ':shop :wait "PT5M"^^xsd:duration'))
    assert accepted(facts) == {"shop opens 11:00:00", "shop closes 17:00:00", "shop wait PT5M"}


def test_shapes_alone_say_how_to_read_a_table(kb, write):
    code = ":AlbumShape sh:property [ sh:path :code ; sh:datatype xsd:string ] ."
    rows = "subject,predicate,object\nLow Tide,record label,Tern\nLow Tide,released,1999\nLow Tide,code,1984\n"
    kb.load(write("o.ttl", ALBUMS + code), write("seed.csv", rows))
    kb.reason()
    assert kb.query('ASK { ?album :label [ rdfs:label "Tern" ] ; :released "1999"^^xsd:gYear ; :code "1984" }')
