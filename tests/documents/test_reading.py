import gzip
import json

import pytest

from rdfkbc import KbcError
from rdfkbc.documents import read_documents
from rdfkbc.documents.records import from_record, labels_of

TEXT = "Zoë Müller was born in São Paulo. She said: “fine”."
LABELLED = {
    "id": 7,
    "text": TEXT,
    "mentions": [{"span": [0, 10], "class": "http://ex/Person", "entity": "http://ex/zoe"}],
    "facts": [
        {"subject": [0, 10], "predicate": "http://ex/birthPlace", "object": "http://ex/sp"},
        {"subject": [0, 10], "predicate": "http://ex/born", "object": {"value": "1950", "datatype": "http://ex/year"}},
    ],
    "complete": [{"span": [0, 33], "for": ["http://ex/birthPlace"]}],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_the_same_in_any_common_encoding(write, encoding):
    files = write("a.txt", TEXT.encode(encoding)), write("b.TXT.gz", gzip.compress(TEXT.encode(encoding)))
    assert [document.text for document in read_documents(files)] == [TEXT, TEXT]


def test_a_file_is_known_by_its_path_as_given(write, tmp_path, monkeypatch):
    for name in ("news/b.txt", "news/2024/a.txt", "news/.DS_Store"):
        write(name, TEXT)
    monkeypatch.chdir(tmp_path)
    assert [each.id for each in read_documents(["./news/"])] == ["./news/2024/a.txt", "./news/b.txt"]


def test_labels_survive_being_stored():
    document = from_record(LABELLED)
    assert document.facts[1].object == '"1950"^^<http://ex/year>'
    assert from_record({"id": "7", "text": TEXT, **json.loads(json.dumps(labels_of(document)))}) == document


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{oops", "column 2"),
        ("[" * 100_000, "recursion"),
        ('"text"', "must be a JSON object"),
        ('{"text": "a"}', 'needs an "id"'),
        ('{"id": "a", "text": "\\ud800"}', "surrogate"),
        (json.dumps(LABELLED | {"mentions": [{"span": [5, 999]}]}), "within the text's 51 characters"),
        (json.dumps(LABELLED | {"facts": [{"subject": [0, 3], "predicate": "born"}]}), "must be a full IRI"),
    ],
    ids=range(7),
)
def test_a_broken_row_is_named_and_the_others_are_kept(write, row, cause):
    path = write("rows.jsonl", f'{{"id": "first", "text": "a\u2028b"}}\r\n\r\n{row}\r\n{{"ID": "last", "Text": "c"}}')
    problems = []
    assert [document.id for document in read_documents([path], problems.append)] == ["first", "last"]
    [problem] = map(str, problems)
    assert "rows.jsonl, line 3" in problem and cause in problem


def test_a_missing_path_is_an_error_and_not_a_skip():
    with pytest.raises(KbcError, match="nowhere: no such file or folder"):
        list(read_documents(["nowhere"], [].append))
