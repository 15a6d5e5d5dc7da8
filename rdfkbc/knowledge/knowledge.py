"""Names, types, properties and seed facts, gathered from the loaded triples and the labelled documents."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from rdfkbc.documents.document import Document
from rdfkbc.errors import KbcError
from rdfkbc.knowledge.classes import Classes
from rdfkbc.knowledge.documentation import Documentation, auxiliary_properties, enumerated_values
from rdfkbc.knowledge.inclusions import Inclusions
from rdfkbc.knowledge.index import TripleIndex, is_built_in
from rdfkbc.knowledge.properties import Property, declared_properties, describe_properties, mapping_targets
from rdfkbc.knowledge.shapes import implied_schema
from rdfkbc.knowledge.tags import classes_of_tags, with_classes
from rdfkbc.knowledge.terminology import Terminology, near_synonyms, obsolete_terms
from rdfkbc.rdf.terms import Term, Triple, digest, iri, is_literal, value_of
from rdfkbc.rdf.vocabulary import (
    BLANK,
    DESCRIPTION_PROPERTIES,
    DOMAIN_INCLUDES,
    KBC,
    NAME_PROPERTIES,
    OWL,
    RANGE_INCLUDES,
    RDF,
    RDFS,
    SH,
    SKOS,
)

_REDIRECTS = iri("http://dbpedia.org/ontology/wikiPageRedirects")
_NOT_ENTITIES = (OWL.Ontology, OWL.AnnotationProperty, OWL.Axiom, RDFS.Datatype, RDF.Statement, KBC.Rule)
_SKOS_STRUCTURE = """inScheme topConceptOf hasTopConcept hiddenLabel notation note scopeNote editorialNote historyNote
    changeNote example"""
_ANNOTATIONS = (
    *NAME_PROPERTIES,
    *DESCRIPTION_PROPERTIES,
    *DOMAIN_INCLUDES,
    *RANGE_INCLUDES,
    _REDIRECTS,
    *(SKOS[name] for name in _SKOS_STRUCTURE.split()),
)
_SHAPES = (SH.NodeShape, SH.PropertyShape, SH.PropertyGroup)


@dataclass(frozen=True, slots=True)
class TaughtName:
    """A spelling that labelled mentions give a class or an entity, `count` times."""

    text: str
    class_: Term | None
    entity: Term | None
    count: int


@dataclass(frozen=True)
class Knowledge:
    """Every dictionary and tuple is sorted, so nothing that iterates over them depends on the order of loading."""

    language: str
    names: dict[Term, tuple[str, ...]]
    """Of entities and of the `terminology`, the preferred one first. A redirect's names belong to its target."""

    labels: dict[Term, tuple[str, ...]]
    """Of classes and properties, the preferred one first."""

    descriptions: dict[Term, str]
    types: dict[Term, frozenset[Term]]
    """Of entities: declared or implied by the domains and ranges of their seed facts, with superclasses."""

    declared_types: dict[Term, frozenset[Term]]
    """Only those from `rdf:type`, with superclasses. Unlike `types`, they do not give the seed facts away."""

    classes: Classes
    terminology: Terminology
    properties: dict[Term, Property]
    facts: tuple[Triple, ...]
    """The seed: triples of those properties."""

    expressions: tuple[tuple[Term, str], ...]
    """Users' regular expressions (`kbc:mentionRegex`), each with the class or feature that a match suggests."""

    taught: tuple[TaughtName, ...]
    exhaustive: tuple[Document, ...]
    """The documents that label every mention of some class in some region, and so show what is none."""

    tags: dict[Term, Term]
    """The class that each bare tag in the labels means."""

    digest: str
    """Changes when any of the above may have."""

    narrowed_from: "Knowledge | None" = None

    @property
    def whole(self) -> "Knowledge":
        """With the properties and facts that `--property` leaves out."""
        return self.narrowed_from or self

    @classmethod
    def build(
        cls, triples: Iterable[Triple], labelled: Iterable[Document], language: str, base: str = ""
    ) -> "Knowledge":
        graph = TripleIndex(triples, language)
        inclusions = Inclusions.build(graph)
        if implied_axioms := implied_schema(graph) + inclusions.definitions:
            graph.add(implied_axioms)
        classes = Classes.build(graph)
        labelled = sorted(labelled, key=lambda document: document.id)
        tags = classes_of_tags(labelled, graph, classes, base)
        labelled = [with_classes(document, tags) for document in labelled]
        mentions, labelled_properties = _read_labels(labelled)
        declared = declared_properties(graph)
        annotations = graph.declared(OWL.AnnotationProperty).union(_ANNOTATIONS)
        metadata = declared | graph.declared(*_NOT_ENTITIES, *_SHAPES)
        schema, obsolete = metadata.union(classes.superclasses), obsolete_terms(graph)
        values = enumerated_values(graph, classes)
        documentation = Documentation(graph, classes, declared, values)

        def is_extractable(predicate: Term) -> bool:
            return not (
                is_built_in(predicate) or predicate in annotations or predicate.startswith((BLANK.opening, '"'))
            )

        facts = sorted(
            (subject, predicate, object_)
            for predicate in filter(is_extractable, graph.by_predicate)
            for subject, object_ in graph.pairs(predicate)
            if (subject not in schema or (predicate in declared and subject not in metadata))
            and not (is_built_in(subject) or documentation.has(subject, predicate))
        )
        used = {predicate for _, predicate, _ in facts} | labelled_properties
        wanted = declared - obsolete - auxiliary_properties(graph)
        extractable = filter(is_extractable, (wanted - mapping_targets(wanted, graph)) | used)
        properties = describe_properties(extractable, graph, classes, inclusions, facts)
        if values:
            values.difference_update(object_ for _, _, object_ in facts)
        terminology = Terminology.build(graph, classes, properties.values(), values)
        linked = terminology.terms | terminology.kinds
        unlinked = (schema - linked) | used | obsolete

        all_names = graph.texts(*NAME_PROPERTIES)
        names = {term: texts for term, texts in all_names.items() if term not in unlinked and not is_built_in(term)}
        names |= {term: names[term] + texts for term, texts in near_synonyms(graph, names).items()}
        for source, target in sorted(graph.pairs(_REDIRECTS)):
            if source in names and not is_literal(target):
                names[target] = tuple(dict.fromkeys(names.get(target, ()) + names.pop(source)))

        typings = [pair for pair in graph.pairs(RDF.type) if pair[1] in classes]
        typings += [(class_, class_) for class_ in linked & names.keys()]  # a term fits where its superclasses do
        implied = {(subject, class_) for subject, predicate, _ in facts for class_ in properties[predicate].domains}
        implied.update(
            (object_, class_)
            for _, predicate, object_ in facts
            if not is_literal(object_)
            for class_ in properties[predicate].ranges
        )
        taught = tuple(TaughtName(*key, mentions[key]) for key in sorted(mentions, key=repr))
        exhaustive = tuple(
            each for each in labelled if any(term in classes for region in each.complete for term in region.terms)
        )
        return cls(
            language=language,
            names=dict(sorted(names.items())),
            labels={term: texts for term, texts in all_names.items() if term in classes or term in properties},
            descriptions={term: " ".join(texts) for term, texts in graph.texts(*DESCRIPTION_PROPERTIES).items()},
            types=_closed_types([*typings, *implied], classes),
            declared_types=_closed_types(typings, classes),
            classes=classes,
            terminology=terminology,
            properties=properties,
            facts=tuple(facts),
            expressions=_expressions(graph),
            taught=taught,
            tags=tags,
            exhaustive=exhaustive,
            digest=digest(
                language, _digest_of(graph), repr(taught), *map(ascii, exhaustive), *sorted(labelled_properties)
            ),
        )


