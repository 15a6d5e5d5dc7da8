"""CoNLL files as people save them."""

import pytest

from rdfkbc.documents import read_documents
from rdfkbc.documents.document import tag_term
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import literal, short_name
from rdfkbc.rdf.vocabulary import OWL, RDF, RDFS

WORDS = "Ada Quill left Tarn Vale Ostmark . | # Bo slept ."
SCHEMES = {
    "BIO": "B-PER I-PER O B-LOC I-LOC B-LOC O | O B-PER O O",
    "IOB1": "I-PER I-PER O I-LOC I-LOC B-LOC O | O I-PER O O",
    "BIOES": "B-PER E-PER O B-LOC E-LOC S-LOC O | O S-PER O O",
    "BILOU": "B-PER L-PER O B-LOC L-LOC U-LOC O | O U-PER O O",
}
MENTIONS = [("Ada Quill", "PER"), ("Tarn Vale", "LOC"), ("Ostmark", "LOC"), ("Bo", "PER")]


def conll(tags=SCHEMES["BIO"], row="{word}\t{tag}", end="\n"):
    rows = enumerate(zip(WORDS.split(), tags.split(), strict=True), start=1)
    return end.join("" if word == "|" else row.format(number=n, word=word, tag=tag) for n, (word, tag) in rows)


def read(path):
    problems = []
    return list(read_documents([path], problems.append)), list(map(str, problems))


def mentions(document):
    return [(document.text[slice(*each.span)], short_name(each.class_)) for each in document.mentions]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(("a.conll", conll(tags)) for tags in SCHEMES.values()),
        ("a.txt", conll(row="{word} NN B-NP {tag}")),
        ("eng.train", conll(row="{word}   {tag} ", end="\r\n")),
        ("a.tsv", "Word\tTag\n" + conll().replace("\n\n", "\n\t\n")),
        ("a.tsv", "# sent_id = 1\n" + conll(row="{number}\t{word}\t{tag}\tO")),
        ("a.conll", conll().replace("left\tO", "left O")),
        ("a.bio", conll(row="{tag}\t{word}")),
        ("a.csv", "token;label\n" + conll(row='"{word}";{tag}').replace("\n\n", "\n;\n")),
        ("a.bio", "\ufeff-DOCSTART- -X- O\n\n" + conll(row="{word} {tag} 0.9")),
    ],
)
def test_each_spelling_gives_the_same_document(write, name, content):
    [document], problems = read(write(name, content))
    assert (document.text, problems) == (WORDS.replace(" | ", "\n\n"), [])
    assert mentions(document) == MENTIONS
    [region] = document.complete
    assert (region.span, region.terms) == ((0, len(document.text)), (tag_term("LOC"), tag_term("PER")))


def test_plain_tags_run_on_while_they_are_the_same(write):
    [document], _ = read(write("a.tsv", conll("PER PER O LOC LOC ORG O | O PER O O")))
    assert mentions(document) == [("Ada Quill", "PER"), ("Tarn Vale", "LOC"), ("Ostmark", "ORG"), ("Bo", "PER")]


def test_docstart_parts_documents(write):
    path = write("a.txt", f"-DOCSTART- O\n\n{conll()}\n\n-DOCSTART- O\nCy\tB-PER\n")
    (first, second), _ = read(path)
    assert (first.id, mentions(first), second.id, mentions(second)) == (
        f"{path}#1",
        MENTIONS,
        f"{path}#2",
        [("Cy", "PER")],
    )


def test_a_line_without_a_tag_costs_only_its_sentence(write):
    [document], [problem] = read(write("a.conll", conll().replace("left\tO", "left")))
    assert (mentions(document), "line 3" in problem) == ([("Bo", "PER")], True)


def test_a_file_without_tags_is_refused(write):
    documents, [problem] = read(write("a.conll", "Ada\nQuill\n"))
    assert (documents, "no column holds tags" in problem) == ([], True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Ada Quill\nBo Reed\nCy Marsh\n"),
        ("a.txt", "Ada 0\nBo 0\n"),
        ("a.tsv", "text\tblood\nAda gave.\tO\nBo did not.\tO\n"),
    ],
)
def test_lists_and_tables_are_not_taken_for_conll(write, name, content):
    documents, _ = read(write(name, content))
    assert [each.text for each in documents] == (["Ada gave.", "Bo did not."] if name == "a.tsv" else [content])


def test_pubtator_types_are_complete_labels_also_without_an_id(write):
    [document], _ = read(write("a.txt", "1|t|Zorex and rash.\n1\t0\t5\tZorex\tChemical\t-1\n1\t10\t14\trash\tDisease"))
    assert mentions(document) == [("Zorex", "Chemical"), ("rash", "Disease")]
    assert document.complete[0].terms == (tag_term("Chemical"), tag_term("Disease"))


def test_tags_mean_the_classes_of_their_name_or_else_new_ones(write):
    documents, _ = read(write("a.conll", "a B-PER\nb B-creative-work\nc B-GPE\nd B-MISC"))
    classes = ["<http://ex/Person>", "<http://ex/CreativeWork>", "<http://ex/Q5>"]
    triples = [*((each, RDF.type, OWL.Class) for each in classes), (classes[2], RDFS.label, literal("gpe"))]
    knowledge = Knowledge.build(triples, documents, "en", "http://base/")
    assert [each.class_ for each in knowledge.taught] == [*classes, "<http://base/class/MISC>"]
