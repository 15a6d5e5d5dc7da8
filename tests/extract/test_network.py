"""Our own pass over spaCy's weights, against spaCy's."""

import json
import random
from importlib.resources import files

import pytest
from spacy.tokens import Doc
from threadpoolctl import threadpool_limits

from rdfkbc.extract.parsing import network
from rdfkbc.extract.parsing.lemmas import WordRules
from rdfkbc.extract.parsing.models import locate_model
from rdfkbc.extract.parsing.parser import Parser
from rdfkbc.extract.text import blank_out, segments
from rdfkbc.progress import silent

FOLDER = locate_model("en_core_web_sm", silent)
AWKWARD = [
    "What did Dr. Lee say that she wanted to buy? A report was filed on the U.S. Navy. It isn't ours.",
    "A man came in who had seen Ann. Who is it for?",
    "x",
]


@pytest.fixture(scope="module")
def texts():
    rows = (line for file in files("rdfkbc.demo").iterdir() if file.name.endswith(".jsonl") for line in file.open())
    stories = [blank_out(json.loads(row)["text"]) for row in rows]
    lines = sorted({text[slice(*span)] for text in stories for span in segments(text)})[:60] + AWKWARD
    generator, words = random.Random(0), " ".join(lines).split()
    return lines + [" ".join(generator.choices(words, k=generator.randint(1, 30))) for _ in range(40)]


@pytest.fixture(scope="module")
def parser():
    return Parser(FOLDER)


def nearly_equal(ours, theirs):
    """Sums in another order may tip a close decision."""
    return sum(one != other for one, other in zip(ours, theirs, strict=True)) <= 1


def test_the_parses_are_spacys(parser, texts, monkeypatch):
    pieces = [(text, 0) for text in texts]
    ours = parser.parse(pieces)
    monkeypatch.setattr(parser, "_grammar", None)
    assert nearly_equal(ours, parser.parse(pieces))
    assert any(len(sentences) > 1 for sentences in ours)


def test_the_names_are_spacys(parser, texts):

    nlp = parser._nlp
    words = [text.split() for text in texts]
    docs = nlp.get_pipe("ner").pipe(Doc(nlp.vocab, each) for each in words)
    theirs = [[(name.start, name.end, name.label_) for name in doc.ents] for doc in docs]
    assert nearly_equal(parser._recogniser.recognise(words), theirs)
    assert sum(map(len, theirs)) > 100


def test_a_pipeline_of_another_kind_is_left_to_spacy(parser, monkeypatch):
    for part in (network.Grammar, network.Recogniser, WordRules):
        monkeypatch.setattr(part, "fits", lambda nlp: False)
    pieces = [("Ann Lee founded two firms in Leeds.", 5)]
    [[theirs]], [[ours]] = Parser(FOLDER).parse(pieces), parser.parse(pieces)
    assert theirs._replace(entities=()) == ours._replace(entities=())
    assert (0, 2, "PERSON") in theirs.entities


def test_not_one_bit_of_a_score_depends_on_the_batch(parser, texts):
    grammar = parser._grammar
    words = [list(map(tuple, parser._nlp.make_doc(text).to_array(network.WORD).tolist())) for text in texts[:30]]

    def features(segments):
        grammar._encoder._rows = {}
        with threadpool_limits(1):
            return grammar._parser.features(grammar._encoder.encode(segments)).tobytes()

    assert features(words) == b"".join(features([each]) for each in words)


def test_forgetting_the_embeddings_changes_nothing(parser, texts, monkeypatch):
    together = parser.parse([(text, 0) for text in texts])
    monkeypatch.setattr(network, "_MOST_WORDS", 100)
    assert [parser.parse([(text, 0)])[0] for text in texts] == together