def _read_labels(labelled: Iterable[Document]) -> tuple[Counter[tuple[str, Term | None, Term | None]], set[Term]]:
    mentions: Counter[tuple[str, Term | None, Term | None]] = Counter()
    properties: set[Term] = set()
    for document in labelled:
        mentions.update((document.text[slice(*each.span)], each.class_, each.entity) for each in document.mentions)
        properties.update(fact.predicate for fact in document.facts)
    return mentions, properties


def _closed_types(typings: Iterable[tuple[Term, Term]], classes: Classes) -> dict[Term, frozenset[Term]]:
    """Entities with the same types share one set, which keeps a million of them small."""
    direct = defaultdict(list)
    for entity, class_ in typings:
        direct[entity].append(class_)
    closures: dict[frozenset[Term], frozenset[Term]] = {}
    types = {}
    for entity in sorted(direct):
        key = frozenset(direct[entity])
        if key not in closures:
            closures[key] = classes.closure(key)
        types[entity] = closures[key]
    return types


def _expressions(graph: TripleIndex) -> tuple[tuple[Term, str], ...]:
    expressions = tuple((subject, value_of(object_)) for subject, object_ in sorted(graph.pairs(KBC.mentionRegex)))
    for subject, expression in expressions:
        try:
            re.compile(expression)
        except re.error as error:
            raise KbcError(
                f"The kbc:mentionRegex {expression!r} of {subject} is not a regular expression: {error}. "
                "Correct it and load its file again."
            ) from error
    return expressions


def _digest_of(graph: TripleIndex) -> str:
    """A sum of hashes needs no sorting to be independent of order."""
    total = sum(
        int.from_bytes(hashlib.blake2b(f"{subject} {predicate} {object_}".encode(), digest_size=16).digest())
        for predicate, pairs in graph.by_predicate.items()
        for subject, object_ in pairs
    )
    return f"{total:x}"
