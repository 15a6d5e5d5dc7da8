"""The few words of a pattern that carry its meaning, such as "born in" or "founder of", and which way they point."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rdfkbc.evidence.columns import Sentences, Word
from rdfkbc.evidence.reading import Mention, Occurrence, Reading, Sentence, Source
from rdfkbc.extract.language.countries import COUNTRIES
from rdfkbc.extract.language.english import ROLES
from rdfkbc.link.names import name_key

_RANKS = {"is": 3, "nsubj": 2, "dobj": 1}
"""The side with the higher role opens the plain way to say it: "Ann is the founder of Acme", "Ann founded Acme"."""

_PREPOSITIONS = {"poss": "of", "compound": "of", "amod": "of", "nmod": "of", "npadvmod": "on"}
_UNSPOKEN = frozenset(["is", "nsubj", "dobj", "nummod", "attr", "oprd", "dative", "xcomp", "within"])
_BETWEEN_CLAUSES = frozenset(
    ["conj", "advcl", "ccomp", "relcl", "acl", "parataxis", "dep", "pcomp", "csubj", "advmod", "acomp"]
)
_OPENERS = ("nsubj", "dobj", "of", "poss", "compound")
_ATTRIBUTES = (">amod", ">compound", ">nmod")
_MODIFIERS = (*_ATTRIBUTES, ">nummod")
_HOLDING = (("<nsubj", "serve"), ("<nsubj", "work"), ("<dobj", "appoint"), ("<dobj", "elect"))
"""To serve as president is to be president."""
_MOST_WORDS = 2
_FAR_DETOUR = 4
"""How many detours a very doubtful step counts for."""

_BRACKETS = re.compile(r"[^a-z(]{0,20}(?:\([^\d)]{0,80}\)\W{0,2})?\(((?:[^()]|\([^()]{0,80}\)){0,300})")
_ABBREVIATIONS = {"b.": "bear", "d.": "die"}
_SHORTEST_LIFE, _LONGEST_LIFE = 18, 120


class Cue(NamedTuple):
    text: str
    """Empty where only punctuation or a bare modifier joins the two sides."""
    forwards: bool
    """Whether the subject stands before the text, as in "X founded Y", or the object does."""
    detours: int = 0
    """How many links of the pattern were left out, each of which the parser may have got wrong."""
    words: int = 1
    """The pattern's verbs, nouns and adjectives that the text holds."""
    defines: bool = False
    """Whether its word says what the subject is: "X is a film by Y"."""
    modifies: bool = False
    """Whether the object only qualifies that word: "X is a 1950 film"."""


class _Core(NamedTuple):
    """A pattern's steps without its detours, in the order in which they are spoken."""

    path: list[str]
    forwards: bool
    detours: int


class Vocabulary:
    """How the corpus spells and uses its words."""

    def __init__(self, uses: Counter[Word]) -> None:
        ranked = sorted(uses, key=lambda use: (uses[use], use))
        self._past = {lemma: word.lower() for lemma, word, _, tag in ranked if tag in ("VBN", "VBD")}
        self._verbs = {lemma for lemma, _, pos, _ in ranked if pos == "VERB"}
        self.noun_in = cache(self._noun_in)
        self.pos = {word.lower(): pos for _, word, pos, _ in ranked if pos != "PROPN"}

    def spell(self, lemma: str, *, is_verb: bool) -> str:
        """A verb reads best in the past tense: "born", not "bear"."""
        word, _, particle = lemma.partition("_")
        if is_verb and (word in self._past or word in self._verbs):
            word = self._past.get(word) or _regular_past(word)
        return f"{word} {particle}".strip()

    def _noun_in(self, name: str) -> str:
        """The common noun that says what a name stands for: "bank" in "Royal Bank of Tarn"."""
        words = re.findall(r"[^\W\d]+", name.lower().partition(" of ")[0].partition(" for ")[0])
        return words[-1] if words and self.pos.get(words[-1]) == "NOUN" else ""


