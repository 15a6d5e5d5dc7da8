"""Loaded things by what a user types."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from rdfkbc.errors import KbcError, require_utf8
from rdfkbc.knowledge.knowledge import Knowledge
from rdfkbc.rdf.prefixes import expansions
from rdfkbc.rdf.terms import Term, folded, iri, short_name


class Directory:
    """Finds things by IRI, prefixed name or label. Unlike the results' `Lookup`, it knows what tables name."""

    def __init__(self, kind: str, names: Mapping[Term, Sequence[str]], namespaces: Sequence[tuple[str, str]]) -> None:
        self._kind, self._names, self._namespaces = kind, names, namespaces

    @classmethod
    def of_properties(cls, knowledge: Knowledge, namespaces: Sequence[tuple[str, str]]) -> "Directory":
        return cls("property", {term: each.labels for term, each in knowledge.properties.items()}, namespaces)

    def find(self, name: str) -> list[Term]:
        require_utf8(name, "Set your terminal to it")
        spelled = (iri(name.strip().strip("<>")), *expansions(name.strip(), self._namespaces))
        found = [term for term in spelled if term in self._names] or self._by_name.get(folded(name))
        if not found:
            raise KbcError(f"No loaded {self._kind} is called {name!r}. Give an IRI, a prefixed name or a whole label.")
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[Term]]:
        """The end of an IRI will do where no label is spelled so."""
        labelled, ending = defaultdict(list), defaultdict(list)
        for term, names in self._names.items():
            ending[folded(short_name(term))].append(term)
            for name in set(map(folded, names)):
                labelled[name].append(term)
        return ending | labelled
