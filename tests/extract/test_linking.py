import pytest

from rdfkbc.documents import Document

NAMES = """
:Reagan a :Person ; rdfs:label "Ronald Reagan" ; skos:altLabel "Reagan" .
:Zoe a :Person ; rdfs:label "Zoë O'Neill" .
:Quill a :Person ; rdfs:label "Quill, Ada" .
:Kennedy a :Person ; rdfs:label "Rose Kennedy" ; :worksFor :Acme .
:Acme a :Organization ; rdfs:label "Acme Boats Inc." .
:France a :Place ; rdfs:label "France" .
:USA a :Place ; rdfs:label "United States of America" .
:Paris a :Place ; rdfs:label "Paris" .
:Singer a :Person ; rdfs:label "Tom Moss" ; rdfs:comment "A jazz singer." ; :birthPlace :Paris .
:Skier a :Person ; rdfs:label "Tom Moss (skier)" ; rdfs:comment "An alpine skier." ; :worksFor :Acme .
"""


@pytest.fixture(scope="module")
def link(reader):
    return reader(NAMES)


@pytest.mark.parametrize(
    ("text", "words", "entity"),
    [
        ("Reagan lived in Paris.", "Reagan", "Reagan"),
        (
            "Zoe O\N{RIGHT SINGLE QUOTATION MARK}Neill lived in Paris.",
            "Zoe O\N{RIGHT SINGLE QUOTATION MARK}Neill",
            "Zoe",
        ),
        ("Ada Quill lived in Paris.", "Ada Quill", "Quill"),
        ("Rose F. Kennedy lived in Paris.", "Rose F. Kennedy", "Kennedy"),
        ("Rose Kenedy lived in Paris.", "Rose Kenedy", "Kennedy"),
        ("Ann Lee works for Acme Boats.", "Acme Boats", "Acme"),
        ("Ann Lee is a French painter.", "French", "France"),
        ("Ann Lee moved to the U.S. in 1950.", "U.S.", "USA"),
        ("The jazz singer Tom Moss was tired.", "Tom Moss", "Singer"),
        ("The skier Tom Moss was tired.", "Tom Moss", "Skier"),
        ("Tom Moss left Paris.", "Tom Moss", "Singer"),
        ("Tom Moss left Acme Boats.", "Tom Moss", "Skier"),
        ("Mrs. Kennedy left Acme Boats.", "Kennedy", "Kennedy"),
    ],
)
def test_the_likeliest_meaning(link, text, words, entity):
    assert link(text).meaning(words) == f"<urn:kb:{entity}>"


def test_ambiguity_is_left_to_the_reasoner(link):
    meanings = link("Tom Moss was tired.").referent("Tom Moss").meanings
    assert {meaning.term for meaning in meanings} == {"<urn:kb:Singer>", "<urn:kb:Skier>"}
    assert sum(meaning.prior for meaning in meanings) == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize(
    ("text", "words", "name"),
    [
        ("Tim Reagan is a baker. Reagan was born in Leeds.", "Reagan", "tim_reagan"),
        ("Reagan was born in Leeds. Today Tim Reagan is a baker.", "Reagan", "tim_reagan"),
        ("Nancy Reagan is a baker.", "Nancy Reagan", "nancy_reagan"),
        ("Paris Whitney was born in Leeds.", "Paris Whitney", "paris_whitney"),
        ("John and Jane Richardson live in Leeds.", "John", "john_richardson"),
        ("John and Jane Richardson live in Leeds.", "Jane Richardson", "jane_richardson"),
        ("Ann Lee is a Danish painter.", "Danish", "denmark"),
    ],
)
def test_strangers_are_new_entities(link, text, words, name):
    assert [(each.term, each.is_new) for each in link(text).referent(words).meanings] == [(f"<urn:new/{name}>", True)]


def test_a_bare_surname_is_not_forced_onto_a_known_bearer(link):
    assert link("Mr. Kennedy was born in Leeds.").referent("Kennedy").meanings[0].is_new


