"""A claim becomes the occurrence between the two mentions that state it, however it spells them."""

from types import SimpleNamespace

import pytest

from rdfkbc.documents.document import Document, FoundClaim, FoundMention
from rdfkbc.evidence.reading import Modality

KNOWN = """
:ibm a :Organization ; rdfs:label "International Business Machines" ; skos:altLabel "Big Blue" .
:texas a :Place ; rdfs:label "Paris" . :france a :Place ; rdfs:label "Paris" .
:plays rdfs:domain :Person ; rdfs:label "plays" .
"""


@pytest.fixture(scope="module")
def located(extractor):
    """Gives the reading of a text about which these things were found."""
    found = []
    pipeline = extractor(KNOWN, claims=SimpleNamespace(extract=lambda document, context: found))

    def located(text, *findings):
        found[:] = [each._replace(extractor="<x:tool>") for each in findings]
        return next(pipeline.read([Document("d", text)]))

    return located


def claim(subject, name, value, **details):
    return FoundClaim(subject, f"<urn:kb:{name}>", value, **details)


def only_occurrence(reading):
    (claimed,) = reading.claims
    assert not reading.unlocated
    return reading.occurrences[claimed.occurrence]


def words(reading):
    return tuple(reading.document.text[slice(*reading.mentions[side].span)] for side in only_occurrence(reading)[:2])


@pytest.mark.parametrize(
    ("text", "claimed", "expected"),
    [
        ("Zoë Quill works for Acme.", ("ZOE_QUILL", "worksFor", "acme"), ("Zoë Quill", "Acme")),
        ("Ada M. Quill works for Acme.", ("Ada Quill", "worksFor", "Acme Inc."), ("Ada M. Quill", "Acme")),
        ("Ada Mary Quill joined Acme.", ("Ada Quill", "worksFor", "Acme"), ("Ada Mary Quill", "Acme")),
        ("Ada Quill works for Acme.", ("Quill", "worksFor", '"Acme"'), ("Ada Quill", "Acme")),
        ("Ada Quill joined Big Blue.", ("Ada Quill", "worksFor", "<urn:kb:ibm>"), ("Ada Quill", "Big Blue")),
        (
            "Ada Quill joined Big Blue.",
            ("Ada Quill", "worksFor", "International Business Machines"),
            ("Ada Quill", "Big Blue"),
        ),
        ("Ada Quill was born in the U.S.", ("Ada Quill", "birthPlace", "United States"), ("Ada Quill", "U.S.")),
        ("Ada Quill was born on 4 May 1970.", ("Ada Quill", "birthDate", "1970-05-04"), ("Ada Quill", "4 May 1970")),
        ("Ada Quill was born on 4 May 1970.", ("Ada Quill", "birthDate", "1970"), ("Ada Quill", "4 May 1970")),
        ("Ada Quill was born in 1970.", ("Ada Quill", "birthDate", "1970-01-01T00:00:00Z"), ("Ada Quill", "1970")),
        ("Acme earned 1,200 euros.", ("Acme", "revenue", "1200.0 (EUR)"), ("Acme", "1,200")),
        ("Acme earned two million euros.", ("Acme", "revenue", "2000000"), ("Acme", "two million")),
        ("Ada Quill likes to sing softly.", ("Ada Quill", "plays", "sing (music)"), ("Ada Quill", "sing")),
        ("Ada Quill is a chemist. She joined Acme.", ("Ada Quill", "worksFor", "Acme"), ("She", "Acme")),
        ("Ada Quill is a chemist. Acme pays well.", ("Ada Quill", "worksFor", "Acme"), ("Ada Quill", "Acme")),
        ("Ada Quill likes to sing softly.", ((0, 9), "plays", (19, 30)), ("Ada Quill", "sing softly")),
    ],
)
def test_the_sides_are_found_in_any_spelling(located, text, claimed, expected):
    assert words(located(text, claim(*claimed))) == expected


@pytest.mark.parametrize(
    "claimed",
    [
        ("Ada Quill", "worksFor", "Zenith Bank"),
        ("Bram Quill", "worksFor", "Acme"),
        ("Ada Quill", "worksFor", "Acm"),
        ("Ada Quill", "birthDate", "1970-05-05"),
        ("Ada Quill", "birthDate", "1971"),
        ("Acme", "revenue", "4"),
        ("Ada Quill", "spouse", "Quill"),
    ],
)
def test_a_side_that_the_text_lacks_is_not_made_up(located, claimed):
    reading = located("Ada Quill, born on 4 May 1970, works for Acme.", claim(*claimed))
    assert (reading.claims, len(reading.unlocated)) == ((), 1)


def test_an_empty_text_lacks_every_side(located):
    assert len(located(" ", claim("Ada", "worksFor", "Acme"), FoundMention((0, 1))).unlocated) == 1


def test_the_quote_and_else_the_words_of_the_property_choose_the_sentence(located):
    text = "Ada Quill sued Acme. Ada Quill has never worked for Acme."
    assert only_occurrence(located(text, claim("Ada Quill", "worksFor", "Acme"))).modality is Modality.NEGATED
    quoted = located(text, claim("Ada Quill", "worksFor", "Acme", quote="ada quill  sued Acme"))
    assert only_occurrence(quoted).modality is Modality.ASSERTED


def test_an_iri_tells_which_namesake_is_meant(located):
    reading = located("Ada Quill was born in Paris.", claim("Ada Quill", "birthPlace", "<urn:kb:texas>"))
    assert [each.term for each in reading.referent_of(only_occurrence(reading).right).meanings] == ["<urn:kb:texas>"]


def test_a_claim_adds_its_own_pair_and_no_other(located):
    text = "Ada Quill and Bram Oakes like to sing softly."
    before = located(text)
    after = located(text, *(claim("Ada Quill", "plays", "sing", confidence=each) for each in (0.01, 0.02)))
    assert only_occurrence(after).claimed_only
    assert len(after.occurrences) == len(before.occurrences) + 1
    assert after.claims[0][1:] == ("<urn:kb:plays>", "<x:tool>", 0.02)


def test_a_found_mention_is_paired_and_casts_no_doubt_on_others(located):
    reading = located("Ada Quill left Big Blue for ebox.", FoundMention((28, 32), class_="<urn:kb:Organization>"))
    spans = [mention.span for mention in reading.mentions]
    assert (spans.index((0, 9)), spans.index((28, 32))) in [each[:2] for each in reading.occurrences]
    assert {mention.belief for mention in reading.mentions} == {1}
