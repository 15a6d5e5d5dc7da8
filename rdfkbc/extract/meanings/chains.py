"""Groups a document's spots by name: repeated names, other names of one entity, and short forms of long ones."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import mode

from rdfkbc.evidence.reading import Sentence, Source
from rdfkbc.extract.language import english
from rdfkbc.extract.language.lexicon import REWORDED, Matches
from rdfkbc.extract.language.names import initials, stem_key
from rdfkbc.extract.mentions.spots import Spot
from rdfkbc.link.names import GENERATIONS, core_key, parse_name
from rdfkbc.link.sorts import LABEL_SORTS, NOUN_SORTS
from rdfkbc.rdf.terms import Term

_MOST_BEARERS = 10
_REMEMBERED = 100
"""For so many sentences after its last mention, an organisation can be called by its first words."""


@dataclass(eq=False)
class Chain:
    """The spots of one referent. The first names it."""

    spots: list[Spot] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)
    known_sort: str = ""
    is_thing: bool = False
    """Whether its name ends in a word that the document also uses as a common noun, as "El Sur Ranch" does."""
    has_namesake: bool = False
    """Whether only its legal form tells it from another chain."""
    gender: frozenset[str] | None = None
    """The pronouns that it takes."""
    nouns: set[str] = field(default_factory=set)
    """What the text has called it: "a film", "the Acme company"."""

    @property
    def label(self) -> str:
        return max(self.labels, key=self.labels.__getitem__, default="")

    @property
    def class_(self) -> Term | None:
        """What trained models mostly take it for."""
        classes = [spot.class_ for spot in self.spots if spot.class_]
        return mode(classes) if classes else None

    @property
    def sort(self) -> str:
        sort = "person" if self.gender else LABEL_SORTS.get(self.label, "")
        return self.known_sort or ("" if sort == "person" and self.is_thing else sort)


class Chains:
    """Takes the spots in the order of the text, so that a short name finds the long one that came before."""

    def __init__(self, sentences: Sequence[Sentence], sort_of: Callable[[Matches], str], title: str | None) -> None:
        self._sentences = sentences
        self._sort_of = sort_of
        self._chains: list[Chain] = []
        self._by_key: dict[str, Chain] = {}
        self._by_part: dict[str, list[Chain]] = defaultdict(list)
        self._by_opening: dict[str, list[Chain]] = defaultdict(list)
        self._nouns = {
            word for each in sentences for word, pos in zip(each.words, each.pos, strict=True) if pos == "NOUN"
        }
        self.topic: Chain | None = None
        """What the document's heading or title names."""
        self._title = core_key((title or "").partition(" (")[0])

    def add(self, spot: Spot) -> Chain:
        sentence = self._sentences[spot.sentence]
        chain = self._chain_of(spot)
        chain.spots.append(spot)
        if spot.label:
            chain.labels[spot.label] = chain.labels.get(spot.label, 0) + 1
        if spot.value is None and not spot.is_common:
            chain.gender = chain.gender or (None if chain.is_thing else _gender(sentence, spot))
            chain.nouns |= _descriptions(sentence, spot)
            is_heading = spot.sentence == spot.first == 0 and sentence.words[spot.stop : spot.stop + 1] in ((), ("(",))
            is_dateline = sentence.words[-1] in english.DASHES
            if (is_heading and not is_dateline) or (self._title and self._title == core_key(spot.name)):
                self.topic = self.topic or chain
        return chain

    def finish(self) -> list[Chain]:
        """A surname that comes before the one full name that it fits, as in a headline, joins it."""
        kept = []
        for chain in self._chains:
            if bearer := self._later_bearer(chain):
                bearer.spots += chain.spots
            else:
                kept.append(chain)
        return kept

    def _later_bearer(self, chain: Chain) -> Chain | None:
        first = chain.spots[0]
        if first.value or first.is_common or chain.sort not in ("", "person") or " " in (key := core_key(first.name)):
            return None
        bearers = [other for other in self._by_part.get(key, ()) if other.sort == "person"]
        if len(bearers) != 1:
            return None
        full = bearers[0].spots[0]
        return bearers[0] if full.span[0] > first.span[1] and core_key(full.name).endswith(f" {key}") else None

    def _chain_of(self, spot: Spot) -> Chain:
        is_proper = spot.value is None and not spot.is_common
        key = spot.value or (core_key(spot.name) if is_proper else stem_key(spot.name))
        if is_proper and (chain := self._person_for(spot, key) or self._organisation_for(spot, key)):
            return chain
        is_certain = len(spot.matches) == 1 and min(spot.matches.values()) >= REWORDED
        entity = next(iter(spot.matches)) if is_certain else None
        chain = self._by_key.get(key) or self._by_key.get(entity or key)
        namesake = chain if chain and is_proper and self._are_namesakes(chain.spots[0], spot) else None
        if namesake:
            key, entity = " ".join([key, *(parse_name(spot.name).legal_form or ["(place)"])]), None
            chain = self._by_key.get(key)
        if chain is None:
            self._chains.append(chain := Chain(known_sort=self._sort_of(spot.matches)))
            if namesake:
                (chain if parse_name(spot.name).legal_form else namesake).has_namesake = True
            if entity:
                self._by_key[entity] = chain
            if is_proper and not namesake:
                words = key.split()
                chain.is_thing = len(words) > 1 and words[-1] in self._nouns and words[0] not in english.GIVEN_NAMES
                self._index(spot, key, chain)
        self._by_key[key] = chain
        return chain

    def _are_namesakes(self, one: Spot, other: Spot) -> bool:
        """Two companies of different legal forms, or a city and the company that is named after it."""
        names = parse_name(one.name), parse_name(other.name)
        if bool(names[0].legal_form) == bool(names[1].legal_form):
            return not names[0].agrees_with(names[1])
        bare = other if names[0].legal_form else one
        return not one.overlaps(other) and is_location(self._sentences[bare.sentence], bare)

    def _index(self, spot: Spot, key: str, chain: Chain) -> None:
        words = [word for word in key.split() if word not in GENERATIONS]
        if len(words) < 2:
            return
        if (
            len(words) <= 5
            and not chain.is_thing
            and english.FUNCTION_WORDS.isdisjoint(words)
            and NOUN_SORTS.keys().isdisjoint(words)
        ):
            given = {words[0], *map(core_key, spot.name.split('"')[1:2])}  # with the nickname
            for part in {*given, words[-1], " ".join(words[-2:]), *(f"{name} {words[-1]}" for name in given)}:
                self._by_part[part].append(chain)
        if spot.source & (Source.ENTITY | Source.NAME):
            plain = (length for length in (1, 2) if english.FUNCTION_WORDS.isdisjoint(words[: length + 1]))
            openings = {" ".join(words[:length]) for length in plain}
            for opening in openings | {acronym for acronym in initials(spot.name) if len(acronym) > 2}:
                self._by_opening[opening].append(chain)

    def _person_for(self, spot: Spot, key: str) -> Chain | None:
        """The person whom this name shortens, or the one of the heading, whom it names in full."""
        words = key.split()
        if self.topic and spot.sentence == 1 and spot.first <= 1 and self.topic.sort in ("", "person"):
            heading = core_key(self.topic.spots[0].name).split()
            if len(heading) > 1 and heading[-1] == words[-1] and set(heading) < set(words):
                return self.topic
        own = self._by_key.get(key)
        if own and (len(words) > 1 or own.known_sort == "place"):
            return None
        sentence = self._sentences[spot.sentence]
        acts = sentence.deps[spot.head] in ("nsubj", "nsubjpass", "poss")
        is_place = LABEL_SORTS.get(spot.label) == "place" and not acts
        gender = _gender(sentence, spot)

        def fits(chain: Chain) -> bool:
            last = chain.spots[-1]
            is_surname = core_key(chain.spots[0].name).endswith(f" {key}")
            seems_person = not chain.known_sort and chain.sort != "place" and is_surname and (acts or bool(gender))
            if last.overlaps(spot) or not (
                chain.sort == "person" or (seems_person and (chain is self.topic or not chain.sort))
            ):
                return False
            if len(words) > 1 and last.sentence == spot.sentence and last.source != Source.ANAPHOR:
                return False  # a sentence that spells two names out speaks of two people
            if is_place and (Source.NAME in spot.source or last.sentence == spot.sentence):
                return False
            return not gender or chain.gender in (None, gender)

        bearers = self._by_part.get(key, [])
        chains = filter(fits, bearers[:1] + bearers[-_MOST_BEARERS:])
        return max(
            chains, key=lambda chain: (chain is self.topic, len(chain.spots) > 2, chain.spots[-1].span), default=None
        )

    def _organisation_for(self, spot: Spot, key: str) -> Chain | None:
        """The latest organisation whose name begins with this one or has it for initials."""
        for chain in reversed(self._by_opening.get(key, [])[-_MOST_BEARERS:]):
            last = chain.spots[-1]
            is_other = Source.NAME in spot.source and spot.matches.keys().isdisjoint(chain.spots[0].matches)
            is_apart = (
                LABEL_SORTS.get(spot.label) == "place"
                or not 0 < spot.sentence - last.sentence <= _REMEMBERED
                or (" " in key and key in self._by_key)
            )
            if (
                chain.sort == "organisation"
                and not (is_other or last.overlaps(spot))
                and (spot.name.isupper() or not is_apart)
            ):
                return chain
        return None


