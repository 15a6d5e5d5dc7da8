"""A labelled document as the reader sees it, which needs no rule to find a mention or to pair two."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from itertools import permutations

from rdfkbc.evidence.reading import Meaning, Mention, Occurrence, Reading, Referent, Source, head_of, tokens_of

_MOST_PAIRED = 40
_FIRST_NAMED = 5
"""So many of a document's first arguments may be its topic, and are paired with all the others."""


def with_all_pairs(reading: Reading) -> Reading:
    """The labelled spans replace the mentions that they overlap, and every two of a sentence make an occurrence.

    Across sentences, those do that may be the arguments of a labelled fact.
    """
    document, referents = reading.document, list(reading.referents)
    sides = dict.fromkeys(side for fact in document.facts for side in (fact.subject, fact.object))
    entities = dict.fromkeys(side for side in sides if isinstance(side, tuple)) | {
        mention.span: mention.entity for mention in document.mentions
    }
    labelled = {offset for span in entities for offset in range(*span)}
    mentions = {
        each.span: each
        for each in reading.mentions
        if labelled.isdisjoint(range(*each.span)) or (each.span in entities and not entities[each.span])
    }
    starts = [sentence.span[0] for sentence in reading.sentences]
    for span, entity in entities.items():
        if span in mentions or (number := bisect_right(starts, span[0]) - 1) < 0:
            continue
        first, stop = tokens_of(sentence := reading.sentences[number], span)
        if first < stop:
            head = head_of(sentence, first, stop)
            mentions[span] = Mention(span, number, first, stop, head, "", Source.MODEL, len(referents))
            referents.append(Referent("", "", "", (Meaning(entity or "", 1.0, is_new=not entity),)))

    ordered, by_sentence = sorted(mentions.values()), defaultdict(list)
    for index, mention in enumerate(ordered):
        by_sentence[mention.sentence].append(index)
    pairs = {pair for indices in by_sentence.values() for pair in permutations(indices[:_MOST_PAIRED], 2)}
    arguments = [
        index
        for index, each in enumerate(ordered)
        if each.span in sides
        or Source.VALUE in each.source
        or any(meaning.term in sides for meaning in referents[each.referent].meanings)
    ]
    for place, one in enumerate(arguments):
        for other in arguments[place + 1 : None if place < _FIRST_NAMED else place + _MOST_PAIRED]:
            pairs |= {(one, other), (other, one)}
    occurrences = tuple(Occurrence(left, right, "") for left, right in sorted(pairs))
    return replace(reading, mentions=tuple(ordered), referents=tuple(referents), occurrences=occurrences)
