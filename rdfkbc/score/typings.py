"""Hands taggers' mentions to the reasoner, as occurrences that state `rdf:type` of a thing and a class."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rdfkbc.documents.document import Document, FoundMention
from rdfkbc.evidence.reading import Meaning, Reading, Referent
from rdfkbc.extract.mentions.events import is_trigger
from rdfkbc.extract.text import unwrap
from rdfkbc.knowledge import Knowledge
from rdfkbc.knowledge.tags import with_classes
from rdfkbc.link.names import core_key
from rdfkbc.rdf.terms import Term, digest, iri, is_literal
from rdfkbc.rdf.vocabulary import KBC, RDF
from rdfkbc.score.candidates import add_referent
from rdfkbc.score.proposals import Passage, Proposals
from rdfkbc.store.manifest import ModelKind

_SUREST, _LABELLED = 0.99, 0.999
"""A CRF is too sure of itself, and must not outweigh all else."""
_THRESHOLD = 0.27
"""The tagger has made its choice, so a mention somewhat below even odds still wins unless it is contradicted."""


def add_typings(proposals: Proposals, knowledge: Knowledge, readings: Sequence[Reading], base: str) -> None:
    """Only if a tagger has been at work. The classes that the trained reader gives are just a step to its facts."""
    taggers = {tag.extractor for reading in readings for tag in reading.tags if tag.class_}
    if not (taggers := {extractor for extractor in taggers if extractor not in ModelKind.READER.namespace}):
        return
    classes = {}
    for reading in (each for each in readings if each.sentences):
        document = reading.document
        referents = {mention.span: reading.referents[mention.referent] for mention in reading.mentions}
        starts, met = [sentence.span[0] for sentence in reading.sentences], set()
        found = defaultdict[FoundMention, set[Term]](set)
        for tag in (each for each in reading.tags if each.extractor in taggers):
            found[FoundMention(tag.span, tag.confidence, tag.class_)].add(tag.extractor)
        for mention, class_, is_labelled in _as_labelled(found, with_classes(document, knowledge.tags)):
            span = mention.span
            first, last = (reading.sentences[max(bisect_right(starts, at) - 1, 0)] for at in (span[0], span[1] - 1))
            name, place = unwrap(document.text[slice(*span)]), digest(document.id, str(span))
            referent = referents.get(span)
            if is_trigger(mention, first, knowledge):
                referent = _new_referent(place, name, f"{base}event/{digest(place, name)}")
            elif not referent or any(is_literal(meaning.term) for meaning in referent.meanings):
                referent = _new_referent(place, name, f"{base}thing/{digest(core_key(name), class_)}")
            if referent.term not in met:
                met.add(referent.term)
                add_referent(proposals, referent, document.id)

            occurrence = iri(f"urn:rdfkbc:occurrence:{digest(place, class_)}")
            classes[class_] = iri(f"urn:rdfkbc:referent:{digest(class_)}")
            proposals.certain += [(occurrence, KBC.left, referent.term), (occurrence, KBC.right, classes[class_])]
            proposals.passages[occurrence] = Passage(document.id, span, span, (first.span[0], last.span[1]))
            chance = _LABELLED if is_labelled else min(max(mention.probability, 1 - _SUREST), _SUREST)
            weight = round(math.log(chance / (1 - chance)), 2)
            proposals.weighted[occurrence, KBC.states, RDF.type] = weight
            proposals.thresholds.setdefault(RDF.type, _THRESHOLD)
            if not is_labelled:
                proposals.attributions[occurrence] = proposals.attributions.get(occurrence, set()) | found[mention]
    proposals.certain += [(referent, KBC.means, class_) for class_, referent in classes.items()]


def _new_referent(place: str, name: str, address: str) -> Referent:
    meaning = Meaning(iri(address), 1.0, is_new=True)
    return Referent(iri(f"urn:rdfkbc:tagged:{digest(place, address)}"), name, "", (meaning,))


def _as_labelled(found: Iterable[FoundMention], document: Document) -> Iterator[tuple[FoundMention, Term, bool]]:
    """Labels overrule the tagger on their own words, and wherever they are complete for the class."""
    labels = sorted({(each.span, each.class_) for each in document.mentions if each.class_})
    yield from ((FoundMention(span, 1.0, class_), class_, True) for span, class_ in labels)
    taken = {place for span, _ in labels for place in range(*span)}
    for mention in found:
        (start, end), class_ = mention.span, mention.class_
        regions = (each for each in document.complete if each.span[0] <= start and end <= each.span[1])
        if class_ and taken.isdisjoint(range(start, end)) and not any(class_ in each.terms for each in regions):
            yield mention, class_, False
