"""Long lists of names, whose items all stand in one relation to the rest of the sentence.

The parser loses its way in them, and the longest are cut before it sees them. But it does tie the first item to what
precedes the list and the last to what follows it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rdfkbc.evidence.reading import Mention, Occurrence, Sentence, Source
from rdfkbc.extract.text import LONG_LIST

_JOINTS = ((",",), (";",), (",", "and"), (",", "or"), (";", "and"), ("and",), ("or",), ("nor",), (",", "nor"))
_NAMED = Source.NAME | Source.ENTITY | Source.TITLE


def spread_over_lists(
    occurrences: list[Occurrence], sentences: Sequence[Sentence], mentions: Sequence[Mention]
) -> list[Occurrence]:
    """Gives every item of a long list the occurrences of its ends, in place of what the parser made of it."""
    lists = list(_lists(sentences, mentions))
    if not lists:
        return occurrences
    by_pair = {each[:2]: each for each in occurrences}
    by_mention = defaultdict(list)
    for each in occurrences:
        by_mention[each.left].append(each)
        by_mention[each.right].append(each)
    for items in lists:
        start, end = mentions[items[0]].span[0], mentions[items[-1]].span[1]
        for item in items[1:-1]:
            for each in by_mention[item]:
                by_pair.pop(each[:2], None)
        for model, others in ((items[0], items[1:]), (items[-1], items[:-1])):
            for each in by_mention[model]:
                side, partner = ("left", mentions[each.right]) if each.left == model else ("right", mentions[each.left])
                if partner.span[1] <= start if model == items[0] else end <= partner.span[0]:
                    for item in others:
                        if mentions[item].referent != partner.referent:
                            copy = each._replace(left=item) if side == "left" else each._replace(right=item)
                            by_pair[copy[:2]] = copy
    return list(by_pair.values())


def _lists(sentences: Sequence[Sentence], mentions: Sequence[Mention]) -> Iterator[list[int]]:
    """The mentions, by index, that only commas part, up to the one after the closing "and"."""
    names = [index for index, mention in enumerate(mentions) if mention.source & _NAMED]
    longest = {(mentions[index].sentence, mentions[index].first): index for index in names}
    listed = -1
    for first in longest.values():
        if mentions[first].span[0] < listed:
            continue
        items, is_closed = [first], False
        while not is_closed:
            number, stop = mentions[items[-1]].sentence, mentions[items[-1]].stop
            words = sentences[number].words
            for joint in _JOINTS:
                after = stop + len(joint)
                place = (number, after) if after < len(words) else (number + 1, 0)
                if words[stop:after] == joint and place in longest:
                    items.append(longest[place])
                    is_closed = joint[-1].isalpha()
                    break
            else:
                break
        if len(items) >= LONG_LIST:
            listed = mentions[items[-1]].span[1]
            yield items
