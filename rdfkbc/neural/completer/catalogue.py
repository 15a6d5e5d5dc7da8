"""The entities and the properties between them, numbered, with their texts as words and as vectors."""

from functools import cached_property

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from rdfkbc.knowledge import Knowledge
from rdfkbc.knowledge.entities import entities_of, facts_of
from rdfkbc.neural.completer.language import Language, Text
from rdfkbc.neural.completer.mentions import Mentions
from rdfkbc.neural.completer.overlap import Overlap
from rdfkbc.neural.completer.words import NO_WORD, Ints, Words, membership
from rdfkbc.neural.training import DEVICE
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import Term, short_name, split_camel_case

_PROPERTY_WORDS = 16


class Catalogue:
    """The texts of the entities come first, and those of the properties follow them."""

    def __init__(self, knowledge: Knowledge, language: Language, progress: Progress) -> None:
        self.knowledge, self._language = knowledge, language
        self.entities, self.properties = entities_of(knowledge), list(knowledge.properties)
        self.size = len(self.entities)
        self.numbers = {term: number for number, term in enumerate(self.entities)}
        self.property_numbers = {term: number for number, term in enumerate(self.properties)}
        self.texts = [Text(self._name(term), knowledge.descriptions.get(term, "")) for term in self.entities]
        self.texts += map(self._property_text, self.properties)
        self.vectors = language.text_vectors(self.texts, progress)
        self.words = Words(self.texts)

    @cached_property
    def facts(self) -> Ints:
        """A row of subject, property and object for each fact that joins two entities."""
        numbers, properties = self.numbers, self.property_numbers
        rows = [(numbers[s], properties[p], numbers[o]) for s, p, o in facts_of(self.knowledge)]
        return np.array(rows, np.int64).reshape(-1, 3)

    @cached_property
    def tensors(self) -> Tensor:
        return torch.from_numpy(self.vectors).to(DEVICE)

    @cached_property
    def word_vectors(self) -> Tensor:
        """On the CPU. That of `NO_WORD` is zero."""
        vectors = self._language.word_vectors(self.words.vocabulary)
        vectors[NO_WORD] = 0
        return vectors

    def property_words(self, properties: Ints) -> Ints:
        """A row for each: its name, and its example phrases."""
        return self.words.at(self.size + properties, np.arange(_PROPERTY_WORDS))

    def indicators(self, property: int) -> Tensor:
        """The vectors of its words but for the short ones: the "in" of "born in" would light up "lives in" too."""
        words = self.property_words(np.array([property]))[0]
        long = words[self.words.is_long[words]]
        return self.word_vectors[long if len(long) else words]

    @cached_property
    def mentions(self) -> Mentions:
        names = self.knowledge.names
        return Mentions(self.words, [names.get(term) or (self._name(term),) for term in self.entities])

    @cached_property
    def overlap(self) -> Overlap:
        return Overlap(self.words, self.size)

    @cached_property
    def classes(self) -> csr_array:
        """Entities by their declared classes. The implied ones would give held-out facts away."""
        return membership(sorted(self.knowledge.declared_types.get(term, ())) for term in self.entities)

    def _name(self, term: Term) -> str:
        names = self.knowledge.names.get(term) or self.knowledge.labels.get(term)
        return names[0] if names else short_name(term).replace("_", " ").strip()

    def _property_text(self, term: Term) -> Text:
        return Text(split_camel_case(self._name(term)), ", ".join(self.knowledge.properties[term].phrases))
