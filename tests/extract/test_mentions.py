import pytest

from rdfkbc.documents.document import CompleteRegion, Document, LabelledMention

MEDICINE = """
:causes rdfs:domain :Drug ; rdfs:range :Illness .
:zorbin a :Drug ; rdfs:label "zorbinamide" .
:renal a :Illness ; rdfs:label "Renal Failure" .
:hepatic a :Illness ; rdfs:label "hepatic failure" .
:tumor a :Illness ; rdfs:label "tumor" .
:lung a :Illness ; rdfs:label "lung cancer" .
:compound a :Illness ; rdfs:label "zorbinamide induced renal failure" .
:wrong a :Drug ; rdfs:label "RF" .
"""


@pytest.mark.parametrize(
    ("text", "words", "entity"),
    [
        ("Zorbinamide caused renal failure.", "renal failure", "renal"),
        ("We saw zorbinamide-induced tumours.", "tumours", "tumor"),
        ("We saw zorbinamide-induced tumours.", "zorbinamide", "zorbin"),
        ("Zorbinamide caused cancer of the lung.", "cancer of the lung", "lung"),
        ("Zorbinamide caused renal and hepatic failure.", "renal", "renal"),
        ("We saw zorbinamide-induced renal failure.", "zorbinamide", "zorbin"),
        ("The patients were given zorbinamde.", "zorbinamde", "zorbin"),
        ("We studied renal failure (RF). Zorbinamide caused RF.", "RF", "renal"),
    ],
)
def test_names_in_any_domain(reader, text, words, entity):
    assert reader(ontology=MEDICINE)(text).meaning(words) == f"<urn:kb:{entity}>"


def test_common_nouns_are_mentions_only_where_a_property_may_take_them(reader, read):
    text = "In spring, aphids have damaged the winter barley."
    assert read(text).words == []
    assert reader(ontology=":attacks rdfs:domain :Pest ; rdfs:range :Crop .")(text).occurrences(
        "aphids", "winter barley"
    )


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Murder at the Top of the Hill is a 1983 film by Ann Lee.", "Murder at the Top of the Hill"),
        ("The Blue Coat is a novel by Ann Lee.", "The Blue Coat"),
        ('Ann Lee wrote "Where the Boats Go" in 1950.', "Where the Boats Go"),
        ("The Tarn River flows through Albi.", "Tarn River"),
        ("Ann Lee discovered NGC 7999 in 1950.", "NGC 7999"),
        ("Ann Lee lives in Aix-en-Provence.", "Aix-en-Provence"),
    ],
)
def test_titles(reader, text, title):
    assert reader(ontology=":about a owl:ObjectProperty .")(text).referent(title).name == title


@pytest.mark.parametrize(
    ("text", "words", "value"),
    [
        ("Ann Lee was born on March 3rd, 1950.", "March 3rd, 1950", '"1950-03-03"'),
        ("Ann Lee was born on 1950-03-03 in Rome.", "1950-03-03", '"1950-03-03"'),
        ("Acme earned $7.1 billion.", "$7.1 billion", '"7100000000"'),
        ("Acme has two hundred boats.", "two hundred", '"200"'),
    ],
)
def test_values(read, text, words, value):
    assert read(text).meaning(words).startswith(f"{value}^^")


def test_a_role_is_not_part_of_a_name(read):
    assert {"Acme", "Ann Lee"} <= set(read("Acme CEO Ann Lee met Dr. Bob Ray.").words)
    assert read("The Vice President met Dr. Bob Ray.").words == ["Bob Ray"]


def test_ordinary_words_are_not_taken_for_names(reader):
    read = reader(
        ':Apple a :Organization ; rdfs:label "Apple" . :It rdfs:label "It" . :US a :Place ; rdfs:label "US" .'
    )
    assert read("It gave us an apple.").words == []


def test_labels_and_expressions_teach_names(reader):
    label = LabelledMention((0, 9), "<urn:kb:Drug>", "<urn:kb:zorbin>")
    read = reader(
        ':Code kbc:mentionRegex "q[0-9]+x" .',
        ontology=MEDICINE,
        labelled=[Document("l", "blue pill", mentions=(label,))],
    )
    found = read("They took the blue pill from lot q17x.")
    assert found.meaning("blue pill") == "<urn:kb:zorbin>"
    assert "q17x" in found.words


def test_exhaustive_labels_silence_the_names_that_they_pass_over(reader):
    names = ':magnesium a :Drug ; rdfs:label "magnesium", "mg" . :iron a :Drug ; rdfs:label "iron" .'
    text = "5 mg of iron"
    iron = LabelledMention((8, 12), "<urn:kb:Drug>", "<urn:kb:iron>")

    def known(*complete_for):
        region = CompleteRegion((0, len(text)), complete_for)
        labelled = [Document(name, text, mentions=(iron,), complete=(region,)) for name in "ab"]
        reading = reader(names, ontology=MEDICINE, labelled=labelled)("Take 9 mg of iron with magnesium.").reading
        spans = (each.span for each in reading.mentions if not reading.referents[each.referent].meanings[0].is_new)
        return {reading.document.text[start:end] for start, end in spans}

    assert known("<urn:kb:Drug>") == {"iron", "magnesium"}
    assert known("<urn:kb:Illness>") == {"mg", "iron", "magnesium"}


@pytest.mark.parametrize(
    "term", ["Euura oblita", "Lipoic acid synthetase", "Ring finger protein 43", "Monday is a Long Road", "Tinea vera"]
)
def test_the_term_that_an_article_defines_is_one_name(extractor, term):
    text = f"{term} is a species of sawfly. Ann Lee studied {term} in Leeds."
    reading = next(extractor().read([Document("d", text, title=term)]))
    within = [each for each in reading.mentions if text[slice(*each.span)] in term]
    assert [text[slice(*each.span)] for each in within] == [term, term]
    assert len({each.referent for each in within}) == 1
