"""Groups a document's spots by what they refer to: repeated names, short names, pronouns and descriptions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from rdfkbc.extract.english import (
    FEMININE,
    FEMININE_NAMES,
    FEMININE_TITLES,
    FUNCTION_WORDS,
    GENERATIONS,
    MASCULINE,
    MASCULINE_NAMES,
    MASCULINE_TITLES,
    NEUTER,
    SORT_NOUNS,
)
from rdfkbc.extract.lexicon import REWORDED, Lexicon, Matches
from rdfkbc.extract.names import core_key, initials, stem_key
from rdfkbc.extract.reading import Sentence, Source
from rdfkbc.extract.schema import LABEL_SORTS
from rdfkbc.extract.spots import Spot

_SUBJECTS = ("nsubj", "nsubjpass")
_MEMORY = 6
"""How many sentences back a pronoun or a description reaches."""

_NOUN_SORTS = {noun: sort for sort, nouns in SORT_NOUNS.items() for noun in nouns}


@dataclass(eq=False)
class Chain:
    """The spots of one referent. The first is its fullest name."""

    spots: list[Spot]
    sort: str = ""
    gender: frozenset[str] | None = None
    """The pronouns that it has taken."""
    nouns: set[str] = field(default_factory=set)
    """What the text has called it: "a film", "the Acme company"."""

    @property
    def label(self) -> str:
        labels = Counter(spot.label for spot in self.spots if spot.label and Source.ANAPHOR not in spot.source)
        return labels.most_common(1)[0][0] if labels else ""


class Resolver:
    """Reads the sentences in order, as a person does, so that only what came before can be pointed back at."""

    def __init__(self, sentences: Sequence[Sentence], lexicon: Lexicon, sort_of: Callable[[Matches], str]) -> None:
        self._sentences = sentences
        self._lexicon = lexicon
        self._sort_of = sort_of
        self._chains: list[Chain] = []
        self._by_key: dict[str, Chain] = {}
        self._by_short_name: dict[str, list[Chain]] = defaultdict(list)
        self._recent: list[tuple[Spot, Chain]] = []

    def read(self, number: int, spots: list[Spot]) -> None:
        sentence = self._sentences[number]
        self._recent = [(spot, chain) for spot, chain in self._recent if spot.sentence >= number - _MEMORY]
        self._share_surnames(sentence, spots)
        anaphors = list(_anaphors(sentence, number, spots))
        resolved: set[int] = set()
        for spot in sorted([*anaphors, *spots], key=lambda spot: (spot.span[0], -spot.span[1])):
            if Source.ANAPHOR in spot.source:
                if not (chain := self._antecedent(spot)):
                    continue
                spot.label = chain.label
                resolved.add(spot.head)
            elif spot.head in resolved and spot.source == Source.PHRASE:
                continue
            else:
                chain = self._chain_of(spot)
                self._note_description(sentence, spot, chain)
            chain.spots.append(spot)
            if spot.value is None and Source.PHRASE not in spot.source and spot.label != "NORP":
                self._recent.append((spot, chain))

    def finish(self) -> list[Chain]:
        """A surname that comes before the one full name that it fits, as in a headline, joins it."""
        merged = set()
        for chain in self._chains:
            first = chain.spots[0]
            key = core_key(first.name)
            bearers = [other for other in self._by_short_name.get(key, ()) if other.sort == "person"]
            if len(bearers) == 1 and chain.sort != "place" and first.value is None and " " not in key:
                full = bearers[0].spots[0]
                if full.sentence > first.sentence and core_key(full.name).endswith(f" {key}") and not first.name.islower():
                    bearers[0].spots += chain.spots
                    merged.add(chain)
        return [chain for chain in self._chains if chain not in merged]

    def _chain_of(self, spot: Spot) -> Chain:
        is_common = spot.name[1:].islower() and Source.PHRASE in spot.source
        key = spot.value or (stem_key(spot.name) if is_common else core_key(spot.name))
        if spot.value is None and not is_common and (chain := self._longer_name(spot, key)):
            return chain
        if len(spot.matches) == 1 and min(spot.matches.values()) >= REWORDED:
            entity = next(iter(spot.matches))
            if entity and key not in self._by_key and entity in self._by_key:
                return self._by_key.setdefault(key, self._by_key[entity])
        else:
            entity = None
        if key not in self._by_key:
            sort = self._sort_of(spot.matches) or LABEL_SORTS.get(spot.label, "")
            chain = self._by_key[key] = Chain([], sort)
            self._chains.append(chain)
            if entity:
                self._by_key[entity] = chain
            if spot.value is None and not is_common:
                for short in _short_names(spot, key, sort):
                    self._by_short_name[short].append(chain)
        return self._by_key[key]

    def _longer_name(self, spot: Spot, key: str) -> Chain | None:
        """The latest name that this one shortens. People come first: Ford is Henry Ford, not Ford Motor."""
        if spot.name.islower() or (key in self._by_key and self._by_key[key].sort == "place"):
            return None
        is_place = LABEL_SORTS.get(spot.label) == "place"
        is_known = Source.NAME in spot.source
        chains = []
        for chain in self._by_short_name.get(key, [])[-10:]:
            last = chain.spots[-1]
            if chain.sort == "person":
                fits = not (
                    is_place
                    and self._sentences[spot.sentence].deps[spot.head] == "pobj"
                    and (is_known or last.sentence == spot.sentence)
                )
            else:
                is_other = is_known and spot.matches.keys().isdisjoint(chain.spots[0].matches)
                fits = spot.name.isupper() or not (is_place or is_other or last.sentence == spot.sentence)
            if fits and not last.overlaps(spot):
                chains.append(chain)
        return max(
            chains,
            key=lambda chain: (
                chain.sort == "person",
                self._gender_fits(spot, chain),
                len(chain.spots) > 2,
                chain.spots[-1].span,
            ),
            default=None,
        )

    def _gender_fits(self, spot: Spot, chain: Chain) -> bool:
        gender = _gender(self._sentences[spot.sentence], spot)
        return not gender or chain.gender in (None, gender)

    def _share_surnames(self, sentence: Sentence, spots: list[Spot]) -> None:
        """In "John and Jane Richardson", John is John Richardson."""
        for spot in spots:
            if (
                spot.label == "PERSON"
                and spot.stop - spot.first == 1
                and sentence.words[spot.stop : spot.stop + 1] == ("and",)
            ):
                for other in spots:
                    is_partner = (
                        other.first == spot.stop + 1 and other.label == "PERSON" and other.stop - other.first == 2
                    )
                    if is_partner and Source.NAME not in spot.source and core_key(spot.name) not in self._by_short_name:
                        spot.name = f"{spot.name} {sentence.words[other.stop - 1]}"
                        spot.matches = self._lexicon.look_up(spot.name)
                        break

    def _note_description(self, sentence: Sentence, spot: Spot, chain: Chain) -> None:
        """Remembers the nouns that stand in apposition to a name or are predicated of it."""
        chain.gender = chain.gender or _gender(sentence, spot)
        head, governor = spot.head, sentence.heads[spot.head]
        is_subject = sentence.deps[head] == "nsubj"
        if spot.stop - spot.first > 1:
            chain.nouns.update(
                word.lower() for word in sentence.words[spot.first : spot.stop] if word.lower() in _NOUN_SORTS
            )
        if sentence.deps[head] == "appos":
            chain.nouns.add(sentence.lemmas[governor])
        for index, dep in enumerate(sentence.deps):
            if (dep == "appos" and sentence.heads[index] == head) or (
                dep == "attr" and is_subject and sentence.heads[index] == governor
            ):
                chain.nouns.add(sentence.lemmas[index])

    def _antecedent(self, anaphor: Spot) -> Chain | None:
        word = anaphor.name.lower()
        gender = MASCULINE if word in MASCULINE else FEMININE if word in FEMININE else None
        sentence = self._sentences[anaphor.sentence]
        noun = sentence.lemmas[anaphor.head]
        best, best_salience = None, 0.0
        for spot, chain in self._recent:
            dep = self._sentences[spot.sentence].deps[spot.head]
            distance = anaphor.sentence - spot.sentence
            is_subject = dep in _SUBJECTS
            if gender:
                fit = (
                    1.0
                    if chain.sort == "person" or chain.gender
                    else 0.45 * (is_subject and not spot.matches and chain.nouns.isdisjoint(_NOUN_SORTS))
                )
                fit *= 1.3 if chain.gender == gender else chain.gender is None
            elif word in NEUTER:
                fit = (
                    chain.sort != "person"
                    and not chain.gender
                    and distance <= 1
                    and (is_subject or (distance == 0 and dep == "dobj"))
                )
            else:
                fit = (
                    2.0
                    if noun in chain.nouns
                    else chain.sort == _NOUN_SORTS.get(noun) == "organisation"
                    and chain.nouns.isdisjoint(_SPECIFIC - {noun})
                )
            # "Ann hired her" is about two people.
            is_rival = (
                distance == 0
                and is_subject
                and sentence.heads[spot.head] == sentence.heads[anaphor.head]
                and sentence.deps[anaphor.head] == "dobj"
            )
            if fit and not is_rival and spot.span[1] <= anaphor.span[0]:
                salience = (
                    fit
                    * (3 if is_subject else 1.5 if dep == "poss" else 0.5 if dep == "compound" else 1)
                    * 0.6**distance
                )
                if salience > best_salience:
                    best, best_salience = chain, salience
        if best and gender:
            best.gender, best.sort = gender, "person"
        return best


_SPECIFIC = frozenset({"university", "college", "school", "party"})


def _anaphors(sentence: Sentence, number: int, spots: list[Spot]) -> Iterator[Spot]:
    """Third-person pronouns, and "the" or "this" with one bare noun."""
    words, heads = sentence.words, sentence.heads
    named = {index for spot in spots if spot.source != Source.PHRASE for index in range(spot.first, spot.stop)}
    for index, word in enumerate(words):
        lower = word.lower()
        if index in named:
            continue
        first = index
        if lower in NEUTER:
            governor = heads[index]
            clauses = (dep for head, dep in zip(heads, sentence.deps, strict=True) if head == governor)
            if lower == "it" and sentence.deps[index] in _SUBJECTS and not {"ccomp", "acomp"}.isdisjoint(clauses):
                continue  # "it is clear that"
        elif index and sentence.pos[index] == "NOUN" and words[index - 1].lower() in ("the", "this"):
            first = index - 1
            if (
                sentence.deps[index] == "compound"
                or words[index + 1 : index + 2] == ("of",)
                or sentence.lemmas[index] != lower
            ):
                continue
            if any(
                head == index and dep == "appos" for head, dep in zip(heads, sentence.deps, strict=True)
            ) or sentence.deps[index] in ("attr", "appos"):
                continue
        elif lower not in MASCULINE and lower not in FEMININE:
            continue
        span = sentence.starts[first], sentence.ends[index]
        yield Spot(span, number, first, index + 1, index, " ".join(words[first : index + 1]), Source.ANAPHOR)


def _short_names(spot: Spot, key: str, sort: str) -> set[str]:
    words = [word for word in key.split() if word not in GENERATIONS]
    if len(words) < 2 or sort == "place":
        return set()
    is_plain = all(word[0].isupper() for word in spot.name.split()) and len(words) <= 4
    if sort == "person" or (is_plain and not spot.label and not spot.matches):
        return {words[0], words[-1], " ".join(words[-2:]), f"{words[0]} {words[-1]}"} - {key}
    if sort != "organisation" or not spot.source & (Source.ENTITY | Source.NAME):
        return set()
    openings = {" ".join(words[:length]) for length in (1, 2) if FUNCTION_WORDS.isdisjoint(words[: length + 1])}
    return (openings | {acronym for acronym in initials(spot.name) if len(acronym) > 2}) - {key}


def _gender(sentence: Sentence, spot: Spot) -> frozenset[str] | None:
    title = sentence.words[spot.first - 1].lower().rstrip(".") if spot.first else ""
    given = spot.name.partition(" ")[0].lower() if spot.label == "PERSON" else ""
    if title in MASCULINE_TITLES or (given in MASCULINE_NAMES and title not in FEMININE_TITLES):
        return MASCULINE
    return FEMININE if title in FEMININE_TITLES or given in FEMININE_NAMES else None
