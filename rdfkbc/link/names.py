"""The keys under which the spellings of a name meet. IRIs are made of them, so a change here renames entities."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f\u0900-\u0dff\xad])*(?:[+#]+(?!\w))?")
"""Letters and digits with their combining marks. C, C++ and C# are three words."""

HONORIFICS = frozenset({"mr", "mrs", "ms", "dr", "prof", "sir", "dame", "rev"})
GENERATIONS = frozenset({"jr", "sr", "ii", "iii", "iv"})
_SYNONYMS = {"incorporated": "inc", "corporation": "corp", "limited": "ltd", "co": "company"}
LEGAL_FORMS = frozenset(
    {*_SYNONYMS, "inc", "corp", "ltd", "llc", "llp", "plc", "gmbh", "ag", "sa", "pty", "pvt", "pte"}
)

_ACCENTS = re.compile(r"[\u0300-\u036f\xad]")
_LATIN = re.compile(r"[\xc0-\u024f]")
_FOREIGN_FORM = re.compile(r",? (N\.V|B\.?V|S\.?p\.?A|S\.?r\.?l|Oyj|SARL|KGaA|Ltda|Bhd)\.?$")
"""Legal forms that `core_key` keeps. Their spelling counts, or Reno NV and Leamington Spa would be companies."""
_DOTS_IN_ACRONYM = re.compile(r"(?<=\b\w)\.(?=\w\b)")


def fold(word: str) -> str:
    """Without case and accents."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", word))).casefold()


@lru_cache(maxsize=1 << 12)
def name_key(name: str) -> str:
    """Without case, accents and punctuation."""
    return " ".join(map(fold, WORD.findall(name)))


@lru_cache(maxsize=1 << 12)
def core_key(name: str) -> str:
    """The name key without what comes and goes around a name: "The Acme Corp." meets "Acme"."""
    return " ".join(core(name_key(name).split()))


def plain(word: str) -> str:
    """Folded, and also without the strokes of ø and ł. Other scripts stay, or their homophones would meet."""
    return word.lower() if word.isascii() else _LATIN.sub(lambda letter: anyascii(letter[0]), fold(word))


def plain_words(name: str) -> list[str]:
    return list(map(plain, WORD.findall(name)))


def core(words: list[str]) -> list[str]:
    while len(words) > 1 and (words[0] == "the" or words[0] in HONORIFICS):
        words = words[1:]
    while len(words) > 1 and words[-1] in LEGAL_FORMS:
        words = words[:-1]
    return words


def fullest_name(*names: str) -> str:
    """Of the spellings that lead to one new entity, the one that names it."""
    return min(names, key=by_fullness)


def by_fullness(name: str) -> tuple[int, str]:
    """A sort key. In bytes, accents add to the length: writers drop them far more often than they invent them."""
    return -len(name.encode(errors="replace")), name


class Name(NamedTuple):
    """A name in parts. Those of one entity have one stem, and may leave out the rest but not contradict it."""

    stem: tuple[str, ...]
    middle: tuple[str, ...] = ()
    legal_form: tuple[str, ...] = ()
    family: str = ""
    """The last word of a person's family name."""
    has_title: bool = False

    @property
    def block(self) -> str:
        """The word under which all names that may be one entity's meet: "Obama" and "Barack Obama Jr."."""
        return next((word for word in reversed(self.stem) if word not in GENERATIONS), "")

    @property
    def is_short(self) -> bool:
        """Whether it may be a bare family name."""
        return not self.legal_form and len(self.stem) == 1 + (self.has_title and not self.family)

    def agrees_with(self, other: "Name") -> bool:
        """Whether the middle names and the legal forms can be the same."""
        fewer, more = sorted((self.middle, other.middle), key=len)
        rest = iter(more)
        is_among = all(any(_is_same_name(word, each) for each in rest) for word in fewer)
        ours, theirs = set(self.legal_form), set(other.legal_form)
        return is_among and (ours <= theirs or theirs <= ours)


@lru_cache(maxsize=1 << 16)
def parse_name(text: str, is_person: bool = False) -> Name:
    words = plain_words(_DOTS_IN_ACRONYM.sub("", _FOREIGN_FORM.sub("", text)))
    stem = words[1:] if words[:1] == ["the"] and len(words) > 1 else words
    forms = [form.replace(".", "").lower() for form in _FOREIGN_FORM.findall(text)]
    while len(stem) > 1 and (stem[-1] in LEGAL_FORMS or stem[-1] == "company"):
        stem, forms = stem[:-1], [_SYNONYMS.get(stem[-1], stem[-1]), *forms]
    whole = Name(tuple(core(stem)), legal_form=tuple(forms))
    return _personal_name(text, whole) if is_person and len(stem) > 1 and not forms else whole


def _personal_name(text: str, whole: Name) -> Name:
    import nameparser  # slow to import

    parts = nameparser.parse(text)
    given, middle, family, suffix = map(plain_words, (parts.given, parts.middle, parts.family, parts.suffix))
    if not given or not family:  # "Pope Francis" is not every Francis
        return whole._replace(has_title=bool(parts.title) and len(whole.stem) > 1)
    stem = (*given, *family, *(word for word in suffix if word in GENERATIONS))
    return Name(stem, tuple(middle), family=family[-1], has_title=bool(parts.title))


def _is_same_name(one: str, other: str) -> bool:
    """One may be the initial of the other."""
    return one in (other, other[0]) or other == one[0]
