"""Typography, layout and length change nothing but the offsets."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rdfkbc.evidence.reading import Modality
from rdfkbc.extract.text import blank_out, unwrap, unwrapped_offsets
from rdfkbc.rdf.spellings import number_style, parse_number
from rdfkbc.rdf.terms import value_of

SET_AND_PLAIN = [
    ("Greta Lund didn\u2019t join O\u2019Neill Bank.", "Greta Lund didn't join O'Neill Bank."),
    ("Cli\ufb00ord Stern was born in She\ufb03eld.", "Clifford Stern was born in Sheffield."),
    ("Dora Finch was born in Copen\xadhagen.", "Dora Finch was born in Copenhagen."),
    ("Greta Lund was born in Birming-\nham.", "Greta Lund was born in Birmingham."),
    ("Hugo Brandt works for Lumen Corpo-\r\nration.", "Hugo Brandt works for Lumen Corporation."),
    ("Ann Smith-\nJones runs the well-\nknown Oak Bank.", "Ann Smith-Jones runs the well-known Oak Bank."),
    ("**Ada Quill** was born in *Lisbon*.", "Ada Quill was born in Lisbon."),
    ("~~Bram Oakes joined Oak Bank.~~ Ada Quill joined Elm Bank.", "Ada Quill joined Elm Bank."),
    ("Ada Quill was born in <del>Denver</del> <b>Lisbon</b>.", "Ada Quill was born in Lisbon."),
    ("Ann Smith\u2011Jones joined Oak Bank.", "Ann Smith-Jones joined Oak Bank."),
    (
        "Ann Lee¹ was born in 1950²³ in Lisbon.⁴ She joined Oak Bank.",
        "Ann Lee was born in 1950 in Lisbon. She joined Oak Bank.",
    ),
    ("\u2018It was good.\u2019 Ada Quill joined Oak Bank.", "'It was good.' Ada Quill joined Oak Bank."),
]


def summary(found):
    reading = found.reading
    meanings = [reading.referent_of(index).meanings[0].term for index in range(len(reading.mentions))]
    return [each.words for each in reading.sentences], meanings, reading.occurrences


@pytest.mark.parametrize(("typeset", "plain"), SET_AND_PLAIN)
def test_typeset_text_is_read_as_plain_text_is(read, typeset, plain):
    assert summary(read(typeset)) == summary(read(plain))
    assert read(plain).reading.occurrences


def test_a_sentence_ends_inside_single_quotation_marks(read):
    assert len(read("\u2018Who knows?\u2019 Cora Vane was born in Denver.").reading.sentences) == 2


@given(st.text("ab-\n \xad\ufb01\u2019²", max_size=30))
def test_every_character_has_its_offset(text):
    plain = blank_out(text)
    offsets = unwrapped_offsets(plain, 0)
    assert len(plain) == len(text)
    assert len(offsets) == len(unwrap(plain))
    assert offsets == sorted(offsets)


@pytest.mark.parametrize(
    ("language", "text", "value"),
    [
        ("de", "12.500", "12500"),
        ("de", "12,5", "12.5"),
        ("de", "1.234,50", "1234.5"),
        ("de", "3,5 Millionen", "3500000"),
        ("de", "2 Mrd.", "2000000000"),
        ("de", "1 Billion", "1000000000000"),
        ("de", "12.5", None),
        ("fr", "12\N{NARROW NO-BREAK SPACE}500,5", "12500.5"),
        ("es-MX", "12.5", "12.5"),
        ("en", "12.500", "12.5"),
        ("en", "3 \N{MULTIPLICATION SIGN} 10⁶", "3000000"),
        ("en", "10⁻²", "0.01"),
        ("en", "2⁸", None),
    ],
)
def test_numbers_are_read_as_their_language_writes_them(language, text, value):
    number = parse_number(text, number_style(language))
    assert (number and value_of(number)) == value


def test_a_power_of_ten_belongs_to_its_number(read):
    found = read("Oak Bank earned 3 \N{MULTIPLICATION SIGN} 10⁶ dollars.")
    values = [each.meanings[0].term for each in found.reading.referents if each.label == "NUMBER"]
    assert list(map(value_of, values)) == ["3000000"]


def names(count):
    generator = random.Random(count)

    def word():
        return "".join(generator.choice("bdfgklmnprstv") + generator.choice("aeiou") for _ in range(3)).title()

    return [f"{word()} {word()}" for _ in range(count)]


@pytest.mark.parametrize("count", [10, 40, 300])
@pytest.mark.parametrize(
    ("frame", "modality"),
    [
        ("Zenith Bank was founded by {} and {}.", Modality.ASSERTED),
        ("{} and {} founded Zenith Bank.", Modality.ASSERTED),
        ("Zenith Bank was not founded by {} or {}.", Modality.NEGATED),
        ("{} and {} never founded Zenith Bank.", Modality.NEGATED),
    ],
)
def test_every_name_of_a_list_has_the_same_occurrence(reader, frame, modality, count):
    *most, last = listed = names(count)
    found = reader(ontology=":about a owl:ObjectProperty .")(frame.format(", ".join(most), last))
    for name in listed:
        assert [each[2:4] for each in found.occurrences(name, "Zenith Bank")] == [("X <nsubj found >dobj Y", modality)]


@pytest.mark.parametrize(
    ("opening", "closing", "asserted"),
    [
        ("Bob denied that ", ".", 0),
        ("It is not true that ", ".", 0),
        ("Bob said that ", ", which is false.", 0),
        ("Bob said that ", ".", 1),
    ],
)
def test_a_denial_reaches_across_the_cuts_of_a_long_sentence(read, opening, closing, asserted):
    clauses = ", that ".join(f"{name} was born in Lisbon" for name in names(120))
    occurrences = read(opening + clauses + closing).reading.occurrences
    born = [each for each in occurrences if each.pattern == "X <dobj bear >in Y"]
    assert len(born) > 60
    assert {each.modality == Modality.ASSERTED for each in born} == {bool(asserted)}


@pytest.mark.parametrize("count", [40, 500])
def test_the_names_of_a_list_are_of_one_sort(read, count):
    found = read(f"Zenith Bank was founded by {', '.join(listed := names(count))}.")
    assert {found.referent(name).label for name in listed} - {""} == {"PERSON"}
