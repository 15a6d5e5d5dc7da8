"""The knowledge base's names, indexed to be found in text and looked up with some tolerance."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from rdfkbc.documents.document import Document, Span
from rdfkbc.extract.language.countries import COUNTRIES, DEMONYMS
from rdfkbc.extract.language.english import FUNCTION_WORDS
from rdfkbc.extract.language.names import bag_of, stem, stem_key
from rdfkbc.extract.language.schema import Schema
from rdfkbc.knowledge import Knowledge
from rdfkbc.link.names import GENERATIONS, WORD, core_key, name_key, plain_words
from rdfkbc.rdf.terms import Term

EXACT, NORMALISED, INFLECTED, REWORDED, MISSPELLED, PARTIAL = 1.0, 0.8, 0.5, 0.4, 0.15, 0.03
"""How well a spelling matches a name."""

_QUALIFIER = re.compile(r"\s+\((?:[a-z\d]|[A-Z]+[a-z]{2}|[A-Z]+ [a-z])[^()]*\)$")
_OFTEN = 0.025
_MOST_BEARERS = 5
_SHORTEST_MISSPELLING = 6
_SELDOM_LABELLED = 0.15
_FEWEST_SILENCES = 2
_REMEMBERED = 1 << 16


class Entry(NamedTuple):
    name: str
    entity: Term | None
    """None for a name that labels give only a class."""
    taught: int


Matches = Mapping[Term | None, float]


class Lexicon:
    """Every lookup is a few probes of a hash table, however many names there are."""

    def __init__(self, knowledge: Knowledge, schema: Schema) -> None:
        self._by_stems: dict[str, list[Entry]] = defaultdict(list)
        self._by_bag: dict[str, list[Entry]] = defaultdict(list)
        self._by_part: dict[str, list[Term]] = defaultdict(list)
        self._openings: set[str] = set()
        self._words: set[str] = set()
        self._proper: set[Term] = set()
        for entity, names in knowledge.names.items():
            sort = schema.sort_of(knowledge.types.get(entity, frozenset()))
            if sort and entity in knowledge.terminology.kinds:  # "poets" and "towns" are nobody's names
                continue
            if sort:
                self._proper.add(entity)
            for name in names:
                self._add(Entry(name, entity, 0))
                if name[-1] == ")" and (bare := unqualified(name)) != name:
                    self._add(Entry(bare, entity, 0))
            if sort == "person":
                for part in {part for name in names for part in _parts(name)}:
                    self._by_part[part].append(entity)
        for taught in knowledge.taught:
            self._add(Entry(" ".join(taught.text.split()), taught.entity, taught.count))
        self._types = knowledge.types
        self.look_up = lru_cache(_REMEMBERED)(self._look_up)
        self.look_up_variants = lru_cache(_REMEMBERED)(self._look_up_variants)
        self._near_words = lru_cache(_REMEMBERED)(self._find_near_words)
        self._silenced = self._find_silenced(knowledge.exhaustive)
        articled = sum(names[0].startswith("The ") for names in knowledge.names.values())
        self.keeps_articles = articled > _OFTEN * len(knowledge.names)
        """Whether names here often begin with "The", as the titles of works do."""

    def _add(self, entry: Entry) -> None:
        words = list(map(stem, WORD.findall(entry.name)))
        key = " ".join(words)
        if not key or key.isdigit():
            return
        self._by_stems[key].append(entry)
        if len(words) > 1 and (bag := bag_of(words)) != key:
            self._by_bag[bag].append(entry)
        while (key := key.rpartition(" ")[0]) and key not in self._openings:
            self._openings.add(key)
        self._words.update(words)

    def _find_silenced(self, documents: Iterable[Document]) -> dict[str, set[Term]]:
        """Spellings that exhaustive labels pass over, with the classes that they therefore do not name.

        A list of chemicals has "drug" and "Mg", but "the drug" and "5 mg" are no mentions of them.
        """
        silences: Counter[tuple[str, Term]] = Counter()
        labelled: Counter[str] = Counter()
        for document in documents:
            is_labelled = bytearray(len(document.text))
            for start, end in (mention.span for mention in document.mentions):
                is_labelled[start:end] = b"\1" * (end - start)
            labelled.update({_spelling_key(document.text[slice(*mention.span)]) for mention in document.mentions})
            silences.update(
                {
                    (_spelling_key(document.text[start:end]), term)
                    for region in document.complete
                    for start, end in self.find(document.text, *region.span)
                    if not any(is_labelled[start:end])
                    for term in region.terms
                }
            )
        silenced = defaultdict(set)
        for (key, class_), count in silences.items():
            if count >= _FEWEST_SILENCES and labelled[key] < _SELDOM_LABELLED * count:
                silenced[key].add(class_)
        return silenced

    def _unsilenced(self, text: str, matches: Matches) -> Matches:
        if not matches or not self._silenced or not (classes := self._silenced.get(_spelling_key(text))):
            return matches
        return {
            entity: each for entity, each in matches.items() if classes.isdisjoint(self._types.get(entity or "", ()))
        }

    def find(self, text: str, start: int, end: int) -> Iterator[Span]:
        """Every stretch of the text that has the stems of a name."""
        stems = list(map(stem, WORD.findall(text, start, end)))
        words: list[re.Match[str]] = []
        for first, key in enumerate(stems):
            last = first
            while True:
                if key in self._by_stems:
                    words = words or list(WORD.finditer(text, start, end))
                    yield words[first].start(), words[last].end()
                last += 1
                if key not in self._openings or last == len(stems):
                    break
                key = f"{key} {stems[last]}"

    def spellings(self, text: str) -> list[str]:
        return [entry.name for entry in self._by_stems.get(stem_key(text), ())]

    def _look_up(self, text: str) -> Matches:
        """The entities with this name, but for case, punctuation and number."""
        matches: dict[Term | None, float] = {}
        taught: Counter[Term | None] = Counter()
        for entry in self._by_stems.get(stem_key(text), ()):
            if quality := self._quality(text, entry):
                matches[entry.entity] = max(quality, matches.get(entry.entity, 0))
                taught[entry.entity] += entry.taught
        # What labels say that a spelling means outweighs a list of names.
        return self._unsilenced(text, {entity: each * (1 + 12 * taught[entity]) for entity, each in matches.items()})

    def _look_up_variants(self, text: str) -> Matches:
        """The entities whose name is nearly this, by the safest kind of variation that finds any."""
        key, stems = name_key(text), stem_key(text).split()
        bag = bag_of(stems)
        if country := DEMONYMS.get(key) or COUNTRIES.get(key):
            return {entity: REWORDED for name in country for entity in self.look_up(name)}
        entries = [
            *self._by_bag.get(bag, ()),
            *self._by_stems.get(bag, ()),
            *self._by_stems.get(key.replace(" ", ""), ()),
        ]
        if reworded := {entry.entity: REWORDED for entry in entries if self._may_reword(text, entry)}:
            return self._unsilenced(text, reworded)
        entries = [entry for corrected in self._corrections(stems) for entry in self._by_stems.get(corrected, ())]
        return {entry.entity: MISSPELLED for entry in entries if not (text.islower() and entry.entity in self._proper)}

    def look_up_person(self, text: str) -> Matches:
        """The people who bear this as a part of their name, or the name without its middle, unless many do."""
        words = core_key(text).split()
        bearers = self._by_part.get(" ".join(words), []) if len(words) < 3 else []
        if len(words) == 3:
            bearers = [entity for entity in self.look_up(f"{words[0]} {words[2]}".title()) if entity in self._proper]
        quality = PARTIAL if len(words) == 1 else MISSPELLED
        return dict.fromkeys(bearers, quality) if len(bearers) <= _MOST_BEARERS else {}

    def look_up_loosely(self, text: str) -> Matches:
        """For a name without a context: its bearers, or else those of the nearest name that is likely the same."""
        matches = self.look_up(text) or self.look_up_variants(text) or self.look_up_person(text)
        return {entity: quality for entity, quality in matches.items() if entity and quality >= MISSPELLED}

    def _quality(self, text: str, entry: Entry) -> float:
        name = entry.name
        if text == name:
            return EXACT
        if text.islower() and not name.islower() and (entry.entity in self._proper or name.isupper()):
            return 0  # an apple is not Apple, and aids are not AIDS
        if len(text) <= 4 and text.isupper() != name.isupper() and (text.isupper() or name.isupper()):
            is_acronym = len(text) > 2 and text.lower() == name and name not in FUNCTION_WORDS
            return INFLECTED if is_acronym else 0  # some lists are all in lower case
        if plain_words(text) == plain_words(name):
            return NORMALISED if name.islower() or not text.islower() else INFLECTED
        return INFLECTED if (name.islower() or text.islower()) and entry.entity not in self._proper else 0

    def _may_reword(self, text: str, entry: Entry) -> bool:
        """The order of a proper name's words matters, unless a comma inverts it."""
        if entry.entity not in self._proper and (text.islower() or entry.name.islower()):
            return stem_key(text) != stem_key(entry.name)
        ours, theirs = core_key(text), core_key(entry.name)
        if "," in entry.name and sorted(ours.split()) == sorted(theirs.split()):
            return not text.islower()
        return not text.islower() and ours.replace(" ", "") == theirs.replace(" ", "") and len(ours) > 2

    def _corrections(self, words: list[str]) -> Iterator[str]:
        """The keys one slip away, where one long word is in no name. A word's two ends tell names apart, so stay."""
        strange = [index for index, word in enumerate(words) if word not in self._words]
        if len(strange) != 1 or not self._words:
            return
        word = words[index := strange[0]]
        if (
            not word.isalpha()
            or word in FUNCTION_WORDS
            or not _SHORTEST_MISSPELLING + 3 * (len(words) == 1) <= len(word) < 40
        ):
            return
        for corrected in self._near_words(word):
            yield " ".join([*words[:index], corrected, *words[index + 1 :]])

    def _find_near_words(self, word: str) -> list[str]:
        slips: list[str] = []
        for cut in range(1, len(word) - 1):
            before, after, rest = word[:cut], word[cut:], word[cut + 1 :]
            slips += before + rest, before + after[1] + after[0] + after[2:]
            slips += [f"{before}{letter}{end}" for end in (after, rest) for letter in ascii_lowercase]
        return sorted(self._words.intersection(slips))


def unqualified(name: str) -> str:
    """Without what tells it from its namesakes: "Mercury (planet)", "Labour Party (Ireland)", not "Factor (VII)"."""
    return _QUALIFIER.sub("", name)


def _spelling_key(text: str) -> str:
    return text if len(text) <= 3 else stem_key(text)


def _parts(name: str) -> list[str]:
    """A person's first name, last name, and both without what stands between."""
    words = [word for word in core_key(name).split() if word not in GENERATIONS]
    return [words[0], words[-1], f"{words[0]} {words[-1]}"] if len(words) > 1 else []
