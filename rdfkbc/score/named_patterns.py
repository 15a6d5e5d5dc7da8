"""Another tool's patterns, such as `:married`. The scorer goes by the parse, and leaves these to the rules."""

from collections.abc import Iterable, Mapping, Sequence

from rdfkbc.evidence.reading import Reading
from rdfkbc.rdf.terms import Term
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.score.candidates import add_referent
from rdfkbc.score.proposals import Passage, Proposals


def add_named_patterns(
    proposals: Proposals, readings: Iterable[Reading], patterns: Mapping[Term, Sequence[Term]]
) -> None:
    """Emit the occurrences that have one of these patterns, which are listed by occurrence."""
    for reading in readings if patterns else ():
        for occurrence in reading.occurrences:
            if (term := reading.occurrence_term(occurrence)) not in patterns:
                continue
            proposals.certain += [(pattern, KBC.occurs, term) for pattern in patterns[term]]
            proposals.certain += [triple for triple in reading.occurrence_triples(occurrence) if triple[0] == term]
            spans = reading.mentions[occurrence.left].span, reading.mentions[occurrence.right].span
            proposals.passages[term] = Passage(reading.document.id, *spans, reading.quote(occurrence))
            for side in (occurrence.left, occurrence.right):
                add_referent(proposals, reading.referent_of(side), reading.document.id)
