"""When a result says what a gold fact says."""

from collections.abc import Iterator, Mapping

from rdfkbc.knowledge import Knowledge
from rdfkbc.knowledge.properties import kind_of, plain_number
from rdfkbc.rdf.terms import Term, folded, iri, is_literal, literal, short_name, value_of
from rdfkbc.results.facts import Fact

SUBJECT, OBJECT = 0, 1


class Agreement:
    def __init__(self, knowledge: Knowledge, gold_names: Mapping[Term, tuple[str, ...]]) -> None:
        """`gold_names` are those that the gold gives to its own things."""
        self._knowledge, self._gold_names = knowledge, gold_names

    def name(self, term: Term) -> str:
        knowledge = self._knowledge
        names = knowledge.labels.get(term) or knowledge.names.get(term) or self._gold_names.get(term)
        return names[0] if names else short_name(term)

    def readings(self, predicate: Term) -> Iterator[tuple[Term, bool]]:
        """The properties that a fact of this one also states, and whether its sides then swap."""
        properties = self._knowledge.properties
        for above in sorted(properties[predicate].superproperties) if predicate in properties else [predicate]:
            yield above, False
            if each := properties.get(above):
                yield from ((other, True) for other in sorted(each.inverses | ({above} if each.symmetric else set())))

    def gold_keys(self, term: Term) -> set[str]:
        """A gold term agrees with a result's side if they share a key."""
        if not is_literal(term):
            return {term, *map(folded, self._gold_names.get(term, ()))}
        return {_value_key(term)}

    def keys(self, fact: Fact, side: int) -> set[str]:
        """A loaded thing is known by its IRI alone. The gold cannot know a new one's IRI, so its name counts."""
        if side == OBJECT and fact.datatype:
            value = literal(fact.object, iri(fact.datatype))
            key = _value_key(value)
            # A day gives the gold's year, but a year does not give the gold's day.
            return {key, *(key.rsplit("-", cuts)[0] for cuts in (1, 2))} - {""} if kind_of(value) == "date" else {key}
        term, name = (fact.subject, fact.subject_label) if side == SUBJECT else (fact.object, fact.object_label)
        return {iri(term)} if iri(term) in self._knowledge.names else {iri(term), folded(name)}


def _value_key(value: Term) -> str:
    kind, text = kind_of(value), value_of(value)
    if kind == "number":
        return plain_number(text)
    return text.partition("T")[0].removesuffix("Z") if kind == "date" else folded(text)
