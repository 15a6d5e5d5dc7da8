"""The stretches of a sentence that look like a name, a noun phrase or a number, as ranges of tokens."""

import re
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from itertools import groupby

from rdfkbc.evidence.reading import Sentence
from rdfkbc.extract.language import english
from rdfkbc.extract.language.countries import DEMONYMS
from rdfkbc.link.names import GENERATIONS, HONORIFICS, LEGAL_FORMS
from rdfkbc.link.sorts import NOUN_SORTS

Range = tuple[int, int]

_VALUE_LABELS = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"})
_TRAILING = english.NAME_LINKS | {"'s"}
_QUOTES = ('"',)
_LINKS = (("of",), ("of", "the"), ("for",), ("'s",), ("the",))
_NO_NAMES = english.ROLES | english.FUNCTION_WORDS | english.CALENDAR | LEGAL_FORMS | {"-", "&"}
_AFTER_COMMA = LEGAL_FORMS | GENERATIONS
_TITLES = english.ROLES | {"lady", "lord"}
_COMMON = english.ROLES.union(NOUN_SORTS)
_ATTRIBUTIVE = ("compound", "nmod", "amod")
_LONGEST_TITLE = 12
_NUMERAL = re.compile(r"[\d.,]+(?:bn|m|k)|(?:[-\N{MINUS SIGN}]|[A-Z]{1,2}\$)\d[\d.,]*(?:bn|m|k)?")