def is_location(sentence: Sentence, spot: Spot) -> bool:
    """Recognisers take many a company for a place, but seldom after "in"."""
    before = sentence.words[spot.first - 1].lower() if spot.first else ""
    return LABEL_SORTS.get(spot.label) == "place" and before in ("in", "near", "from", "to")


def _gender(sentence: Sentence, spot: Spot) -> frozenset[str] | None:
    """From a title or a word such as "brother" before the name, or else from a common given name."""
    before = [word.lower().rstrip(".") for word in sentence.words[max(0, spot.first - 2) : spot.first]]
    is_apposition = before[-1:] == [","] and sentence.deps[spot.head] == "appos"
    cues = before[:1] if is_apposition else before[-1:]
    if spot.label == "PERSON" or (not spot.label and " " in spot.name):
        cues.append(spot.name.partition(" ")[0].lower())
    for cue in cues:
        if cue in english.MASCULINE_TITLES or (cue in english.MASCULINE_NAMES and spot.name.lower().startswith(cue)):
            return english.MASCULINE
        if cue in english.FEMININE_TITLES or (cue in english.FEMININE_NAMES and spot.name.lower().startswith(cue)):
            return english.FEMININE
    return None


def _descriptions(sentence: Sentence, spot: Spot) -> set[str]:
    """The nouns in or before a name that say what it is, in apposition to it, or predicated of it."""
    head, heads, deps = spot.head, sentence.heads, sentence.deps
    nouns = {word.lower() for word in sentence.words[spot.first : spot.stop]} & NOUN_SORTS.keys()
    if deps[head] == "appos":
        nouns.add(sentence.lemmas[heads[head]])
    if spot.first and heads[spot.first - 1] == head and sentence.pos[spot.first - 1] == "NOUN":
        nouns.add(sentence.lemmas[spot.first - 1])
    governor = heads[head] if deps[head] == "nsubj" else None
    for index in range(head + 1, len(deps)):
        if (heads[index] == head and deps[index] == "appos") or (heads[index] == governor and deps[index] == "attr"):
            nouns.add(sentence.lemmas[index])
    return nouns
