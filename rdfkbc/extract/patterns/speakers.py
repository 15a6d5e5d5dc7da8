"""Who a sentence says has said, alleged or denied each of its clauses."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from rdfkbc.evidence.reading import Modality, Sentence
from rdfkbc.extract.language import english
from rdfkbc.extract.language.tree import SUBJECTS
from rdfkbc.extract.patterns.scopes import children, scope_of, upwards

_SPEAKING = english.REPORTING | english.DENYING | english.REJECTING | english.SPEAKING
_CUES = _SPEAKING | {"accord", "according"}
_MODIFIERS = ("det", "amod", "compound", "nmod", "poss", "case", "nummod")


class Attribution(NamedTuple):
    speaker: str
    """Empty for a pronoun that stands for no name."""
    is_allegation: bool
    closes: bool
    """Whether it ends a sentence of indirect speech: "Profits fell, she said."."""


class Speakers:
    """Of one sentence. `names` has, by its head, the full name of each mention of something that is named."""

    def __init__(self, sentence: Sentence, text: str, names: Mapping[int, str]) -> None:
        self._sentence, self._text, self._names = sentence, text, names
        self._by_clause: dict[int, int] = {}
        self._denier: int | None = None
        self._verbs: list[tuple[int, int]] = []
        """Of speaking, each with its speaker."""
        for index, lemma in enumerate(sentence.lemmas):
            if sentence.words[index].lower() == "according":
                sources = (each for each in range(index, len(sentence.words)) if sentence.deps[each] == "pobj")
                if (source := next(sources, None)) is not None:
                    self._by_clause[scope_of(sentence, index)] = source
            elif (lemma in _SPEAKING or _is_beside_quotation(sentence, index)) and (
                speaker := self._agent(index)
            ) is not None:
                self._verbs.append((index, speaker))
                self._by_clause.update(dict.fromkeys(self._reported(index), speaker))
                self._denier = speaker if lemma in english.DENYING else self._denier

    @staticmethod
    def may_be_in(sentence: Sentence) -> bool:
        return not _CUES.isdisjoint(sentence.lemmas) or '"' in sentence.words

    def of(self, scope: int, modality: Modality) -> str | None:
        """Of the clause that holds this token. For what is denied, it is whoever denies it. A pronoun is empty."""
        if modality is Modality.NEGATED and self._denier is not None:
            return self._name(self._denier)
        above = list(upwards(self._sentence, scope))
        speaker = next((self._by_clause[token] for token in above if token in self._by_clause), None)
        # What describes a speaker is the writer's own word.
        return None if speaker is None or speaker in above else self._name(speaker)

    def beside(self, is_quoted: Callable[[int], bool]) -> Attribution | None:
        """Whom the writer's own words let speak, outside the quotations."""
        sentence = self._sentence
        verbs = [each for each in self._verbs if not is_quoted(sentence.starts[each[0]])]
        # "Ann added a wing" and "Ann wrote a book" report nothing.
        verbs = [each for each in verbs if self._reported(each[0]) or not self._has_object(each[0], is_quoted)]
        if not verbs:
            return None
        verb, speaker = min(verbs, key=lambda each: len(list(upwards(sentence, each[0]))))
        is_allegation = english.GOVERNORS.get(sentence.lemmas[verb]) is Modality.ALLEGED
        closes = max(verb, speaker) >= len(sentence.words) - 2 and not any(map(is_quoted, sentence.starts))
        return Attribution(self._name(speaker), is_allegation, closes)

    def _has_object(self, verb: int, is_quoted: Callable[[int], bool]) -> bool:
        sentence = self._sentence
        objects = (each for each in children(sentence, verb) if sentence.deps[each] == "dobj")
        return sentence.lemmas[verb] not in ("say", "tell") and not all(is_quoted(sentence.starts[o]) for o in objects)

    def _reported(self, verb: int) -> list[int]:
        sentence = self._sentence
        deps, below = sentence.deps, children(sentence, verb)
        # "denied reports that", "accused him of"
        further = (each for child in below if deps[child] in ("dobj", "prep") for each in children(sentence, child))
        clauses = [each for each in below if deps[each] in ("ccomp", "xcomp")]
        clauses += (each for each in further if deps[each] == "acl" or sentence.lemmas[each - 1] == "of")
        clauses = [each for each in clauses if sentence.pos[each] in ("VERB", "AUX")]
        is_closing = verb >= len(deps) - 2 and "," in sentence.words and deps[verb] != "relcl"
        if not clauses and (deps[verb] == "parataxis" or is_closing):
            return [scope_of(sentence, verb)]
        return clauses

    def _agent(self, verb: int) -> int | None:
        sentence = self._sentence
        if sentence.pos[verb] != "VERB":
            return None
        below = {sentence.deps[child]: child for child in children(sentence, verb)}
        if "agent" in below:
            return next(iter(children(sentence, below["agent"])), None)
        subject = below.get("nsubj")
        if subject is not None and sentence.words[subject].isupper() and "--" in sentence.words[subject:verb]:
            # A dateline was taken for the subject: "AUSTIN, TX -- Acme announced that".
            dash = max(index for index in range(verb) if sentence.words[index] == "--")
            return min((head for head in self._names if dash < head < verb), default=None)
        if sentence.deps[verb] == "relcl" and (subject is None or sentence.lemmas[subject] == "who"):
            return sentence.heads[verb]
        if below.keys().isdisjoint(SUBJECTS) and sentence.deps[verb] in ("conj", "advcl"):
            return self._agent(sentence.heads[verb])
        return subject

    def _name(self, head: int) -> str:
        sentence = self._sentence
        beside = (each for each in children(sentence, head) if sentence.deps[each] == "appos")
        if name := next(filter(None, map(self._names.get, (head, *beside))), None):
            return name
        if sentence.pos[head] == "PRON":
            return ""
        first = last = head
        while modifiers := [
            each for each in children(sentence, first) if each < first and sentence.deps[each] in _MODIFIERS
        ]:
            first = modifiers[0]
        # "a spokesman for Acme"
        if sentence.lemmas[head + 1 : head + 2] in (("for",), ("of",)) and sentence.heads[head + 1] == head:
            last = max(children(sentence, head + 1), default=head)
        return " ".join(self._text[sentence.starts[first] : sentence.ends[last]].split())


def _is_beside_quotation(sentence: Sentence, verb: int) -> bool:
    """Any verb can report there: she continued: "...", and "...," he joked."""
    if sentence.pos[verb] != "VERB":
        return False
    words, first = sentence.words, verb
    while first and sentence.pos[first - 1] in ("PROPN", "PRON"):
        first -= 1
    return words[verb + 1 : verb + 3] == (":", '"') or words[max(first - 2, 0) : first] == (",", '"')
