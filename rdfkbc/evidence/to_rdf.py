"""A reading as triples. `from_rdf.py` is the way back, and `docs/extractors.md` describes the schema.

What follows from the parse is left out, such as a mention's tokens, and so is each value that is the default.
"""

from collections.abc import Iterator
from functools import cache, lru_cache

from rdfkbc.evidence.reading import Mention, Modality, Reading, Referent, Source, mention_at, name_of, pattern_term
from rdfkbc.rdf.terms import Term, Triple, digest, iri, literal
from rdfkbc.rdf.vocabulary import KBC, PROV, TRIPLE_ROLES, XSD


def evidence_triples(reading: Reading) -> tuple[list[Triple], list[Triple]]:
    """First what the text may state, and then its context, which only the scorer reads.

    The context is how each mention was found, and the mentions that are in no occurrence. It is as large as the rest.
    """
    document, text = reading.document.id, reading.document.text
    paired = {side for occurrence in reading.occurrences for side in occurrence[:2]}
    paired_referents = {reading.mentions[side].referent for side in paired}
    stated: list[Triple] = []
    context: list[Triple] = []
    terms, met = [], set()
    for index, mention in enumerate(reading.mentions):
        (start, end), referent = mention.span, reading.referents[mention.referent]
        if mention.referent in met:
            term, triples = mention_at(document, mention.span), stated if index in paired else context
            triples.append((term, KBC.corefersWith, referent.term))
        else:
            met.add(mention.referent)
            term, triples = referent.term, stated if mention.referent in paired_referents else context
            triples += _priors(referent) if len(referent.meanings) > 1 else ()
            if referent.name != name_of(text, mention.span):
                context.append((term, KBC.fullName, literal(referent.name)))
            if referent.label != mention.label:
                context.append((term, KBC.referentLabel, _word(referent.label)))
        terms.append(term)
        triples += (term, KBC.start, _integer(start)), (term, KBC.end, _integer(end))
        triples += [(term, KBC.means, meaning.term) for meaning in referent.meanings]
        context += _features(term, mention)

    occurs, left, right = KBC.occurs, KBC.left, KBC.right  # looked up once, for millions of occurrences
    for occurrence in reading.occurrences:
        term = reading.occurrence_term(occurrence)
        stated += (
            (pattern_term(occurrence.pattern), occurs, term),
            (term, left, terms[occurrence.left]),
            (term, right, terms[occurrence.right]),
        )
        if occurrence.modality is not Modality.ASSERTED:
            stated.append((term, KBC.modality, KBC[occurrence.modality]))
        for link, value in occurrence.qualifiers:
            stated.append((term, link, value))
        if occurrence.claimed_only:
            context.append((term, KBC.claimedOnly, literal("true", XSD.boolean)))
    return [*stated, *dict.fromkeys([*_claims(reading), *_tags(reading)])], context


def _features(term: Term, mention: Mention) -> Iterator[Triple]:
    yield term, KBC.foundBy, _reasons(mention.source)
    if mention.label:
        yield term, KBC.entityLabel, _word(mention.label)
    if mention.belief != 1:
        yield term, KBC.belief, _decimal(mention.belief)


def _priors(referent: Referent) -> Iterator[Triple]:
    for meaning in referent.meanings:
        triple = referent.term, KBC.means, meaning.term
        node = iri(f"urn:rdfkbc:meaning:{digest(*triple)}")
        for role, term in zip(TRIPLE_ROLES, triple, strict=True):
            yield node, role, term
        yield node, KBC.confidence, _decimal(meaning.prior)


def _claims(reading: Reading) -> Iterator[Triple]:
    for claim in reading.claims:
        occurrence = reading.occurrence_term(reading.occurrences[claim.occurrence])
        node = iri(f"urn:rdfkbc:claimed:{digest(occurrence, repr(claim[1:]))}")
        yield node, KBC.occurrence, occurrence
        yield node, KBC.forProperty, claim.property
        yield node, PROV.wasAttributedTo, claim.extractor
        if claim.confidence is not None:
            yield node, KBC.confidence, _decimal(claim.confidence)


def _tags(reading: Reading) -> Iterator[Triple]:
    for tag in reading.tags:
        node = iri(f"urn:rdfkbc:tagging:{digest(reading.document.id, repr(tuple(tag)))}")
        yield node, KBC.start, _integer(tag.span[0])
        yield node, KBC.end, _integer(tag.span[1])
        yield node, PROV.wasAttributedTo, tag.extractor
        yield node, KBC.confidence, _decimal(tag.confidence)
        if tag.class_:
            yield node, KBC.forClass, tag.class_


def _integer(number: int) -> Term:
    return f'"{number}"^^{XSD.integer}'


def _decimal(number: float) -> Term:
    """Spelled as Oxigraph spells it."""
    return literal(f"{number:.12f}".rstrip("0").rstrip("."), XSD.decimal)


_word = lru_cache(maxsize=1024)(literal)


@cache
def _reasons(source: Source) -> Term:
    return literal(" ".join(str(reason.name).lower() for reason in source))
