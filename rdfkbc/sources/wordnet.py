"""WordNet's database folder, as concepts. Its manual page wndb(5) describes the files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.files import read_text
from rdfkbc.rdf.terms import Triple, literal
from rdfkbc.rdf.vocabulary import KBC, RDF, RDFS, SKOS, Namespace

WORDNET = Namespace("urn:rdfkbc:wordnet:")

_PARTS_OF_SPEECH = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
# One of each pair of inverses.
_RELATIONS = {"@": SKOS.broader, "@i": SKOS.broader} | {
    pointer: WORDNET[name]
    for pointer, name in {
        "#m": "memberOf",
        "#p": "partOf",
        "#s": "substanceOf",
        ";c": "topic",
        ";r": "region",
        ";u": "usage",
        "*": "entails",
        ">": "causes",
        "&": "similarTo",
        "\\": "pertainsTo",
    }.items()
}
_POSITION = re.compile(r"\((?:a|p|ip)\)$")


def is_wordnet(path: Path) -> bool:
    return (path / "data.noun").is_file()


def read_wordnet(folder: Path) -> Iterator[Triple]:
    """A word is a label of its commonest sense, and an alternative label of the others."""
    if not next(_lines(folder / "data.noun"), None):
        raise KbcError(f"{folder / 'data.noun'}: is empty. Install WordNet again.")
    for part, letter in _PARTS_OF_SPEECH.items():
        irregular = defaultdict(list)
        for _, (form, *lemmas) in _lines(folder / f"{part}.exc"):
            for lemma in lemmas:
                irregular[lemma].append(form)
        file, number = folder / f"index.{part}", 0
        try:
            commonest = {}
            for number, cells in _lines(file):  # noqa: B007, the error names the line
                commonest[cells[0]] = cells[-int(cells[2])]
            file = folder / f"data.{part}"
            for number, cells in _lines(file):  # noqa: B007
                yield from _synset(letter, cells, commonest, irregular)
        except (ValueError, IndexError) as error:
            raise KbcError(f"{file}, line {number}: is not in WordNet's format. Install WordNet again.") from error


def _lines(file: Path) -> Iterator[tuple[int, list[str]]]:
    """Without the licence, whose lines are indented, and without glosses."""
    for number, line in enumerate(read_text(file).splitlines(), start=1):
        if not line.startswith(" ") and (cells := line.partition("|")[0].split()):
            yield number, cells


def _synset(letter: str, cells: list[str], first: dict[str, str], irregular: dict[str, list[str]]) -> Iterator[Triple]:
    synset, end = WORDNET[f"{letter}{int(cells[0])}"], 4 + 2 * int(cells[3], 16)
    words = [_POSITION.sub("", word) for word in cells[4:end:2]]
    yield synset, RDF.type, KBC.Concept
    # The lexicographers' files are broad kinds, such as persons and verbs of motion.
    yield synset, RDF.type, WORDNET[f"{'names' if words[0][0].isupper() else 'words'}{int(cells[1])}"]
    for word in words:
        naming = RDFS.label if first.get(word.lower()) == cells[0] else SKOS.altLabel
        for form in (word, *irregular.get(word, ())):
            yield synset, naming, literal(form.replace("_", " "))
    for place in range(end + 1, end + 1 + 4 * int(cells[end]), 4):
        pointer, offset, part = cells[place : place + 3]
        if pointer in _RELATIONS:
            yield synset, _RELATIONS[pointer], WORDNET[f"{part.replace('s', 'a')}{int(offset)}"]
