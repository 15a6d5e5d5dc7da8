"""What the tagger learns from: labels, names, and concepts such as WordNet's and NELL's."""

import gzip

import pytest
import torch

from rdfkbc.documents.document import CompleteRegion, Document, FoundMention, LabelledMention
from rdfkbc.errors import KbcError
from rdfkbc.evidence.reading import Sentence
from rdfkbc.extract.mentions.events import is_trigger
from rdfkbc.knowledge import Knowledge
from rdfkbc.neural.tagger.concepts import ConceptGraph, Gazetteer
from rdfkbc.neural.tagger.crf import NEVER
from rdfkbc.neural.tagger.dataset import Dataset
from rdfkbc.neural.tagger.learning import learn
from rdfkbc.neural.tagger.network import WIDTH, Inputs
from rdfkbc.neural.tagger.vectors import Encoded
from rdfkbc.neural.tagger.words import words_of
from rdfkbc.neural.training import seeded
from rdfkbc.progress import silent
from rdfkbc.rdf.terms import literal, short_name
from rdfkbc.rdf.vocabulary import KBC, RDF, RDFS, Namespace
from rdfkbc.sources.concepts import concept_triples
from rdfkbc.store.transaction import write as writing

EX = Namespace("http://ex/")
NOTHING = Knowledge.build([], [], "en")
TAGS = ["O", "B-Person", "I-Person", "B-Town", "I-Town"]
TEXT = "Ada Quill saw Tarn and Bo"
LABELS = (LabelledMention((0, 9), EX.Person, None), LabelledMention((14, 18), EX.Town, None))
ANY, OPENING = " ".join(TAGS), "O B-Person B-Town"


def knowing(**members):
    things = [
        (EX[f"{class_}{n}"], EX[class_], name) for class_, names in members.items() for n, name in enumerate(names)
    ]
    triples = [each for s, class_, name in things for each in ((s, RDF.type, class_), (s, RDFS.label, literal(name)))]
    return Knowledge.build([*triples, (EX.Poet, RDFS.subClassOf, EX.Person)], [], "en")


def possible(example):
    return [" ".join(tag for tag, fit in zip(TAGS, row, strict=True) if fit > NEVER) for row in example.fits.tolist()]


@pytest.mark.parametrize(
    ("complete", "saw", "and_", "bo"),
    [
        ([CompleteRegion((0, 25), (EX.Person, EX.Town))], "O", "O", "O"),
        ([CompleteRegion((0, 25), (EX.Person,))], "O B-Town", "O B-Town", "O B-Town I-Town"),
        ([CompleteRegion((0, 18), (EX.Person, EX.Town))], "O", OPENING, ANY),
        ([], OPENING, OPENING, ANY),
    ],
)
def test_unlabelled_words_are_outside_a_class_only_where_its_labels_are_complete(complete, saw, and_, bo):
    [example] = Dataset.of([Document("d", TEXT, mentions=LABELS, complete=tuple(complete))], NOTHING).items
    assert possible(example) == ["B-Person", "I-Person", saw, "B-Town", and_, bo]


def test_a_label_without_a_class_takes_that_of_its_entity():
    labels = (LABELS[0], LabelledMention((14, 18), None, EX.Town0))
    [example] = Dataset.of([Document("d", TEXT, mentions=labels)], knowing(Town=["Old Tarn"])).items
    assert example.chunks == {(0, 2, 0), (3, 4, 1)}


def test_without_labels_known_names_teach_their_commonest_classes():
    knowledge = knowing(Person=["Bo", "Cy", "Rusk"], Poet=["Ada Quill"], Town=["Tarn", "Velm", "Ostby", "Rusk"])
    dataset = Dataset.of(
        [Document("d", "Ada Quill, Bo and Cy left Rusk by the tarn for Tarn, Velm, Ostby.")], knowledge
    )
    [(text, _, chunks)] = dataset.items
    spans = words_of(text)
    found = [(text[spans[first][0] : spans[stop - 1][1]], dataset.classes[n]) for first, stop, n in sorted(chunks)]
    people, towns = ("Ada Quill", "Bo", "Cy"), ("Tarn", "Velm", "Ostby")
    assert found == [*((name, EX.Person) for name in people), *((name, EX.Town) for name in towns)]


def test_concepts_tell_the_class_of_names_that_training_never_saw():
    names = [f"{first}{second}o" for first in "BCDFGH" for second in "klmnpq"]
    knowledge, classes = knowing(Person=names[::2], Town=names[1::2]), (EX.Person, EX.Town)
    documents = [
        Document(name, f"{name} is far", mentions=(LabelledMention((0, 3), classes[n % 2], None),))
        for n, name in enumerate(names[:24])
    ]
    dataset, gazetteer = Dataset.of(documents, knowledge), Gazetteer(ConceptGraph.build(knowledge, []).names)

    def inputs(text):
        """All words have one vector, so only their concepts tell them apart."""
        return Inputs.of(Encoded(text, words_of(text), torch.zeros(3, 4)), gazetteer)

    with seeded(0):
        network, _ = learn(dataset, [inputs(each.text) for each in dataset.items], torch.randn(3, WIDTH), silent)
    scores, _ = network([inputs(f"{name} is far") for name in names[24:]])
    assert [list(network.chunks(row)) for row in scores] == [[(0, 1, n % 2)] for n in range(12)]