class Shapes:
    def __init__(self, sentence: Sentence, capitalises_nouns: bool, capitals: AbstractSet[str]) -> None:
        """`capitals` are the words that the document capitalises in the middle of a sentence."""
        self._capitals = capitals
        self._sentence, self._words, self._pos = sentence, sentence.words, sentence.pos
        self._bare = [word.lower().rstrip(".") for word in sentence.words]
        self._labels = [""] * len(sentence.words)
        for first, stop, label in sentence.entities:
            self._labels[first:stop] = [label] * (stop - first)
        self._runs = _runs(self._in_names(capitalises_nouns))

    def entities(self) -> Iterator[tuple[Range, str]]:
        """The recogniser's names, without the articles, titles and punctuation that it tends to include."""
        words = self._words
        for first, stop, label in self._sentence.entities:
            if label in _VALUE_LABELS:
                continue
            leading = english.ROLES if label == "PERSON" else HONORIFICS
            if (name := self._after_title(first, stop)) is not None:
                first, label = name, "PERSON"
            stop = next((index for index in range(first + 1, stop) if words[index] == "("), stop)
            stop = self._without_honours(first, stop)
            while first < stop - 1 and (self._is_article(first) or self._bare[first] in leading):
                first += 1
            while first < stop and not _is_wordy(words[first]):
                first += 1
            while first < stop and (words[stop - 1] in _TRAILING or not _is_wordy(words[stop - 1])):
                stop -= 1
            if first < stop and self._is_name(first, stop):
                yield (first, stop), label

    def runs(self) -> Iterator[Range]:
        """Adjacent capitalised words. "Acme CEO Ann Lee" holds two names, and "Vice President" none."""
        for first, stop in self._runs:
            if self._is_name(first, stop):
                is_role = [self._is_role(index) for index in range(first, stop)]
                if (name := self._after_title(first, stop)) is not None:
                    is_role[name - first - 1] = True
                for start, end in _runs([not flag for flag in is_role]):
                    is_clean = self._words[first + start][0].isalnum() and self._words[first + end - 1][0].isalnum()
                    is_rank = end - start == 1 < stop - first and self._bare[first + start] in english.VAGUE_MODIFIERS
                    if is_clean and not is_rank:
                        yield first + start, self._without_honours(first + start, first + end)

    def linked_runs(self, offices: bool) -> Iterator[Range]:
        """Runs joined by small words: "Bank of the West", and if offices are wanted "President of Peru"."""
        for position, (first, stop) in enumerate(self._runs):
            if self._bare[stop - 1] in english.ROLES and not offices:
                continue
            for start, end in self._runs[position + 1 : position + 3]:
                link = self._words[stop:start]
                if link not in _LINKS or end - first > _LONGEST_TITLE:
                    break
                is_one = link == ("'s",) and (self._bare[first] == "st" or self._is_bare_noun(start, end))
                if link[0] != "of" and self._labels[stop - 1] in ("PERSON", "ORG", "GPE") and not is_one:
                    break
                if link[0] == "of" and self._labels[stop - 1] == "PERSON" and stop - first > 1:
                    break
                yield first, end
                stop = end

    def numbered_runs(self) -> Iterator[Range]:
        """Runs with the number that belongs to them: "11 Diagonal Street", "the 1st Cavalry", "2033 Basilea"."""
        sentence = self._sentence
        for first, stop in self._runs:
            if not first or not self._words[number := first - 1][0].isdigit() or self._is_date(number):
                continue
            is_attached = number == 0 or first <= sentence.heads[number] < stop
            is_whole = sentence.tags[stop - 1] == "NNP" and sentence.deps[stop - 1] not in _ATTRIBUTIVE
            is_person = stop - first > 1 and self._labels[first] == "PERSON"
            if is_attached and is_whole and not is_person and self._is_name(first, stop):
                yield number, stop

    def bracketed_names(self) -> Iterator[Range]:
        """Two words in brackets after a noun, of which only the first has a capital: "the pear (Pyrus communis)"."""
        words = self._words
        for first in range(2, len(words) - 2):
            if words[first - 1] == "(" and words[first + 2] in (")", ",", "or") and words[first].istitle():
                is_foreign = self._pos[first] == "PROPN" and self._pos[first + 1] in ("NOUN", "PROPN", "X")
                if is_foreign and words[first + 1].islower() and self._labels[first] != "NORP":
                    yield first, first + 2

    def named_kinds(self) -> Iterator[Range]:
        """A common noun with the name that tells which is meant: "Amatriciana sauce", "president of Peru"."""
        sentence, words = self._sentence, self._words
        for first, stop in self._runs:
            if not self._is_name(first, stop):
                continue
            if first > 1 and words[first - 1] == "of" and words[first - 2] in english.ROLES:
                yield first - 2, stop
            if sentence.heads[stop - 1] == stop and sentence.tags[stop] == "NN" and words[stop] not in english.ROLES:
                is_person = self._labels[stop + 1 : stop + 2] == ["PERSON"] or self._describes_a_name(stop)
                if not is_person and sentence.deps[stop] not in _ATTRIBUTIVE:
                    yield first + (self._labels[first] == "NORP" != self._labels[stop - 1]), stop + 1

    def quoted_titles(self) -> Iterator[Range]:
        marks = [index for index, word in enumerate(self._words) if word in _QUOTES]
        for opening, closing in zip(marks[::2], marks[1::2], strict=False):
            stop = closing - (self._words[closing - 1] in (",", "."))
            is_short = 0 < stop - opening - 1 <= _LONGEST_TITLE
            if is_short and self._opens_name(opening + 1) and self._lower_case_words(opening + 1, stop) <= 1:
                yield opening + 1, stop

    def opening_title(self) -> Range | None:
        """The words before the main verb or a bracket, if they read as one name: "Who Framed Roger Rabbit is"."""
        words, pos = self._words, self._pos
        verbs = (index for index, word in enumerate(words) if word.islower() and pos[index] in ("VERB", "AUX"))
        verb = next((index for index in verbs if index and words[index][0] != "'"), 0)
        stop = next((index for index in range(verb) if words[index] == "("), verb)
        stop = self._without_honours(0, stop)
        while stop and (
            words[stop - 1] in (",", ";", ":", "'ll", "'d") or (pos[stop - 1] == "ADV" and words[stop - 1].islower())
        ):
            stop -= 1
        if (
            not 0 < stop <= _LONGEST_TITLE
            or any(word in _QUOTES for word in words[:stop])
            or not self._is_name(0, stop)
        ):
            return None
        is_apposed = any(words[index - 1] == "," and words[index] in english.ARTICLES for index in range(1, stop))
        if not self._opens_name(0) or words[stop - 1] in english.NAME_LINKS or is_apposed:
            return None
        copula = next((index for index in range(stop, len(words) - 1) if words[index] in ("is", "was")), None)
        is_defined = copula is not None and (copula == stop or words[copula - 1] in (")", ","))
        is_defined = is_defined and words[(copula or 0) + 1] in english.ARTICLES
        if self._bare[0] in english.CLAUSE_OPENERS and not (is_defined and self._is_main_verb(copula or 0)):
            return None
        is_dated = not english.CALENDAR.isdisjoint(self._bare[1:stop]) and self._labels[stop - 1] == "DATE"
        if not is_defined and (is_dated or self._after_title(0, stop) is not None):
            return None
        if self._lower_case_words(0, stop):
            is_foreign = all(pos[index] in ("PROPN", "X") for index in range(stop) if words[index].islower())
            return (0, stop) if is_foreign and stop <= 5 else None
        is_plain = (
            "," not in words[:stop]
            and self._sentence.deps[0] != "npadvmod"
            and (pos[0] not in ("ADP", "ADV", "PRON", "AUX") or stop > 4)
            and not (self._sentence.deps[0] in ("prep", "advcl") and self._sentence.heads[0] >= stop)
        )
        is_several = "and" in words[:stop] and words[verb] not in ("is", "was")
        is_named = stop > 1 or pos[0] == "PROPN"
        return (0, stop) if is_defined or (is_plain and is_named and not is_several) else None

    def nicknamed(self) -> Iterator[Range]:
        """A person's name around a nickname: Sarah "Sally" Jerome."""
        words = self._words
        for (first, stop), (start, end), (last, after) in zip(self._runs, self._runs[1:], self._runs[2:], strict=False):
            is_around = (start, end, last) == (stop + 1, stop + 2, stop + 3)
            is_marked = is_around and words[stop] in (*_QUOTES, "(") and words[end] in (*_QUOTES, ")")
            if is_marked and (self._labels[first] == "PERSON" or self._bare[first] in english.GIVEN_NAMES):
                yield first, after

    def heading(self) -> Range | None:
        """The whole sentence but for a closing bracket, if it is just a name."""
        stop = [*self._words, "("].index("(")
        is_name = 0 < stop <= _LONGEST_TITLE and self._opens_name(0) and not self._lower_case_words(0, stop)
        is_name = is_name and not {"DATE", "TIME"}.issuperset(self._labels[:stop])
        is_bare = self._words[-1][-1] not in ".!?" and "VERB" not in self._pos and "," not in self._words[:stop]
        is_byline = self._bare[0] == "by" and self._labels[1:2] == ["PERSON"]
        return (0, stop) if is_name and is_bare and not is_byline and _is_wordy(self._words[stop - 1]) else None

    def described_subject(self) -> Range | None:
        """A name that runs on in common nouns: "The 2007 Miami season was"."""
        subject = next((index for index, dep in enumerate(self._sentence.deps[:9]) if dep.startswith("nsubj")), 0)
        words, pos = self._words, self._pos
        if subject > 1 and words[0] == "The" and not words[1].islower() and pos[subject] == "NOUN":
            is_flat = all(tag in ("NOUN", "PROPN", "ADJ", "NUM", "PART") for tag in pos[1:subject])
            if is_flat and self._labels[1] != "NORP" and pos[subject + 1 : subject + 2] in (("AUX",), ("VERB",)):
                return 1, subject + 1
        return None

    def noun_phrases(self) -> Iterator[Range]:
        """Each common noun with the nouns and adjectives right before it."""
        words, pos, heads = self._words, self._pos, self._sentence.heads
        for index, word in enumerate(words):
            if pos[index] != "NOUN" and not (pos[index] == "PROPN" and (index == 0 or word.islower())):
                continue
            is_title = pos[index] == "NOUN" and self._labels[index + 1 : index + 2] == ["PERSON"]  # "striker Ann Lee"
            is_part = (self._sentence.deps[index] == "compound" and not is_title) or self._is_hyphen(index + 1)
            if not is_part and len(word) > 2 and word[1:].islower():
                first = index
                while first:
                    if self._is_hyphen(first - 1):
                        if pos[first] == "VERB" or not words[first - 2].islower():
                            break
                        first -= 2
                    elif self._is_modifier(first - 1) and first - 1 < heads[first - 1] <= index:
                        first -= 1
                    else:
                        break
                yield first, index + 1

    def numbers(self) -> Iterator[Range]:
        """Runs of number words, with the currency sign before them."""
        # Taggers take "3bn" for a noun, "-5" for punctuation, and "US$" or "°" for a number.
        tagged = zip(self._words, self._pos, strict=True)
        is_number = [(tag == "NUM" and word[-1] not in "$°") or bool(_NUMERAL.fullmatch(word)) for word, tag in tagged]
        for first, stop in _runs(is_number):
            if self._bare[first:stop] != ["one"]:
                yield first - (first > 0 and self._words[first - 1][-1] in "$£€¥"), stop

    def _in_names(self, capitalises_nouns: bool) -> list[bool]:
        """Which words are capitalised as names are, or are the numbers, hyphens and particles among such."""
        words, bare = self._words, self._bare
        inside = [word[0].isalnum() and word.lower() != word and word != "I" and "://" not in word for word in words]
        inside.append(False)
        for index in [index for index, flag in enumerate(inside) if flag]:
            is_opening = index == 0 or words[index - 1] in (*_QUOTES, ":", "•")
            if (is_opening or capitalises_nouns) and self._pos[index] != "PROPN" and words[index].istitle():
                is_content = bare[index] not in english.FUNCTION_WORDS and self._pos[index] in ("NOUN", "ADJ")
                is_adverbial = self._sentence.deps[index] == "npadvmod"
                is_supported = inside[index + 1] or words[index] in self._capitals or self._is_affiliation(index)
                inside[index] = is_content and is_supported and not (capitalises_nouns or is_adverbial)
            elif self._labels[index] == "DATE" and (bare[index] in english.CALENDAR or words[index][-1] == "."):
                inside[index] = inside[index - 1] and not "".join(words[index + 1 : index + 2]).isdigit()
        for index in range(1, len(words)):
            if inside[index - 1] and not inside[index]:
                stop = self._continuation(index, inside)
                inside[index:stop] = [True] * (stop - index)
        return inside

    def _continuation(self, index: int, inside: list[bool]) -> int:
        """Where a name that has reached this uncapitalised word goes on to."""
        words, after = self._words, index
        while self._is_hyphen(after):
            after += 2
        if after > index:
            return after if inside[after - 1] or words[after - 1][0].isdigit() else index
        while after < min(len(words), index + 2) and words[after] in english.NAME_PARTICLES:
            after += 1
        if after > index or (words[index] == "," and self._bare[(after := index + 1) % len(words)] in _AFTER_COMMA):
            return after if inside[after] else index
        is_serial = words[index - 1].isupper() or (
            self._labels[index] != "DATE" and self._sentence.heads[index] < index
        )
        return index + (words[index][0].isdigit() and is_serial)

    def _without_honours(self, first: int, stop: int) -> int:
        """Where "John Ure DL LLD" ends."""
        words, end = self._words, stop
        while (
            end - first > 2
            and words[end - 1].isupper()
            and self._bare[end - 1] not in _AFTER_COMMA
            and 1 < len(words[end - 1]) < 6
        ):
            end -= 1
        is_person = self._labels[first] == "PERSON" or self._bare[first] in english.GIVEN_NAMES
        return end if end < stop and is_person and words[end - 1].istitle() else stop

    def _after_title(self, first: int, stop: int) -> int | None:
        """Where the person's name starts that follows a title within a stretch: "Ohio Gov. Ann Lee", "Lady Ann Lee"."""
        words, bare = self._words, self._bare
        for index in range(stop - 2, first - 1, -1):
            is_given = bare[index + 1] in english.GIVEN_NAMES
            is_nationality = is_given and index <= first + 1 and bare[index] in DEMONYMS
            if words[index][0].isupper() and (bare[index] in _TITLES or is_nationality):
                name = words[index + 1 : stop]
                is_full = len(name) > 1 or (bare[index] in english.TITLES and words[index][-1] == ".")
                is_plain = all(word[0].isupper() for word in name) and bare[stop - 1] not in _COMMON
                is_officer = index > first and words[index].isupper() and name[0].istitle()
                is_person = self._labels[stop - 1] == "PERSON" or (len(name) <= 3 and (is_given or is_officer))
                return index + 1 if is_full and is_plain and is_person else None
        return None

    def _is_affiliation(self, index: int) -> bool:
        """Whether it opens "Hull striker Ann Lee", where its capital tells nothing and its tag is a guess."""
        following = self._pos[index : index + 3]
        return following == ("NOUN", "NOUN", "PROPN") and self._labels[index + 2] == "PERSON"

    def _describes_a_name(self, noun: int) -> bool:
        """As in "Ann is a French writer", but not in "the currency is the Mexican peso"."""
        heads, deps = self._sentence.heads, self._sentence.deps
        subjects = (index for index, dep in enumerate(deps) if dep == "nsubj" and heads[index] == heads[noun])
        return deps[noun] == "appos" or (deps[noun] == "attr" and any(self._pos[each] != "NOUN" for each in subjects))

    def _is_bare_noun(self, first: int, stop: int) -> bool:
        return stop - first == 1 and self._bare[first] in NOUN_SORTS

    def _is_date(self, number: int) -> bool:
        """As in "the June 11 Times" and "in 1990 Acme", but not in "the 1936 Olympics"."""
        is_timed = self._labels[number] == "DATE" and self._pos[number - 1] == "ADP"
        return number > 0 and (is_timed or self._labels[number - 1] == "DATE")

    def _is_hyphen(self, index: int) -> bool:
        sentence = self._sentence
        is_inner = 0 < index < len(self._words) - 1 and self._words[index] == "-"
        return is_inner and sentence.ends[index - 1] == sentence.starts[index] and _is_wordy(self._words[index + 1])

    def _is_modifier(self, index: int) -> bool:
        word = self._words[index]
        is_common = word.islower() or (index == 0 and word.istitle())
        is_vague = self._bare[index] in english.VAGUE_MODIFIERS or self._labels[index] == "ORDINAL"
        return is_common and not is_vague and self._pos[index] in ("NOUN", "ADJ", "PROPN")

    def _is_main_verb(self, verb: int) -> bool:
        """ "If Ann is a founder, she votes" has a second clause, and "If I Fell is a song" has none."""
        deps, heads = self._sentence.deps, self._sentence.heads
        return deps[verb] != "advcl" or heads[verb] < verb

    def _is_article(self, index: int) -> bool:
        return self._words[index] in english.ARTICLES or (index == 0 and self._words[0] == "The")

    def _is_role(self, index: int) -> bool:
        bare = self._bare[index]
        if bare in HONORIFICS or (bare in english.TITLES and self._words[index][-1] == "."):
            return "".join(self._words[index + 1 : index + 2]).istitle()
        return bare in english.ROLES and self._labels[index] in ("", "PERSON")

    def _is_name(self, first: int, stop: int) -> bool:
        if stop - first == 1 and self._words[first].isupper() and len(self._words[first]) > 1:
            return self._bare[first] not in english.ROLES
        return not _NO_NAMES.issuperset(self._bare[first:stop]) and (stop - first > 1 or len(self._bare[first]) > 1)

    def _opens_name(self, index: int) -> bool:
        return self._words[index][0].isalnum() and not self._words[index].islower()

    def _lower_case_words(self, first: int, stop: int) -> int:
        return sum(
            word.isalpha() and word.islower() and word not in english.NAME_LINKS and not self._is_hyphen(index - 1)
            for index, word in enumerate(self._words[first:stop], first)
        )


def _runs(flags: Sequence[bool]) -> list[Range]:
    runs, position = [], 0
    for flag, group in groupby(flags):
        length = len(list(group))
        if flag:
            runs.append((position, position + length))
        position += length
    return runs


def _is_wordy(word: str) -> bool:
    return any(map(str.isalnum, word))
