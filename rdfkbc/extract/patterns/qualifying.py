"""Gives each occurrence its period and its speaker, whichever extractor paired its mentions."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache

from rdfkbc.evidence.periods import qualifiers_of
from rdfkbc.evidence.reading import Modality, Occurrence, Reading, Source
from rdfkbc.extract.patterns.periods import Periods
from rdfkbc.extract.patterns.quotations import Quotations
from rdfkbc.extract.patterns.scopes import scope_of, scope_of_pair
from rdfkbc.extract.patterns.speakers import Speakers
from rdfkbc.rdf.spellings import find_dates, parse_date
from rdfkbc.rdf.terms import literal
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
    def periods_in(number: int) -> Periods | None:
        return (Periods.may_be_in(sentences[number]) and Periods(sentences[number], text, today)) or None

    @cache
    def speakers_in(number: int) -> Speakers | None:
        return Speakers(sentences[number], text, names[number]) if Speakers.may_be_in(sentences[number]) else None

    has_speakers = bool(reading.occurrences) and any(map(speakers_in, range(len(sentences))))
    quotations = Quotations(text, sentences, speakers_in) if has_speakers else None

    def qualified(occurrence: Occurrence) -> Occurrence:
        left, right = mentions[occurrence.left], mentions[occurrence.right]
        last, is_within, found = max(left, right), left.sentence == right.sentence, []
        if is_within and (periods := periods_in(last.sentence)) and "DATE" not in (left.label, right.label):
            found = qualifiers_of(periods.between(left.head, right.head))
        if quotations:
            speaker, sentence = None, sentences[last.sentence]
            if speakers := speakers_in(last.sentence):
                scope = scope_of_pair(sentence, left.head, right.head) if is_within else scope_of(sentence, last.head)
                speaker = speakers.of(scope, occurrence.modality)
            spans = (min(left, right) if is_within else last).span, last.span
            if not speaker and (attribution := quotations.of(*spans, last.sentence, is_reported=speaker == "")):
                speaker = attribution.speaker
                if attribution.is_allegation and occurrence.modality is Modality.ASSERTED:
                    occurrence = occurrence._replace(modality=Modality.ALLEGED)
            found += [(KBC.speaker, literal(speaker))] if speaker else []
        return occurrence._replace(qualifiers=tuple(sorted(found))) if found else occurrence

    return replace(reading, occurrences=tuple(map(qualified, reading.occurrences)))
