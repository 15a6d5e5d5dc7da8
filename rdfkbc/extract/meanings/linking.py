"""What each chain of spots may mean, with a prior for each meaning. The reasoner makes the choice."""

from collections import defaultdict
from collections.abc import Sequence

from rdfkbc.evidence.reading import Meaning, Sentence, Source
from rdfkbc.extract.language.english import FUNCTION_WORDS
from rdfkbc.extract.language.lexicon import REWORDED, Matches
from rdfkbc.extract.language.names import stem
from rdfkbc.extract.language.schema import Schema
from rdfkbc.extract.meanings.chains import Chain, is_location
from rdfkbc.knowledge import Knowledge
from rdfkbc.link.minting import Minter
from rdfkbc.link.names import WORD, core_key, parse_name
from rdfkbc.link.sorts import LABEL_SORTS
from rdfkbc.rdf.terms import Term, is_literal

_MOST_MEANINGS = 4
_LEAST_SHARE = 0.02
_UNKNOWN = 0.1
"""What a new entity scores, on the scale of the lexicon's qualities, where no known one matches well."""

_COHERENT, _IN_CONTEXT, _WRONG_SORT = 6.0, 2.5, 0.25


class Linker:
    def __init__(self, knowledge: Knowledge, schema: Schema, base: str) -> None:
        self._knowledge = knowledge
        self._schema = schema
        self._minter = Minter(base)
        self.neighbours: dict[Term, set[Term]] = defaultdict(set)
        for subject, _, object_ in knowledge.whole.facts:
            self.neighbours[subject].add(object_)
            if not is_literal(object_):
                self.neighbours[object_].add(subject)

    def types_of(self, entity: Term | None) -> frozenset[Term]:
        return self._knowledge.types.get(entity or "", frozenset())

    def types_of_meanings(self, chain: Chain, meanings: Sequence[Meaning]) -> frozenset[frozenset[Term]]:
        """A new entity is of the class that a model gives it."""
        own = self._knowledge.classes.closure([chain.class_] if chain.class_ else [])
        return frozenset(own if meaning.is_new else self.types_of(meaning.term) for meaning in meanings)

    def sort_of(self, matches: Matches) -> str:
        """The sort on which all good matches agree."""
        sorts = {
            self._schema.sort_of(self.types_of(entity)) for entity, quality in matches.items() if quality >= REWORDED
        }
        return sorts.pop() if len(sorts) == 1 else ""

    def link(self, chains: Sequence[Chain], sentences: Sequence[Sentence]) -> list[tuple[Meaning, ...]]:
        matches = [self._possible(chain.spots[0].name, _matches_of(chain)) for chain in chains]
        # The entities and values that the document speaks of, for the coherence of the others.
        present: set[Term] = set()
        for chain, found in zip(chains, matches, strict=True):
            present.update([chain.spots[0].value] if chain.spots[0].value else found)
        return [self._meanings(chain, found, present, sentences) for chain, found in zip(chains, matches, strict=True)]

    def _possible(self, text: str, matches: Matches) -> dict[Term, float]:
        """Delta Inc. is not Delta Ltd, and Phoenix Corporation is no city."""
        name = parse_name(text)

        def fits(entity: Term) -> bool:
            known = map(parse_name, self._knowledge.names.get(entity, [text]))
            return any(map(name.agrees_with, known)) and self._sort(entity) in ("", "organisation")

        is_open = not name.legal_form
        return {
            each: quality for each, quality in matches.items() if each and (is_open or quality > REWORDED or fits(each))
        }

    def _sort(self, entity: Term) -> str:
        return self._schema.sort_of(self.types_of(entity))

    def _is_company(self, entity: Term, quality: float) -> bool:
        """Whether it matches a name only without its legal form."""
        names = self._knowledge.names.get(entity, ())
        return quality <= REWORDED and any(parse_name(name).legal_form for name in names)

    def link_name(self, name: str, matches: Matches, classes: frozenset[Term]) -> Term | None:
        """For a name in no text. Of several bearers, one that can be of the classes, and then the best known."""
        possible = self._possible(name, matches)

        def rank(entity: Term) -> tuple[bool, float, int, Term]:
            fits = self._knowledge.classes.compatible(self.types_of(entity), classes)
            return not fits, -possible[entity], -len(self.neighbours.get(entity, ())), entity

        is_place = self._schema.sort_of(classes) == "place"
        bearers = (each for each, quality in possible.items() if not (is_place and self._is_company(each, quality)))
        return min(bearers, key=rank, default=None)

    def _meanings(
        self, chain: Chain, matches: dict[Term, float], present: set[Term], sentences: Sequence[Sentence]
    ) -> tuple[Meaning, ...]:
        first = chain.spots[0]
        if first.value:
            return (Meaning(first.value, 1.0),)
        new = self._new_entity(chain, sentences)
        if not matches:
            fuzzy_matches = next((spot.fuzzy_matches for spot in chain.spots if spot.fuzzy_matches), {})
            if not fuzzy_matches:
                return (Meaning(new, 1.0, is_new=True),)
            return _ranked(
                {new: 1 - sum(fuzzy_matches.values())} | fuzzy_matches, None if new in fuzzy_matches else new
            )
        sort = "person" if chain.gender else LABEL_SORTS.get(chain.label, "")
        clashing = {entity for entity in matches if sort and self._sort(entity) not in ("", sort)}
        # The recogniser's label for one unseen word is too weak to doubt a known name by, unless it acts like a person.
        acts = chain.gender or (sort == "person" and sentences[first.sentence].deps[first.head].startswith("nsubj"))
        is_namesake = len(clashing) == len(matches) and " " not in first.name and bool(acts)
        if is_location(sentences[first.sentence], first) and all(map(self._is_company, matches, matches.values())):
            clashing, is_namesake = set(matches), True
        is_doubtful = is_namesake or max(matches.values()) < REWORDED
        if len(matches) == 1 and not is_doubtful:
            return (Meaning(next(iter(matches)), 1.0),)

        context = {stem(word) for spot in chain.spots[:5] for word in sentences[spot.sentence].words}
        context -= {*FUNCTION_WORDS, *map(stem, WORD.findall(chain.spots[0].name))}
        scores = {new: _UNKNOWN} if is_doubtful else {}
        for entity, quality in matches.items():
            neighbours = self.neighbours.get(entity, set())
            related = sum(other not in matches for other in present & neighbours)
            fame = (1 + len(neighbours)) ** 0.25 if quality >= REWORDED else 1
            shared = len(context & self._words_about(entity))
            score = quality * fame * _COHERENT ** min(related, 2) * _IN_CONTEXT ** min(shared, 3)
            scores[entity] = score * (_WRONG_SORT if entity in clashing else 1)
        return _ranked(scores, None if new in matches else new)

    def _words_about(self, entity: Term) -> set[str]:
        knowledge = self._knowledge
        texts = [knowledge.descriptions.get(entity, "")[:500], *knowledge.names.get(entity, ())[:5]]
        texts += [label for class_ in self.types_of(entity) for label in knowledge.labels.get(class_, ())]
        return {stem(word) for text in texts for word in WORD.findall(text)}

    def _new_entity(self, chain: Chain, sentences: Sequence[Sentence]) -> Term:
        """The same full name is the same thing in every document, but each story has its own "Richardson"."""
        spot = chain.spots[0]
        is_local = chain.sort == "person" and " " not in core_key(spot.name)
        new = self._minter.provisional(spot.name, sentences[spot.sentence].words if is_local else ())
        return self._minter.in_full(spot.name) if chain.has_namesake or new in self._knowledge.names else new


def _ranked(scores: dict[Term, float], new: Term | None) -> tuple[Meaning, ...]:
    best = sorted(scores, key=lambda term: (-scores[term], term))[:_MOST_MEANINGS]
    best = [term for term in best if scores[term] >= _LEAST_SHARE * scores[best[0]]]
    total = sum(scores[term] for term in best)
    return tuple(Meaning(term, round(scores[term] / total, 4), term == new) for term in best)


def _matches_of(chain: Chain) -> Matches:
    """Those of the fullest name. A short name's own matches would put a famous namesake in a stranger's place."""
    if not any(spot.matches for spot in chain.spots):
        return {}
    named = [spot for spot in chain.spots if Source.ANAPHOR not in spot.source]
    key = core_key(named[0].name)
    spot = next((spot for spot in named if spot.matches and (spot is named[0] or core_key(spot.name) == key)), named[0])
    return spot.matches
