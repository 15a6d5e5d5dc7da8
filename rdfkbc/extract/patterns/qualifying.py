"""Gives each occurrence its period and its speaker, whichever extractor paired its mentions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from rdfkbc.evidence.reading import Occurrence, Reading, Source
from rdfkbc.extract.patterns.periods import Periods
from rdfkbc.extract.patterns.scopes import scope_of, scope_of_pair
from rdfkbc.extract.patterns.speakers import Speakers
from rdfkbc.rdf.spellings import find_dates, parse_date
from rdfkbc.rdf.terms import Term, literal
from rdfkbc.rdf.vocabulary import KBC


def with_qualifiers(reading: Reading, text: str) -> Reading:
    """`text` is the document's, blanked out."""
    sentences, mentions = reading.sentences, reading.mentions
    dated = re.sub(r"(?<=\d)T", " ", reading.document.date or "")  # of an instant, the day
    today = parse_date(dated) or next((date for _, _, date in find_dates(dated)), None)
    names: dict[int, dict[int, str]] = defaultdict(dict)
    for mention in sorted(mentions, key=lambda each: each.stop - each.first):
        if mention.source not in Source.PHRASE | Source.VALUE:
            names[mention.sentence][mention.head] = reading.referents[mention.referent].name

    @cache
    def readers(number: int) -> tuple[Periods | None, Speakers | None]:
        sentence = sentences[number]
        periods = Periods(sentence, text, today) if Periods.may_be_in(sentence) else None
        return periods or None, Speakers(sentence, text, names[number]) if Speakers.may_be_in(sentence) else None

    def qualifiers(occurrence: Occurrence) -> Iterator[tuple[Term, Term]]:
        left, right = mentions[occurrence.left], mentions[occurrence.right]
        last = max(left, right)
        (periods, speakers), sentence = readers(last.sentence), sentences[last.sentence]
        is_within = left.sentence == right.sentence
        if periods and is_within and "DATE" not in (left.label, right.label):
            yield from periods.between(left.head, right.head).qualifiers()
        if speakers:
            scope = scope_of_pair(sentence, left.head, right.head) if is_within else scope_of(sentence, last.head)
            if speaker := speakers.of(scope, occurrence.modality):
                yield KBC.speaker, literal(speaker)

    occurrences = (
        each._replace(qualifiers=tuple(sorted(found))) if (found := list(qualifiers(each))) else each
        for each in reading.occurrences
    )
    return replace(reading, occurrences=tuple(occurrences))
