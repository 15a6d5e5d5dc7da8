import json
import random
import shutil
import subprocess
import sys
import textwrap
import unicodedata
from itertools import chain
from urllib.parse import unquote

import pytest
from pyoxigraph import NamedNode, RdfFormat, Store

from rdfkbc.documents import Document
from rdfkbc.errors import KbcError
from rdfkbc.evidence.reading import pattern_term
from rdfkbc.evidence.to_rdf import evidence_triples
from rdfkbc.extract.cache import Cache
from rdfkbc.extract.parses import parse_version
from rdfkbc.extract.parsing.models import default_model, identify_model, locate_model
from rdfkbc.extract.parsing.parser import Parser
from rdfkbc.extract.text import blank_out, segments
from rdfkbc.progress import silent

STORY = (
    "Ada Quill\n\n"
    "Ada Quill (3 May 1901 - 4 June 1980) was a French painter from the well-known town of Albi. "
    "She married Tom Moss on March 3, 1930, and she never worked for Zenith Motors. "
    'Dr. Quill co-founded the National Boat Board (NBB), which earned $2 million, in "sunny" Leeds.\n\n'
    "Zoë Ray was born in Rome. Ray joined the NBB in 1950."
)
NAMESAKES = ':a rdfs:label "Tom Moss" . :b rdfs:label "Tom Moss" ; :spouse :c . :c rdfs:label "Ada Quill" .'


def statements(reading):
    """What was found, without the offsets."""
    meanings = [reading.referents[mention.referent].meanings for mention in reading.mentions]
    return [(meanings[each.left], each.pattern, each.modality, meanings[each.right]) for each in reading.occurrences]


def wrapped(text, width):
    return "\n\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n\n"))


def test_layout_makes_no_difference(extractor):
    layouts = [
        *(wrapped(STORY, width) for width in range(30, 100, 7)),
        wrapped(STORY, 72).replace("\n", "\r\n"),
        STORY.replace(" ", "\N{NO-BREAK SPACE}"),
        STORY.replace(". ", ".  "),
        STORY.replace("Albi.", "Albi.[12]"),
        STORY.replace("Quill\n\n", "Quill\n"),
        f"\N{BYTE ORDER MARK} \n{STORY}\n\n",
    ]
    clean, *others = extractor().read([Document(str(number), text) for number, text in enumerate([STORY, *layouts])])
    assert len(clean.occurrences) > 20
    for reading in others:
        assert statements(reading) == statements(clean), reading.document.text
        for sentence in reading.sentences:
            for word, start, end in zip(sentence.words, sentence.starts, sentence.ends, strict=True):
                assert "".join(reading.document.text[start:end].split()) == word


def test_patterns_survive_the_trip_through_an_iri():
    pattern = 'X <nsubj 50% "é" >of Y'
    assert unquote(NamedNode(pattern_term(pattern)[1:-1]).value) == f"urn:rdfkbc:pattern:{pattern}"


def test_a_reading_does_not_depend_on_its_company(extractor, tmp_path):
    documents = [Document(str(number), text) for number, text in enumerate([*STORY.split(". "), "", " \n", STORY])]
    together = list(extractor(cache=tmp_path / "a").read(documents))
    one_by_one = extractor(cache=tmp_path / "b")
    assert [next(one_by_one.read([document])) for document in reversed(documents)] == together[::-1]


def test_more_names_need_no_parsing(extractor, tmp_path, monkeypatch):
    documents = [Document("d", STORY)]
    before, after = extractor(cache=tmp_path), extractor(NAMESAKES, cache=tmp_path)
    list(before.read(documents))
    monkeypatch.delattr(Parser, "parse")
    (reading,) = after.read(documents)
    assert "<urn:kb:c>" in {referent.meanings[0].term for referent in reading.referents}
    assert len({before.fingerprint, after.fingerprint, extractor(base="urn:other/").fingerprint}) == 3


def test_cached_parses_need_no_spacy(extractor, tmp_path):
    (reading,) = extractor(ontology="", cache=tmp_path).read([Document("d", STORY)])
    script = f"""
import sys
from itertools import chain
from pathlib import Path
from rdfkbc.documents import Document
from rdfkbc.evidence.to_rdf import evidence_triples
from rdfkbc.extract import ExtractionPipeline
from rdfkbc.extract.cache import Cache
from rdfkbc.extract.parses import parse_version
from rdfkbc.extract.parsing.models import default_model
from rdfkbc.knowledge import Knowledge
extractor = ExtractionPipeline(Knowledge.build([], [], "en"), Path({str(tmp_path)!r}), base="urn:new/")
print(ascii(list(next(extractor.read([Document("d", {STORY!a})])).mentions)), "spacy" in sys.modules)
"""
    assert reading.occurrences
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == f"{list(reading.mentions)!a} False\n"


