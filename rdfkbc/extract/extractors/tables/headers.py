"""Which properties and classes a header names, by the ontology's own words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import dropwhile
from typing import NamedTuple

from rdfkbc.extract.language.english import ARTICLES, FUNCTION_WORDS
from rdfkbc.extract.language.names import stem_key
from rdfkbc.extract.language.schema import Schema
from rdfkbc.knowledge import Knowledge
from rdfkbc.knowledge.properties import Property
from rdfkbc.rdf.terms import Term, short_name, split_camel_case
from rdfkbc.units.headings import without_measure

_PHRASE = re.compile(r"([XY])(?:'s)? (.+) [XY]")
_ASIDE = re.compile(r"\(s\)|\[.*?\]")


class Relation(NamedTuple):
    """How a column's cells relate to the subjects of their rows."""

    property: Term
    is_inverse: bool = False
    """Whether the cell is the fact's subject, as a person in the column "CEO" is of "leads"."""


class Headers:
    def __init__(self, knowledge: Knowledge, schema: Schema) -> None:
        self._knowledge, self._schema = knowledge, schema
        self.relation = cache(self._relation)
        self._labelled: dict[str, set[Relation]] = defaultdict(set)
        self._phrased: dict[str, set[Relation]] = defaultdict(set)
        self._measured: dict[str, set[Relation]] = defaultdict(set)
        self._classes: dict[str, set[Term]] = defaultdict(set)
        for term in knowledge.classes.superclasses:
            for name in self._names(term):
                self._classes[_key(name)].add(term)
        for term, property_ in knowledge.properties.items():
            for name in self._names(term):
                self._labelled[_key(name)].add(self.relation(term))
                if property_.kind == "number":
                    self._measured[_key(without_measure(name, knowledge.language) or name)].add(self.relation(term))
            wordings = [("X", name) for name in self._names(term)]
            wordings += [(match[1], match[2]) for match in filter(None, map(_PHRASE.fullmatch, property_.phrases))]
            for first, words in wordings:
                for key, is_inverse in self._shortened(property_, words, first == "Y"):
                    self._phrased[key].add(self.relation(term, is_inverse))

    def _relation(self, term: Term, is_inverse: bool = False) -> Relation:
        """One form for a property, its equivalents and its inverse, so that they are not taken for rivals."""
        properties = self._knowledge.properties
        own = properties[term]
        inverse = term if own.symmetric else min(own.inverses & properties.keys(), default="")
        if is_inverse and inverse:
            return self.relation(inverse)
        above = (properties[each] for each in own.superproperties & properties.keys())
        equivalents = (each for each in above if term in each.superproperties)
        return Relation(min(equivalents, key=lambda each: (not each.labels, each.iri)).iri, is_inverse)

    def labelled(self, header: str) -> set[Relation]:
        """Those that have the header as a label or a local name. For a number, either may end in a unit or a scale."""
        if found := self._labelled.get(_key(header)) or self._measured.get(_key(header)):
            return found
        bare = without_measure(header, self._knowledge.language) if self._measured else None
        return self._measured.get(_key(bare), set()) if bare else set()

    def named(self, header: str) -> set[Relation]:
        """Those, or else the ones of whose label or example phrase the header is the gist."""
        return self.labelled(header) or self._phrased.get(_key(header), set())

    def classes(self, header: str) -> set[Term]:
        return self._classes.get(_key(header), set())

    def _names(self, term: Term) -> list[str]:
        return [*self._knowledge.labels.get(term, ()), split_camel_case(short_name(term))]

    def _shortened(self, property_: Property, wording: str, is_inverse: bool) -> Iterator[tuple[str, bool]]:
        """How a header would put the words between a fact's sides, and whether its column then holds the subject."""
        words = list(dropwhile({*FUNCTION_WORDS, "has"}.__contains__, wording.lower().split()))
        if not words:
            return
        yield _key(" ".join(words)), is_inverse
        is_adverbial = property_.kind == "date" or self._schema.sort_of(property_.ranges) == "place"
        if words[-1] == "of":  # the founder of a firm stands under "Founder"
            yield _key(" ".join(words[:-1])), not is_inverse
        elif words[-1] in FUNCTION_WORDS and is_adverbial and not is_inverse:  # "Born" for "born in", not "born to"
            yield _key(" ".join(words[:-1])), False


def _key(name: str) -> str:
    """The same for "Date of birth", "Birth date" and birthdate, but not for "Member" and "member of"."""
    words = [word for word in stem_key(_ASIDE.sub("", name)).split() if word not in ARTICLES]
    if "of" in words[1:-1]:
        words = words[words.index("of") + 1 :] + words[: words.index("of")]
    return "".join(words)
