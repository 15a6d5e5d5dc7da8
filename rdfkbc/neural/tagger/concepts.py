"""Concepts from the store's names and classes, and the candidates among them for each word of a text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rdfkbc.extract.language.english import FUNCTION_WORDS
from rdfkbc.extract.language.names import stem, stem_key
from rdfkbc.knowledge import Knowledge
from rdfkbc.knowledge.index import TripleIndex, is_built_in, reachable
from rdfkbc.rdf.terms import Term, Triple, is_literal, short_name
from rdfkbc.rdf.vocabulary import NAME_PROPERTIES, ONTOLEX, RDF, RDFS, SKOS

CANDIDATES = 8
"""The most concepts that a word has."""
MOST_CONCEPTS = 1000
PLACES = 4

_LONGEST_NAME = 8
_BROADER = {"broader", "hypernym", "instance_hypernym", "instanceHypernym", "subClassOf", "type", "subject"}
_VERB_ENDING = re.compile(r"(\w{2,}?)(\w?)(?:ed|ing)")


@dataclass(frozen=True)
class ConceptGraph:
    concepts: list[Term]
    """The classes and broader concepts that cover the most names. Rarer ones could teach nothing."""
    names: dict[str, tuple[int, ...]]
    """The nearest concepts of all that bear a name, numbered from 1, by the name's stems."""
    triples: list[Triple]
    """What the concepts' vectors are learned from."""

    @classmethod
    def build(cls, knowledge: Knowledge, lexical: Iterable[Triple]) -> "ConceptGraph":
        """`lexical` holds what was loaded about concepts, such as WordNet."""
        graph = TripleIndex(lexical, knowledge.language)
        bearers = _bearers(knowledge, graph)
        parents = _parents(knowledge, graph)
        named = {term for terms in bearers.values() for term in terms}
        above = {term: reachable(term, parents) for term in sorted(named)}
        covered = Counter(other for term, others in above.items() for other in others if other != term)
        # The store's own classes come first, however many concepts a lexicon has.
        ranked = sorted(covered, key=lambda term: (term not in knowledge.classes, -covered[term], term))
        numbers = {term: number for number, term in enumerate(sorted(ranked[:MOST_CONCEPTS]), start=1)}
        nearest = {term: sorted(_nearest(term, parents, numbers), key=covered.__getitem__)[::-1] for term in named}
        names = {
            key: tuple(dict.fromkeys(numbers[concept] for term in terms for concept in nearest[term]))[:CANDIDATES]
            for key, terms in sorted(bearers.items())
        }
        memberships = ((term, RDF.type, each) for term in above for each in above[term] - {term} if each in numbers)
        relations = (
            (subject, predicate, object_)
            for predicate, pairs in graph.by_predicate.items()
            for subject, object_ in pairs
            if subject in named and object_ in named
        )
        facts = (fact for fact in knowledge.facts if not is_literal(fact[2]))
        triples = sorted({*memberships, *relations, *facts})
        return cls(list(numbers), {key: concepts for key, concepts in names.items() if concepts}, triples)


def _bearers(knowledge: Knowledge, graph: TripleIndex) -> dict[str, list[Term]]:
    """By name; those that have it as a main name come first."""
    forms = graph.texts(ONTOLEX.writtenRep)
    entries = graph.edges([ONTOLEX.canonicalForm, ONTOLEX.otherForm])
    meanings = graph.edges([ONTOLEX.isLexicalizedSenseOf])
    senses = graph.edges([ONTOLEX.sense])
    from_entries = (
        (concept, forms.get(form, ()))
        for entry in sorted(entries)
        for form in sorted(entries[entry])
        for sense in sorted(senses.get(entry, ()))
        for concept in sorted(meanings.get(sense, ()))
    )
    main = graph.texts(*(each for each in NAME_PROPERTIES if each != SKOS.altLabel))
    bearers = defaultdict(list)
    for source in (knowledge.names.items(), main.items(), graph.texts(SKOS.altLabel).items(), from_entries):
        for term, names in source:
            for key in map(stem_key, names):
                if len(key) > 1 and not key.isdigit() and key not in FUNCTION_WORDS:
                    bearers[key].append(term)
    return bearers


def _parents(knowledge: Knowledge, graph: TripleIndex) -> dict[Term, set[Term]]:
    upward = [each for each in graph.by_predicate if each == RDFS.subClassOf or short_name(each) in _BROADER]
    parents = {
        term: {other for other in others if not is_built_in(other) and other not in ONTOLEX}
        for term, others in graph.edges(upward).items()
    }
    return parents | {term: set(classes) for term, classes in knowledge.types.items()}


def _nearest(term: Term, parents: Mapping[Term, set[Term]], kept: Mapping[Term, int]) -> list[Term]:
    """The first kept concept on each way up."""
    seen, open_ = {term}, [term]
    while open_:
        new = parents.get(open_.pop(), set()) - seen
        seen |= new
        open_ += [other for other in new if other not in kept]
    return sorted(other for other in seen if other in kept)


class Gazetteer:
    """Finds the names in a sentence, the longest first."""

    def __init__(self, names: Mapping[str, Sequence[int]]) -> None:
        self.names = names

    def matches(self, words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """The first word, the word after the last, and the key of each name. Punctuation inside one is passed over."""
        places = [place for place, word in enumerate(words) if word[0].isalnum()]
        stems = [stem(words[place]) for place in places]
        is_free = [True] * len(places)
        for length in range(min(_LONGEST_NAME, len(places)), 0, -1):
            for first in range(len(places) - length + 1):
                keys = _lemmas(stems[first]) if length == 1 else [" ".join(stems[first : first + length])]
                for key in keys:
                    if key in self.names and all(is_free[first : first + length]):
                        is_free[first : first + length] = [False] * length
                        yield places[first], places[first + length - 1] + 1, key

    def look_up(self, words: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Each word's concepts, padded with 0; and whether it is a name, or begins, goes on with or ends one."""
        candidates, places = np.zeros((len(words), CANDIDATES), np.int64), np.zeros((len(words), PLACES), np.float32)
        for first, stop, key in self.matches(words):
            candidates[first:stop, : len(self.names[key])] = self.names[key]
            if stop - first == 1:
                places[first, 0] = 1
            else:
                places[first, 1] = places[first + 1 : stop - 1, 2] = places[stop - 1, 3] = 1
        return candidates, places


def _lemmas(word: str) -> list[str]:
    """The word, then what it would be without an English verb's ending."""
    if match := _VERB_ENDING.fullmatch(word):
        root, last = match.groups()
        return [word, stem(f"{root}{last}e"), root + last, root if root[-1] == last else f"{root}y"]
    return [word]
