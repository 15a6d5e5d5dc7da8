"""Pairwise precision and recall of identity: of two mentions, whether they are taken for one entity.

    python benchmarks/identity.py redocred TASK              # a folder that quality/prepare.py wrote
    python benchmarks/identity.py namesakes ARTICLES.jsonl   # Wikipedia articles, with `title` and `text`

Re-DocRED marks which mentions of an article are one entity, so its pairs lie within articles. For `namesakes`,
biographies are cut into documents and their subjects renamed, so that several people share each name. Its pairs
are of documents, each of which counts through the entity that its subject's mentions are given to.
"""

import argparse
import gzip
import json
import random
import re
import tempfile
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from rdfkbc import KnowledgeBase
from rdfkbc.documents.document import Span
from rdfkbc.extract.language.countries import DEMONYMS
from rdfkbc.link.names import name_key
from rdfkbc.link.resolution import Resolution

Record = dict[str, Any]

_GIVEN = ("Alex", "Robin", "Jordan", "Morgan", "Casey", "Jamie", "Leslie", "Dana", "Kim", "Chris")
_FAMILY = ("Harlow", "Pellam", "Thrale", "Varrow", "Lindow", "Hollin", "Marsden", "Oakes", "Quill", "Tarrant")
_SENTENCES = 4
"""In each document that is cut from a biography."""


def entities(documents: Sequence[Record], load: Sequence[str | Path]) -> dict[str, dict[Span, str]]:
    """By document and span, each mention's likeliest entity. `reason` itself resolves only those that facts need."""
    found: dict[str, dict[Span, str]] = {}

    def resolve_all(*arguments: Any) -> Resolution:
        knowledge, minter, readings, statements, _, *rest = arguments
        wanted = {referent.term for reading in readings for referent in reading.referents}
        resolution = Resolution(knowledge, minter, readings, statements, wanted, *rest)
        for reading in readings:
            meant = [resolution.referents.get(each.term, each).meanings[0].term for each in reading.referents]
            found[reading.document.id] = {mention.span: meant[mention.referent] for mention in reading.mentions}
        return resolution

    with tempfile.TemporaryDirectory() as store, patch("rdfkbc.pipeline.identity.Resolution", resolve_all):
        KnowledgeBase(store).build(documents, load=load, workers=1, fast=True)
    return found


def pairwise(items: Sequence[tuple[Hashable, Hashable]]) -> str:
    """Each item is a mention's true entity and its predicted one."""

    def pairs(keys: Iterable[Hashable]) -> int:
        return sum(count * (count - 1) // 2 for count in Counter(keys).values())

    right, true, predicted = pairs(items), pairs(gold for gold, _ in items), pairs(guess for _, guess in items)
    return f"precision {right / predicted:.3f}, recall {right / true:.3f}, of {true:,} true pairs"


def redocred(task: Path) -> None:
    """Dates and numbers are left out, and so are the mentions that are not found with their exact span."""
    gold = list(_read(task / "gold.jsonl"))
    documents = [{"id": each["id"], "text": each["text"]} for each in gold]
    found = entities(documents, [task / "ontology.ttl", task / "names.ttl"])
    mentions = [
        (each["id"], number, found[each["id"]].get((start, end)), name_key(each["text"][start:end]) in DEMONYMS)
        for each in gold
        for number, entity in enumerate(each["entities"])
        if entity["type"] not in ("TIME", "NUM")
        for start, end in entity["spans"]
    ]
    items = [((id_, number), (id_, guess), is_demonym) for id_, number, guess, is_demonym in mentions if guess]
    print(f"{len(items):,} of {len(mentions):,} mentions found")
    print("  all:             ", pairwise([item[:2] for item in items]))
    # The labels keep "Danish" apart from Denmark, which is what a fact's object has to be.
    print("  without demonyms:", pairwise([item[:2] for item in items if not item[2]]))


def namesakes(articles: Path, people: int, sharing: int, skip: int) -> None:
    names = [f"{given} {family}" for given in _GIVEN for family in _FAMILY]
    random.Random(0).shuffle(names)
    documents, truth = [], {}
    for number, article in enumerate(islice(filter(_is_biography, _read(articles)), skip, skip + people)):
        name = names[number // sharing]
        for part, text in enumerate(_renamed_parts(article, name)):
            documents.append({"id": (id_ := f"{part}-{number}"), "text": text})
            truth[id_] = number, name, text.index(name)
    found = entities(documents, ["starter"])
    guesses = {id_: found[id_].get((start, start + len(name)), id_) for id_, (_, name, start) in truth.items()}
    print(f"{len(documents)} documents, {sharing} people to a name")
    print("  by name alone:", pairwise([(number, name) for number, name, _ in truth.values()]))
    print("  resolved:     ", pairwise([(number, guesses[id_]) for id_, (number, _, _) in truth.items()]))


def _is_biography(article: Record) -> bool:
    """With a name of two words, and a year of birth in brackets after it."""
    match = re.fullmatch(r"([A-Z][a-z]+) ([A-Z][a-z]+)", article["title"])
    return bool(match and re.match(rf"[^\n]*\n+{match[1]} [\w .]*{match[2]} \([^)]*\d{{4}}", article["text"]))


def _renamed_parts(article: Record, name: str) -> Iterator[str]:
    """Up to four. The first has the dates, and each names the subject in full once, as a text of its own would."""
    given, family = article["title"].split()
    text = re.sub(rf"\b{given} (?:[A-Z][\w.]* )*{family}\b", name, article["text"].partition("\n")[2].strip())
    text = re.sub(rf"\b{family}\b", name.split()[1], re.sub(rf"\b{given}\b", name.split()[0], text))
    sentences = [each for each in re.split(r"(?<=[a-z\d)]{2}\.)\s+", text) if len(each.split()) > 4]
    for start in range(0, len(sentences), _SENTENCES)[:4]:
        part = " ".join(sentences[start : start + _SENTENCES])
        part = part if name in part else re.sub(rf"\b(?:{name.split()[1]}|He|She)\b", name, part, count=1)
        if name in part:
            yield part


def _read(path: Path) -> Iterator[Record]:
    with gzip.open(path, "rb") if path.suffix == ".gz" else path.open("rb") as lines:
        yield from map(json.loads, lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=("redocred", "namesakes"))
    parser.add_argument("path", type=Path)
    parser.add_argument("--people", type=int, default=200)
    parser.add_argument("--sharing", type=int, default=2, help="how many people have each name")
    parser.add_argument("--skip", type=int, default=0, help="how many biographies to pass over")
    arguments = parser.parse_args()
    if arguments.task == "redocred":
        redocred(arguments.path)
    else:
        namesakes(arguments.path, arguments.people, arguments.sharing, arguments.skip)


if __name__ == "__main__":
    main()