@pytest.fixture
def wordnet(write):
    """Invented, in WordNet's format."""
    files = {f"{kind}.{part}": "" for kind in ("data", "index") for part in ("noun", "verb", "adj", "adv")}
    files |= {f"{part}.exc": "" for part in ("noun", "adj", "adv")} | {"verb.exc": "fled flee\n"}
    files["data.noun"] = (
        "  1 A licence\n"
        "00000010 15 n 01 town 0 001 ~i 00000020 n 0000 | a place\n"
        "00000020 15 n 02 Tarn_Vale 0 Tarn 0 002 @i 00000010 n 0000 #p 00000010 n 0000 | a town\n"
    )
    files["index.noun"] = "tarn n 1 1 @i 1 0 00000020\n"
    files["data.verb"] = "00000010 38 v 02 flee 0 escape 0 000 01 + 02 00 | to run\n"
    return max(write(f"wordnet/{name}", content) for name, content in files.items()).parent


def concepts_of(kb, sentence):
    with writing(kb.store, silent, create=False) as transaction:
        graph = ConceptGraph.build(NOTHING, concept_triples(transaction.tables))
    candidates, _ = Gazetteer(graph.names).look_up(sentence.split())
    return [" ".join(sorted(short_name(graph.concepts[n - 1]) for n in row if n)) for row in candidates]


def test_wordnet_gives_words_their_concepts(kb, wordnet):
    kb.load(wordnet)
    place = "n10 names15"
    assert concepts_of(kb, "Bo fled Tarn Vale escaping") == ["", "words38", place, place, "words38"]


def test_a_broken_wordnet_is_named_by_its_line(kb, wordnet):
    (wordnet / "data.adv").write_text("\n00000010 02 r 03 far\n")
    with pytest.raises(KbcError, match=r"data\.adv, line 2"):
        kb.load(wordnet)


def test_nell_is_read_in_both_its_forms_without_its_doubtful_beliefs(kb, write):
    beliefs = (
        "Entity\tRelation\tValue\tIteration of Promotion\tProbability\tSource\n"
        "concept:city:tarn_vale\tgeneralizations\tconcept:port\t9\t0.95\tx\n"
        "concept:writer:tarn_vale\tgeneralizations\tconcept:writer\t9\t0.6\tx\n"
    )
    write("995/entity2id.txt", "2\nconcept_writer_bo\t0\nconcept_book_odes\t1\n")
    write("995/relation2id.txt", "1\nconcept:wrote\t0\n")
    kb.load(write("nell.csv.gz", gzip.compress(beliefs.encode())), write("995/train2id.txt", "1\n0 1 0\n").parent)
    assert concepts_of(kb, "Bo of Tarn Vale") == ["writer", "", "city port", "city port"]


def test_a_bad_row_of_nell_costs_only_itself(kb, write):
    header = "Entity\tRelation\tValue\tIteration of Promotion\tProbability\n"
    write("995/entity2id.txt", "1\nconcept_writer_bo\t0\n")
    write("995/relation2id.txt", "1\nconcept:wrote\t0\n")
    beliefs = write("nell.tsv", f"{header}broken\nconcept:city:tarn\tgeneralizations\tconcept:port\t9\t0.95\n")
    first, second = kb.load(beliefs, write("995/train2id.txt", "1\n0 7 0\n").parent).skipped
    assert "nell.tsv, line 2" in first
    assert "train2id.txt, line 2" in second
    assert concepts_of(kb, "Bo of Tarn") == ["writer", "", "city port"]


LEXICON = """
@prefix ontolex: <http://www.w3.org/ns/lemon/ontolex#> . @prefix wn: <https://globalwordnet.github.io/schemas/wn#> .
:ode-n a ontolex:LexicalEntry ; ontolex:canonicalForm [ ontolex:writtenRep "ode"@en ] ; ontolex:sense :ode-1 ;
  wn:partOfSpeech wn:noun .
:ode-1 a ontolex:LexicalSense ; ontolex:isLexicalizedSenseOf :ode .
:ode a ontolex:LexicalConcept ; wn:hypernym :poem .
"""


def test_a_lexicon_in_ontolex_gives_concepts(kb, write):
    kb.load(write("lexicon.ttl", LEXICON))
    assert concepts_of(kb, "two odes") == ["", "poem"]


def test_concepts_are_neither_facts_nor_things_to_link_to(kb, write, wordnet):
    kb.load(wordnet, write("lexicon.ttl", f"{LEXICON} :ada :wrote :odes ."))
    kb.reason()
    assert [short_name(str(row["p"])) for row in kb.query("SELECT ?p { ?s ?p ?o }")] == ["wrote"]


@pytest.mark.parametrize(
    ("class_", "pos", "expected"),
    [
        *((name, "VERB", True) for name in ("EVENT", "SportsEvent", "Concert", "Attack")),
        *((name, "VERB", False) for name in ("Person", "Prevent", "EventVenue")),
        ("Concert", "PROPN", False),
        ("Attack", "PROPN", True),
    ],
)
def test_which_mentions_are_triggers(class_, pos, expected):
    axioms = [(EX.Concert, RDFS.subClassOf, EX.Event), (EX.Attack, RDFS.subClassOf, EX.Clash)]
    knowledge = Knowledge.build([*axioms, (EX.Clash, RDFS.subClassOf, KBC.Event)], [], "en")
    sentence = Sentence(("Raid",), (0,), (4,), ("raid",), (pos,), ("",), (0,), ("ROOT",), ())
    assert is_trigger(FoundMention((0, 4), 1.0, EX[class_]), sentence, knowledge) is expected