class Cues:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._cores: dict[str, _Core] = {}

    def may_have(self, pattern: str) -> bool:
        """Whether an occurrence of the pattern may have a cue. Most have none."""
        if pattern not in self._cores and (core := _core_of(pattern)):
            self._cores[pattern] = core
        return pattern in self._cores or pattern.startswith("X (")

    def of(self, reading: Reading, occurrence: Occurrence) -> Cue | None:
        """None for a pattern that strays through other clauses or other names, or is too long to judge."""
        if occurrence.pattern.startswith("X ("):
            return _bracket_cue(reading, occurrence, self.vocabulary)
        if not self.may_have(occurrence.pattern):
            return None
        path, forwards, detours = self._cores[occurrence.pattern]
        sides = reading.mentions[occurrence.left], reading.mentions[occurrence.right]
        sentence = reading.sentences[sides[0].sentence]
        detours += _FAR_DETOUR * _is_set_apart(sentence, *sorted(sides))
        later = reading.referents[sides[forwards].referent]
        if sides[forwards].label == "NORP" and name_key(later.name) in COUNTRIES and path[-1] in _ATTRIBUTES:
            # "A French writer" is one. "The French Alps" and "a professor of French law" may not be.
            return (
                Cue("nationality", forwards, detours + _FAR_DETOUR * (len(path) == 1))
                if path[:-2] in ([], ["=is"])
                else None
            )
        text = []
        for place, step in enumerate(path):
            if place % 2:
                is_verb = path[place - 1] in ("<nsubj", "<dobj", ">xcomp") or path[place + 1] in (">nsubj", ">dobj")
                word = self.vocabulary.spell(step, is_verb=is_verb)
                text.append(_qualified(word, step, sentence, sides, ">dobj" in path) if len(path) == 3 else word)
            elif step[0] == ">" and step[1:] not in _UNSPOKEN and (len(path) > 1 or step[1:] not in _PREPOSITIONS):
                text.append(_PREPOSITIONS.get(step[1:], step[1:]))
        defines = forwards and len(path) == 3 and path[0] == "=is"
        return Cue(" ".join(text), forwards, detours, len(path) // 2, defines, defines and path[2] in _MODIFIERS)

    def object_noun(self, reading: Reading, mention: Mention) -> str:
        """What the object is: a noun in its name or just before it ("the river Tarn"), or its kind of value."""
        if Source.VALUE in mention.source:
            return mention.label.lower()
        sentences = Sentences.of(reading.sentences)
        lemma, _, pos, _ = sentences.word(mention.sentence, max(mention.first - 1, 0))
        if pos == "NOUN" and sentences.word(mention.sentence, mention.first)[2] == "PROPN":
            return lemma
        return self.vocabulary.noun_in(reading.referents[mention.referent].name)


def _regular_past(verb: str) -> str:
    if re.fullmatch(r"[^aeiou]+[aeiou][^aeiouwxy]", verb):
        return f"{verb}{verb[-1]}ed"
    return re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"


def _core_of(pattern: str) -> _Core | None:
    steps = pattern.split()[1:-1]
    if not steps or steps[0][0] not in "<>=":
        return None
    path = _without_detours(_mirrored(_without_detours(_mirrored(steps))))
    forwards = _rank(path[0]) >= _rank(_turned(path[-1]))
    path = path if forwards else _mirrored(path)
    links, words = path[::2], path[1::2]
    strays = any(link[1:] in _BETWEEN_CLAUSES or (link[0] == "<" and link[1:] not in _OPENERS) for link in links)
    if strays or len(words) > _MOST_WORDS or any(map(str.isupper, words)):
        return None
    # Parsers often take the next item of a list for another name of the last.
    names = sum(step in ("PERSON", "ORG", "PER") for step in steps)
    return _Core(path, forwards, (len(steps) - len(path)) // 2 + _FAR_DETOUR * names)


def _is_set_apart(sentence: Sentence, first: Mention, second: Mention) -> bool:
    """Whether a semicolon parts the two, or the first stands in brackets that close before the second."""
    between = sentence.words[first.stop : second.first]
    return (";" in between and "(" not in between) or between.count(")") > between.count("(")


def _qualified(word: str, lemma: str, sentence: Sentence, sides: tuple[Mention, Mention], has_object: bool) -> str:
    """With the neighbour that the path passes by but the meaning needs: "vice president", "received degree"."""
    words, heads = sentence.words, [side.head for side in sides]
    places = (index for index, each in enumerate(sentence.lemmas) if each == lemma)
    place = min(places, key=lambda index: sum(abs(index - head) for head in (*heads, max(heads))), default=None)
    if place is None:
        return word

    def dependents(start: int, stop: int) -> Iterator[int]:
        for index in range(max(start, 0), min(stop, len(words))):
            if sentence.heads[index] == place and not any(side.first <= index < side.stop for side in sides):
                yield index

    if "law" in words[place + 2 : place + 5 : 2]:
        return f"{word} in law"
    if place > 1 and words[place - 1] == "-":
        return f"{words[place - 2].lower()} {word}"
    for index in dependents(place - 1, place):
        is_name = any(first <= index < stop for first, stop, _ in sentence.entities)
        if words[index].lower() in ROLES or (sentence.deps[index] == "compound" and not is_name):
            return f"{words[index].lower()} {word}"
    for index in dependents(place + 1, place + 8):
        if sentence.deps[index] == "dobj" and sentence.pos[index] in ("NOUN", "PROPN") and not has_object:
            return f"{word} {sentence.lemmas[index]}"
    return word


def _rank(first_link: str) -> float:
    return 0.5 if first_link[0] == ">" else _RANKS.get(first_link[1:], 0.2 if first_link == "<poss" else 0)


def _mirrored(path: list[str]) -> list[str]:
    mirrored = path[::-1]
    mirrored[::2] = map(_turned, mirrored[::2])
    return mirrored


@cache
def _turned(link: str) -> str:
    return {"<": ">", ">": "<", "=": "="}[link[0]] + link[1:]


def _without_detours(path: list[str]) -> list[str]:
    """Drops what only stands in for the first side ("X, a firm based in", "Tarn, X"), and dates on the way."""
    while len(path) > 1 and (path[0] == "<within" or (path[0] == "=is" and (path[1].isupper() or path[2][0] != ">"))):
        path = path[2:]
    if len(path) > 3 and (path[0], path[1]) in _HOLDING and path[2] in (">as", ">oprd"):
        path = ["=is", *path[3:]]
    if path[1:2] == ["DATE"] and path[0] in ("<in", "<at") and path[2][0] == "<":
        path = [path[0], *path[3:]]
    return path


def _bracket_cue(reading: Reading, occurrence: Occurrence, vocabulary: Vocabulary) -> Cue | None:
    """Two dates in brackets right after a name are a life's first and last, unless they span only a term of office."""
    steps, name = (
        occurrence.pattern.split()[2:],
        min(reading.mentions[occurrence.left], reading.mentions[occurrence.right]),
    )
    brackets = _BRACKETS.match(reading.document.text, name.span[1])
    if brackets is None:
        return None
    if steps[0] not in ("-", "Y"):
        return Cue(f"{vocabulary.spell(_ABBREVIATIONS.get(steps[0], steps[0]), is_verb=True)} on", forwards=True)
    years = [int(year) for year in re.findall(r"\b\d{3,4}\b", brackets[1])]
    if "-" in steps and len(years) == 2 and _SHORTEST_LIFE <= abs(years[1] - years[0]) <= _LONGEST_LIFE:
        return Cue("died on" if steps[0] == "-" else "born on", forwards=True)
    return Cue("", forwards=True, words=0)
