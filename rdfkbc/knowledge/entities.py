"""The things that the knowledge is about, and the facts that join them."""

from rdfkbc.knowledge.index import is_built_in
from rdfkbc.knowledge.knowledge import Knowledge
from rdfkbc.rdf.terms import Term, Triple, is_literal
from rdfkbc.rdf.vocabulary import BLANK


def entities_of(knowledge: Knowledge) -> list[Term]:
    """Whatever has a name, a description, a class or a fact, and is no part of the ontology."""
    in_facts = {term for subject, _, value in knowledge.facts for term in (subject, value)}
    described = {*knowledge.descriptions, *knowledge.types} - {*knowledge.classes.superclasses, *knowledge.properties}
    things = {term for term in in_facts | described if term not in BLANK}.union(knowledge.names)
    return sorted(term for term in things if not is_literal(term) and not is_built_in(term))


def facts_of(knowledge: Knowledge) -> list[Triple]:
    """Those that join two entities."""
    entities = set(entities_of(knowledge))
    return [fact for fact in knowledge.facts if fact[0] in entities and fact[2] in entities]
