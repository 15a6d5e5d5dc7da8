"""A labelled document as the reader sees it, which needs no rule to find a mention or to pair two."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from itertools import permutations

from rdfkbc.evidence.reading import Meaning, Mention, Occurrence, Reading, Referent, Source, head_of, tokens_of

_MOST_PAIRED = 40


def with_all_pairs(reading: Reading) -> Reading:
    """The labelled spans replace the mentions that they overlap, and every two of a sentence make an occurrence."""
    document, referents = reading.document, list(reading.referents)
    sides = (side for fact in document.facts for side in (fact.subject, fact.object) if isinstance(side, tuple))
    entities = dict.fromkeys(sides) | {mention.span: mention.entity for mention in document.mentions}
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
    pairs = (pair for indices in by_sentence.values() for pair in permutations(indices[:_MOST_PAIRED], 2))
    occurrences = tuple(Occurrence(left, right, "") for left, right in pairs)
    return replace(reading, mentions=tuple(ordered), referents=tuple(referents), occurrences=occurrences)