@pytest.mark.parametrize("text", ["The race was organised by USA Track and Field.", "Wildlife includes fox and wolf."])
def test_a_word_that_seems_no_persons_name_is_no_surname(reader, text):
    found = reader(':a a :Person ; rdfs:label "Sally Field" . :b a :Person ; rdfs:label "Dick Wolf" .')(text)
    assert all(meaning.is_new for referent in found.reading.referents for meaning in referent.meanings)


def test_only_full_names_are_merged_across_documents(read):
    assert read("Jane Richardson sings.").meaning("Jane Richardson") == read("I met Jane Richardson.").meaning(
        "Jane Richardson"
    )
    assert read("Mr. Richardson sings.").meaning("Richardson") != read("I met Mr. Richardson.").meaning("Richardson")


@pytest.mark.parametrize(
    ("text", "words", "name"),
    [
        ("Ann Lee met Bob Ray. She was born in Leeds.", "She", "Ann Lee"),
        ("Ann Lee met Bob Ray. She smiled. He was born in Leeds.", "He", "Bob Ray"),
        ("Mary Lee married John Ray. He was born in Leeds.", "He", "John Ray"),
        ("Ann Lee met Bob Ray. Ray was born in Leeds.", "Ray", "Bob Ray"),
        ("Ann Lee\n\nAnn Lee sings. The mother of Eva Lee lives in Rome. Lee was born in Leeds.", "Lee", "Ann Lee"),
        ("El Sur Ranch\n\nEl Sur Ranch is in Ohio. Tom Hill bought the ranch. His son left.", "His", "Tom Hill"),
        ('Sarah "Sally" Jerome sings. Jerome was born in Leeds.', "Jerome", 'Sarah "Sally" Jerome'),
        ("Ann Lee and her husband live in Leeds.", "her", "Ann Lee"),
        (
            "Ann Lee founded Zenith Motors Inc. in 1990. The company is based in Leeds.",
            "The company",
            "Zenith Motors Inc.",
        ),
        ("Zenith Motors makes cars. It is based in Leeds.", "It", "Zenith Motors"),
        ("Zenith Motors makes cars. Ann Lee joined Zenith in 1990.", "Zenith", "Zenith Motors"),
        ("Ann Lee joined the National Boat Board (NBB). The NBB is based in Leeds.", "NBB", "National Boat Board"),
        ("Mr. John Richardson met Mrs. Jane Richardson. Later Mr. Richardson left.", "Richardson", "John Richardson"),
    ],
)
def test_references_within_a_document(read, text, words, name):
    assert read(text).referent(words).name == name


def test_a_title_makes_its_bearer_the_favourite_antecedent(extractor):
    text = "Ann Lee sings. Rome is the home of Eva Moss. The city is old. She was born in Leeds."
    readings = extractor().read([Document(title, text, title) for title in ("Ann Lee", "Eva Moss (singer)")])
    assert [reading.referent_of(len(reading.mentions) - 2).name for reading in readings] == ["Ann Lee", "Eva Moss"]


def test_a_pronoun_with_nothing_to_point_at_is_no_mention(read):
    assert read("He was born in Leeds.").words == ["Leeds"]


def test_a_short_name_does_not_reach_back_to_an_organisation_long_forgotten(read):
    opening, short = "Harlow Marine Corporation built ships. ", "The board of Harlow hired Ann Lee."
    near, far = read(opening + short), read(opening + "Nothing happened there. " * 150 + short)
    assert near.referent("Harlow").name == "Harlow Marine Corporation"
    assert far.referent("Harlow").name == "Harlow"


def test_a_subclass_of_a_range_is_meant_only_by_a_generic_noun(reader):
    read = reader(':writes rdfs:range :Work . :Novel rdfs:subClassOf :Work ; rdfs:label "novel" .')
    assert read("Ada Quill writes novels.").meaning("novels") == "<urn:kb:Novel>"
    referents = read("Ada Quill wrote the novel.").reading.referents
    assert "<urn:kb:Novel>" not in {meaning.term for each in referents for meaning in each.meanings}
