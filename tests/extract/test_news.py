"""The style of news: titles, descriptions, captions and datelines."""

import pytest

THINGS = """
:Thing a owl:Class ; rdfs:label "dish" .
:origin rdfs:domain :Thing ; rdfs:range :Place .
:ingredient rdfs:domain :Thing ; rdfs:range :Thing .
"""


def patterns(found, left, right):
    return [each.pattern for each in found.occurrences(left, right)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Rep. Janet Crewe leads Tampa Trust.", ["Janet Crewe", "Tampa Trust"]),
        ("First Lady Marta Olsen founded Green Schools.", ["Marta Olsen", "Green Schools"]),
        ("Ohio Gov. John Kasten has held steady.", ["Ohio", "John Kasten"]),
        ("They arrested Interim President Michel Kando on Sept. 16.", ["Michel Kando"]),
        ("Leinster prop Colm Hayes is fit.", ["Leinster", "Colm Hayes"]),
        ("By Samantha Chang", ["Samantha Chang"]),
        ("Abner W. Sibal, a Republican, was a member.", ["Abner W. Sibal", "Republican"]),
        ("The American George Winkler designed it.", ["American", "George Winkler"]),
        ("Ms. Doyle is currently SVP.", ["Doyle"]),
        ("It has 300 pages. Details of the book: ISBN-13: 978-1234567897", []),
        ("Ann Lee left the College in anger.", ["Ann Lee"]),
        ("Lady Gaga sang at King Street Hall.", ["Lady Gaga", "King Street Hall"]),
    ],
)
def test_titles_jobs_and_fields_are_no_names(read, text, names):
    found = read(text)
    assert [
        words for words, each in zip(found.words, found.reading.mentions, strict=True) if each.label != "NUMBER"
    ] == names


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ann Lee studied at St. Joseph's College.", "St. Joseph's College"),
        ("Work on 108 St Georges Terrace began early.", "108 St Georges Terrace"),
        ("Bob served in the 3rd Ohio Cavalry.", "3rd Ohio Cavalry"),
        ("Cheese is an ingredient of Amatriciana sauce.", "Amatriciana sauce"),
        ("The currency is the Canadian dollar.", "Canadian dollar"),
        ("Elias Hrawi was president of Lebanon.", "president of Lebanon"),
        ("They signed striker Niko Jelen.", "striker"),
        ("The willet (Tringa semipalmata) is a bird.", "Tringa semipalmata"),
    ],
)
def test_a_name_is_whole(reader, text, name):
    assert name in reader(THINGS)(text).words


@pytest.mark.parametrize("text", ["In 1990 Ann Lee founded Acme.", "In 1990 Acme hired her.", "1 Ann Lee won."])
def test_a_year_or_a_rank_is_no_part_of_a_name(reader, text):
    assert not any(words[0].isdigit() and " " in words for words in reader(THINGS)(text).words)


def test_context_corrects_the_recogniser(read):
    assert read("Lena Hart was chief executive of Orbit Labs.").referent("Orbit Labs").label != "PERSON"
    assert read("He met the president of haulage company Hale Freight.").referent("Hale Freight").label == "ORG"
    assert read("Baccarin, 36, is expected in court.").referent("Baccarin").label == "PERSON"


def test_each_name_in_a_caption_keeps_its_own_description(read):
    found = read("(L-R) Tomas Reed, his wife Judy, daughter Elle and son John Paul.")
    for name, noun in (("Judy", "wife"), ("Elle", "daughter"), ("John Paul", "son")):
        assert patterns(found, "his", name) == [f"X <poss {noun} =is Y"]
    assert "X =is Y" not in patterns(found, "Tomas Reed", "Judy")


def test_each_name_in_an_obituary_keeps_its_own_description(read):
    found = read(
        "Bob Ray died. Survivors include his wife of 45 years, Margaret; daughter, Vickie Jennings; son, Burt Ray."
    )
    for name, noun in (("Margaret", "wife"), ("Vickie Jennings", "daughter"), ("Burt Ray", "son")):
        assert patterns(found, "his", name) == [f"X <poss {noun} =is Y"]


def test_one_description_covers_a_list(read):
    found = read("Kyle Moran, 27, of Bridgeport, was charged. His parents, Jeffrey and Jean Moran, were not.")
    assert patterns(found, "Kyle Moran", "Bridgeport") == ["X >of Y"]
    assert patterns(found, "His", "Jeffrey") == patterns(found, "His", "Jean Moran") == ["X <poss parent =is Y"]


def test_an_actor_in_brackets_does_not_share_the_role_s_ties(read):
    found = read("The film follows Becky (Olivia Stone), who along with her brother, Tyler (Ed Marsh), visits a farm.")
    assert found.referent("her").name == "Becky"
    assert patterns(found, "her", "Tyler") == ["X <poss brother =is Y"] != patterns(found, "her", "Ed Marsh")


@pytest.mark.parametrize("dateline", ["HULL \N{EN DASH}", "LEEDS, England (AP) \N{EM DASH}", "LONDON (Reuters) -"])
def test_a_dateline_is_no_subject(read, dateline):
    found = read(f"{dateline} Robert Anderson, 70, died on Monday. He worked for Acme.")
    assert found.referent("He").name == "Robert Anderson"
    assert found.reading.sentences[1].words[0] == "Robert"


@pytest.mark.parametrize(
    ("text", "words", "name"),
    [
        ('Zenith Bancorp (the "Company") grew. Mr. Moss joined the Company in 2010.', "Company", "Zenith Bancorp"),
        ("Harbor Bank grew. Mr. Moss joined the Bank in 2010.", "the Bank", "Harbor Bank"),
        ("Darryl Gittoes was jailed. Today the 21-year-old appealed.", "the 21-year-old", "Darryl Gittoes"),
        ("Fans cheered striker Niko Jelen. The striker joined Acme.", "The striker", "Niko Jelen"),
        ("Harbor Rovers Ltd. won again. The club hired Ann Lee.", "The club", "Harbor Rovers Ltd."),
        ("Ann Lee moved to Chicago from France. The city honoured her.", "The city", "Chicago"),
        ('Robert "Bobby" Anderson died. Bobby worked for Acme.', "Bobby", 'Robert "Bobby" Anderson'),
    ],
)
def test_a_description_stands_for_its_name(read, text, words, name):
    assert read(text).referent(words).name == name


def test_a_name_in_a_description_is_paired_with_the_last_people(read):
    assert read("Acme signed Niko Jelen. Bob Ray praised the former Chelsea defender.").occurrences(
        "Niko Jelen", "Chelsea"
    )