def test_keep_only_erases_the_other_texts_from_the_disk(extractor, tmp_path):
    documents = [Document("kept", "Ann Keptname left."), Document("secret", "Bob Secretname left.")]
    list(extractor(cache=tmp_path).read(documents))
    cache = Cache(tmp_path, parse_version(default_model("en")))
    cache.put_readings((each.id, "", each.text.encode()) for each in documents)
    contents = [*cache.parses(documents), *(each.text.encode() for each in documents)]

    def on_disk():
        return [each in b"".join(file.read_bytes() for file in tmp_path.iterdir()) for each in contents]

    assert all(on_disk())
    cache.keep_only(documents[:1])
    assert on_disk() == [True, False, True, False]


def test_a_text_longer_than_spacy_allows_keeps_its_offsets(extractor, monkeypatch):
    monkeypatch.setattr("rdfkbc.extract.pipeline.WORTH_WORKERS", 2_000_000)
    text = "Ann Lee founded Acme." + " " * 1_000_000 + "\N{GRINNING FACE}\n\nBob Ray was born in Leeds."
    (reading,) = extractor().read([Document("long", text)])
    assert [text[slice(*mention.span)] for mention in reading.mentions] == ["Ann Lee", "Acme", "Bob Ray", "Leeds"]


def test_an_endless_sentence_is_cut_and_nothing_is_lost():
    text = blank_out("word, " * 3000 + "x" * 5000)
    pieces = [text[start:end] for start, end in segments(text)]
    assert max(map(len, pieces)) <= 1500
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize("item", ["Al, ", "X,", "of Al ", "Al's ", "saw and "])
def test_an_endless_list_is_read_with_bounded_work(extractor, item):
    (reading,) = extractor().read([Document("list", f"Ann Lee met {item * 400}and Bob Ray.")])
    assert len(reading.occurrences) <= 64 * len(reading.mentions) > 0


def test_jumbled_text_gives_well_formed_readings(extractor):
    generator = random.Random(0)
    pieces = [
        *STORY.split(),
        *"()\"-,.?;'\n\r\t\x00",
        "of",
        "and",
        "The",
        "is",
        "not",
        "北京",
        unicodedata.normalize("NFD", "Zoë"),
    ]
    texts = [
        generator.choice(["", " ", " "]).join(generator.choices(pieces, k=generator.randint(1, 14))) for _ in range(300)
    ]
    made = extractor(NAMESAKES + ":about a owl:ObjectProperty .")
    for reading in made.read([Document(str(number), text) for number, text in enumerate(texts)]):
        for mention in reading.mentions:
            sentence = reading.sentences[mention.sentence]
            assert (
                sentence.starts[mention.first] <= mention.span[0] < mention.span[1] <= sentence.ends[mention.stop - 1]
            )
        Store().load("".join(f"{s} {p} {o} .\n" for s, p, o in chain(*evidence_triples(reading))), RdfFormat.N_TRIPLES)


def test_a_folder_is_a_model_and_is_told_from_a_changed_one(extractor, tmp_path):
    folder = shutil.copytree(locate_model("en_core_web_sm", silent), tmp_path / "mine")
    (reading,) = extractor(model=str(folder), cache=tmp_path).read([Document("d", "Ann Lee founded Acme.")])
    assert reading.occurrences
    before = identify_model(str(folder))
    (folder / "ner" / "cfg").write_text(json.dumps({"changed": True}))
    assert identify_model(str(folder)) != before


@pytest.mark.parametrize("options", [{"model": "no/such/folder"}, {"base": "not an IRI"}])
def test_a_wrong_option_is_named(extractor, options):
    with pytest.raises(KbcError, match=next(iter(options.values()))):
        extractor(**options)


@pytest.mark.parametrize("change", ["span_ruler", "no parts of speech"])
def test_a_users_own_pipeline_is_heeded(extractor, tmp_path, change):
    import spacy

    nlp = spacy.load(locate_model("en_core_web_sm", silent))
    if change == "span_ruler":
        ruler = nlp.add_pipe("span_ruler", config={"annotate_ents": True})
        ruler.add_patterns([{"label": "ORG", "pattern": "brightwater"}])
    else:
        nlp.remove_pipe("attribute_ruler"), nlp.remove_pipe("lemmatizer")
    nlp.to_disk(tmp_path / "mine")
    made = extractor(model=str(tmp_path / "mine"), cache=tmp_path)
    (reading,) = made.read([Document("d", "Ann Lee joined brightwater.")])
    assert reading.sentences[0].pos[:3] == ("PROPN", "PROPN", "VERB")
    assert change != "span_ruler" or (3, 4, "ORG") in reading.sentences[0].entities
