"""People, organisations and places: the coarse types on which an ontology and an entity recogniser can be compared."""

from rdfkbc.knowledge import Knowledge
from rdfkbc.link.names import name_key
from rdfkbc.rdf.terms import Term, value_of

LABEL_SORTS = {
    **dict.fromkeys(("PERSON", "PER"), "person"),
    "ORG": "organisation",
    **dict.fromkeys(("GPE", "LOC", "NORP"), "place"),
}
"""The three sorts that entity recognisers tell apart in most languages."""

_NOUNS = {
    "person": "person people human man woman",
    "organisation": "organization organisation company firm corporation business enterprise bank university college "
    "school institute institution agency party club team band group publisher airline manufacturer startup charity",
    "place": "place location country city town village state region province county island settlement",
}
SORT_NOUNS = {sort: frozenset(nouns.split()) for sort, nouns in _NOUNS.items()}
NOUN_SORTS = {noun: sort for sort, nouns in SORT_NOUNS.items() for noun in nouns}
"""The nouns, in a class's label or in a description such as "the company", that tell what sort of thing is meant."""


class Sorts:
    def __init__(self, knowledge: Knowledge) -> None:
        self._class_sorts = {
            class_: sort
            for class_ in knowledge.classes.superclasses
            for label in knowledge.labels.get(class_) or [value_of(class_).replace("#", "/").rsplit("/")[-1]]
            if (sort := NOUN_SORTS.get(name_key(label)))
        }
        self._sorts: dict[frozenset[Term], str] = {}

    def of(self, classes: frozenset[Term]) -> str:
        """ "person", "organisation" or "place" if the classes' labels say just one of them, else nothing."""
        if classes not in self._sorts:
            sorts = {self._class_sorts[class_] for class_ in classes if class_ in self._class_sorts}
            self._sorts[classes] = sorts.pop() if len(sorts) == 1 else ""
        return self._sorts[classes]
