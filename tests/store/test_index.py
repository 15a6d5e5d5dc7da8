import sys

from rdfkbc.store.generations import latest
from rdfkbc.store.index import Index


def test_any_letter_can_be_searched_for(kb, reasoned):
    reasoned(':tai rdfs:label "a\u19b0b" .')
    index = Index(latest(kb.store))
    assert [hit.thing for hit in index.search("a\u19b0b", 5)] == ["<http://ex/tai>"]
    letters = "".join(filter(str.isalnum, map(chr, range(sys.maxunicode))))
    for start in range(0, len(letters), 10):
        assert index.search(" ".join(f"x{letter}y" for letter in letters[start : start + 10]), 5) == []
