"""The stretches of a sentence that look like a name, a noun phrase or a number, as ranges of tokens."""

from collections.abc import Iterator
from itertools import groupby

from rdfkbc.extract.english import (
    ARTICLES,
    CALENDAR,
    FUNCTION_WORDS,
    GENERATIONS,
    HONORIFICS,
    LEGAL_FORMS,
    NAME_LINKS,
    NAME_PARTICLES,
    ROLES,
)
from rdfkbc.extract.reading import Sentence

Range = tuple[int, int]

_VALUE_LABELS = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"})
_POSSESSIVES = ("'s", "\N{RIGHT SINGLE QUOTATION MARK}s")
_LONGEST_TITLE = 12


def recognised_entities(sentence: Sentence) -> Iterator[tuple[Range, str]]:
    """The recogniser's names, without the articles, titles and punctuation that it tends to include."""
    words, pos = sentence.words, sentence.pos
    for first, stop, label in sentence.entities:
        if label in _VALUE_LABELS:
            continue
        stop = next(
            (index for index in range(first + 1, stop) if words[index] == "(" and ")" not in words[index:stop]), stop
        )
        while first < stop and (words[first] in ARTICLES or pos[first] == "PUNCT" or _bare(words[first]) in HONORIFICS):
            first += 1
        while first < stop and (words[stop - 1] in _POSSESSIVES or not any(map(str.isalnum, words[stop - 1]))):
            stop -= 1
        if first < stop and not _is_no_name(words[first:stop]):
            yield (first, stop), label


def capitalised_runs(sentence: Sentence, capitalises_nouns: bool) -> list[Range]:
    """Adjacent capitalised words, with the numbers, hyphens and particles that belong in a name."""
    words, pos = sentence.words, sentence.pos
    inside = [
        word[0].isupper() or (word[0].isalnum() and not word.islower() and word.lower() != word) for word in words
    ]
    for index, word in enumerate(words):
        is_opening = index == 0 or words[index - 1] in ('"', "“", ":", "•")
        if (
            inside[index]
            and (is_opening or capitalises_nouns)
            and pos[index] != "PROPN"
            and word[1:] == word[1:].lower()
        ):
            follows = not capitalises_nouns and inside[index + 1 : index + 2] == [True]
            inside[index] = follows and word.lower() not in FUNCTION_WORDS and pos[index] in ("NOUN", "ADJ")
        elif word == "I" or (word.lower() in CALENDAR and not _is_in_entity(sentence, index)):
            inside[index] = False
    for index in range(1, len(words)):
        word, has_next = words[index], index + 1 < len(words)
        if inside[index - 1] and not inside[index]:
            is_glued = has_next and sentence.ends[index - 1] + len(word) == sentence.starts[index + 1]
            if word in NAME_PARTICLES or (word == "-" and is_glued):
                after = index + 1 + (has_next and words[index + 1] in NAME_PARTICLES)
                if after < len(words) and (inside[after] or words[after].isdigit()):
                    inside[index : after + 1] = [True] * (after + 1 - index)
            elif word == "," and has_next and _bare(words[index + 1]) in LEGAL_FORMS | GENERATIONS:
                inside[index] = inside[index + 1]
            elif word[0].isdigit() and not _is_in_value(sentence, index) and sentence.heads[index] <= index:
                inside[index] = True
    return _runs(inside)


def without_roles(sentence: Sentence, run: Range) -> Iterator[Range]:
    """ "Acme CEO Ann Lee" holds two names, and "Vice President" none."""
    first, stop = run
    words = sentence.words
    if _is_no_name(words[first:stop]):
        return
    roles = [
        _bare(word) in ROLES and not _is_in_entity(sentence, index)
        for index, word in enumerate(words[first:stop], first)
    ]
    roles[0] |= _bare(words[first]) in HONORIFICS
    for start, end in _runs([not is_role for is_role in roles]):
        if words[first + start][0].isalnum() and words[first + end - 1][0].isalnum():
            yield first + start, first + end


