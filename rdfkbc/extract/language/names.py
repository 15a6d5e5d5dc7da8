"""Names as running text inflects and rewords them. `rdfkbc.link.names` has the keys that these build on."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from rdfkbc.documents.document import Span
from rdfkbc.extract.language.english import ARTICLES, FUNCTION_WORDS
from rdfkbc.link.names import WORD, core, core_key, name_key, plain

_INFLECTION = re.compile(r"(?<=\w{3})(?:ies|(?<=ss|sh|ch)es|(?<![sui])s|ie)$")
_FILLERS = ARTICLES | {"of"}
_BRITISH = re.compile(r"[ao](?=e\w{3})|(?<=\w{3})o(?=ea)|(?<=\w{2}o)u(?=r$)")


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """Folded, and also without number and the British spellings: "Tumours" meets "tumor"."""
    word = plain(word)
    if word.endswith(("s", "ie")) and (ending := _INFLECTION.search(word, max(len(word) - 3, 0))):
        word = word[: ending.start()] + "y" * (ending[0][0] == "i")
    return _BRITISH.sub("", word) if "ae" in word or "oe" in word or word.endswith("our") else word


def stem_key(name: str) -> str:
    return " ".join(map(stem, WORD.findall(name)))


def bag_of(stems: list[str]) -> str:
    """The core's stems in any order: "Quill, Ada" meets "Ada Quill", "cancer of the lung" "lung cancer"."""
    return " ".join(sorted([word for word in core(stems) if word not in _FILLERS]))


class Phrases:
    """A text's words, to find phrases in it whatever their case, accents, number and punctuation."""

    def __init__(self, text: str) -> None:
        self._spans = [match.span() for match in WORD.finditer(text)]
        self._stems = [stem(text[start:end]) for start, end in self._spans]
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, word in enumerate(self._stems):
            self._places[word].append(place)

    def find(self, phrase: str) -> Iterator[Span]:
        stems = stem_key(phrase).split()
        for first in self._places.get(stems[0], ()) if stems else ():
            if self._stems[first : first + len(stems)] == stems:
                yield self._spans[first][0], self._spans[first + len(stems) - 1][1]


def initials(name: str) -> set[str]:
    """The acronyms of a name, with and without its small words."""
    words = name_key(name).split()
    choices = words, [word for word in words if word not in FUNCTION_WORDS], core_key(name).split()
    return {"".join(word[0] for word in chosen) for chosen in choices if len(chosen) > 1}