def linked_runs(sentence: Sentence, runs: list[Range]) -> Iterator[Range]:
    """Runs joined by small words, as in "Bank of the West" or "Ann's Hardware"."""
    words = sentence.words
    for position, (first, stop) in enumerate(runs):
        if _bare(words[stop - 1]) in ROLES:
            continue
        for start, end in runs[position + 1 : position + 3]:
            link = words[stop:start]
            if link not in (("of",), ("of", "the"), ("for",), ("'s",)) or end - first > _LONGEST_TITLE:
                break
            if link[0] == "of" or not _is_in_entity(sentence, stop - 1):
                yield first, end
            stop = end


def titles(sentence: Sentence) -> Iterator[Range]:
    """What stands in quotation marks, and the words in title case that open a sentence up to its verb."""
    words = sentence.words
    marks = [index for index, word in enumerate(words) if word in ('"', "“", "”")]
    for opening, closing in zip(marks[::2], marks[1::2], strict=False):
        stop = closing - (words[closing - 1] in (",", "."))
        if 0 < stop - opening - 1 <= _LONGEST_TITLE and _is_title_case(words[opening + 1 : stop], allowed=1):
            yield opening + 1, stop
    for stop in range(1, min(len(words), _LONGEST_TITLE + 1)):
        if words[stop] in ("(", "is", "was") or (words[stop].islower() and sentence.pos[stop] in ("VERB", "AUX")):
            title = words[: stop - (words[stop - 1] == ",")]
            is_defined = words[stop] in ("(", "is", "was") and "," not in title
            if title and _is_title_case(title, allowed=0) and not _is_no_name(title) and marks[:1] != [0]:
                is_phrase = sentence.pos[0] in ("ADP", "SCONJ", "ADV", "PRON") or "and" in title or "," in title
                is_noun = len(title) == 1 and sentence.pos[0] != "PROPN"
                if (is_defined and words[stop] != "was") or not (is_phrase or is_noun):
                    yield 0, len(title)
            break


def noun_phrases(sentence: Sentence) -> Iterator[Range]:
    """Each common noun with the nouns and adjectives right before it."""
    words, pos, heads = sentence.words, sentence.pos, sentence.heads
    for index, word in enumerate(words):
        if (
            pos[index] in ("NOUN", "PROPN")
            and sentence.deps[index] != "compound"
            and word[1:].islower()
            and len(word) > 2
        ):
            if index and not word.islower() and pos[index] == "PROPN":
                continue
            first = index
            while first and first - 1 < heads[first - 1] <= index and words[first - 1][1:].islower():
                if pos[first - 1] not in ("NOUN", "ADJ") or (first > 1 and not words[first - 1].islower()):
                    break
                first -= 1
            yield first, index + 1


def numbers(sentence: Sentence) -> Iterator[Range]:
    """Runs of number words, with the currency sign before them."""
    for first, stop in _runs([tag == "NUM" for tag in sentence.pos]):
        if sentence.words[first:stop] != ("one",):
            yield first - (first > 0 and sentence.words[first - 1][-1] in "$£€¥"), stop


def _runs(flags: list[bool]) -> list[Range]:
    runs, position = [], 0
    for flag, group in groupby(flags):
        length = len(list(group))
        if flag:
            runs.append((position, position + length))
        position += length
    return runs


def _bare(word: str) -> str:
    return word.lower().rstrip(".")


def _is_no_name(words: tuple[str, ...]) -> bool:
    if len(words) == 1 and words[0].isupper() and len(words[0]) > 1:
        return _bare(words[0]) in ROLES
    return all(
        word in ROLES or word in FUNCTION_WORDS or word in CALENDAR or word in LEGAL_FORMS or word == "-"
        for word in map(_bare, words)
    )


def _is_title_case(words: tuple[str, ...], allowed: int) -> bool:
    lower = sum(word.isalpha() and word.islower() and word not in NAME_LINKS for word in words)
    return (
        words[0][0].isalnum()
        and not words[0].islower()
        and lower <= allowed
        and words[-1] not in NAME_LINKS
        and any(word[0].isupper() for word in words)
    )


def _is_in_entity(sentence: Sentence, index: int) -> bool:
    return any(first <= index < stop and label not in _VALUE_LABELS for first, stop, label in sentence.entities)


def _is_in_value(sentence: Sentence, index: int) -> bool:
    return any(first <= index < stop and label == "DATE" for first, stop, label in sentence.entities)
