"""Whether a sentence asserts what a word says, or denies, supposes, plans, asks or alleges it."""

from rdfkbc.extract import english
from rdfkbc.extract.reading import Modality, Sentence

_COMPLEMENTS = ("xcomp", "ccomp", "pcomp", "csubj", "csubjpass")
_SUBJECTS = ("nsubj", "nsubjpass")
_NEGATING_WORDS = english.NEGATIONS | english.FOREIGN_NEGATIONS


class Moods:
    """The modality of each word of a sentence, with None for asserted.

    A word's own markers count, and so do those of the clauses whose complement it is. Relative clauses and
    appositions are taken for granted by the speaker, so nothing reaches into them from outside.
    """

    def __init__(self, sentence: Sentence, deps: list[str], children: list[list[int]]) -> None:
        self._words = [word.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'") for word in sentence.words]
        self._lemmas, self._heads, self._pos, self._tags = sentence.lemmas, sentence.heads, sentence.pos, sentence.tags
        self._deps, self._children = deps, children
        self._is_question = "?" in self._words[-2:]
        self._known: dict[int, Modality | None] = {}

    def of(self, index: int) -> Modality | None:
        if index not in self._known:
            self._known[index] = None  # guards against a cycle in a broken parse
            self._known[index] = self._own(index) or self._outer(index)
        return self._known[index]

    def of_argument(self, index: int) -> Modality | None:
        """Negated for a noun that is itself ruled out: "not Beta", "neither Ann nor Bob", "rather than Beta"."""
        words, head = self._words, self._heads[index]
        if self._pos[index] in ("VERB", "AUX"):
            return None
        if words[index] in english.NEGATIONS or any(
            self._negates(child) and child < index for child in self._children[index]
        ):
            return Modality.NEGATED
        if self._deps[index] in ("conj", "appos"):
            between = [child for child in range(head + 1, index) if self._heads[child] in (head, index)]
            if any(self._negates(child) or words[child] in ("rather", "than", "instead") for child in between):
                return Modality.NEGATED
            return self.of_argument(head) if all(words[child] != "but" for child in between) else None
        if self._deps[index] == "pobj":
            if words[head - 1] == "instead" or words[head] in english.EXCLUDING_PREPOSITIONS:
                return Modality.NEGATED
            return self.of_argument(head)
        return None

    def _negates(self, index: int) -> bool:
        word = self._words[index]
        following = self._words[index + 1] if index + 1 < len(self._words) else ""
        is_negation = word in _NEGATING_WORDS or self._deps[index] == "neg"
        return is_negation and following not in english.NOT_NEGATED_BEFORE and following != "." * (word == "no")

    def _own(self, index: int) -> Modality | None:
        children, words, deps = self._children[index], self._words, self._deps
        is_verb = self._pos[index] in ("VERB", "AUX")
        found = None
        for child in children:
            word, dep = words[child], deps[child]
            if dep in ("neg", "advmod", "det", "preconj", "mo") and self._is_negated_by(child):
                if not any(words[other] == "until" for other in children):
                    return Modality.NEGATED
            elif dep in _SUBJECTS and is_verb and self.of_argument(child) and not self._has_conjunct(child):
                return Modality.NEGATED
            elif dep in ("aux", "auxpass") and word in english.AUXILIARIES:
                found = found or self._auxiliary(index, word)
            elif dep in ("advmod", "amod") and word in english.MODIFIERS:
                found = found or english.MODIFIERS[word]
            elif dep == "advcl" and self._opener(child) is Modality.CONDITIONAL:
                found = Modality.CONDITIONAL
            elif dep in ("parataxis", "advcl") and self._is_aside(child):
                found = found or Modality.ALLEGED
        return found

    def _is_negated_by(self, index: int) -> bool:
        """Also by "no longer"."""
        return self._negates(index) or (self._words[index] == "longer" and self._words[index - 1] == "no")

    def _has_conjunct(self, index: int) -> bool:
        return any(self._deps[child] == "conj" for child in self._children[index])

    def _is_aside(self, verb: int) -> bool:
        """ "Ann, critics claim, founded Acme"."""
        return self._deps[verb] == "parataxis" and english.GOVERNORS.get(self._lemmas[verb]) is Modality.ALLEGED

    def _auxiliary(self, verb: int, word: str) -> Modality | None:
        children = self._children[verb]
        if word == "would" and any(self._lemmas[index] in english.HINDSIGHT for index in (verb, *children)):
            return None
        if word == "can" and not any(
            self._deps[child] in _SUBJECTS and self._pos[child] in ("PROPN", "PRON") for child in children
        ):
            return None  # "aspirin can cause ulcers" says that it sometimes does
        return english.AUXILIARIES[word]

    def _opener(self, verb: int) -> Modality | None:
        """What the clause's first words make of it: "if", "whether", "had Ann founded"."""
        children = self._children[verb]
        for child in children:
            if self._deps[child] == "mark" and self._words[child - 1] != "even":
                if self._words[child] == "whether":
                    return Modality.QUESTIONED
                if self._words[child] in english.CONDITIONS:
                    return Modality.CONDITIONAL
        is_inverted = (
            children
            and self._words[children[0]] in ("had", "should", "were")
            and self._deps[children[0]].startswith("aux")
        )
        has_subject = any(self._deps[child] in _SUBJECTS for child in children)
        if (is_inverted and has_subject and not self._is_question) or self._words[verb] in english.CONDITIONS:
            return Modality.CONDITIONAL
        return None

    def _outer(self, index: int) -> Modality | None:
        head, dep = self._heads[index], self._deps[index]
        if opener := self._opener(index):
            return opener
        if head == index:
            return Modality.QUESTIONED if self._is_question else None
        if self._pos[index] in ("NOUN", "PROPN"):
            is_event = dep in ("dobj", "nsubjpass") and self._lemmas[index].endswith(english.EVENT_ENDINGS)
            return english.GOVERNORS.get(self._lemmas[head]) if is_event else None
        if dep == "conj":
            return self._of_conjunct(index, head)
        if dep == "pcomp":
            if self._words[head] in english.EXCLUDING_PREPOSITIONS or self._words[head - 1] == "instead":
                return Modality.NEGATED
            return english.GOVERNORS.get(self._lemmas[self._heads[head]])
        if dep in _COMPLEMENTS:
            return self._of_complement(index, head)
        if dep in ("acomp", "oprd", "oc"):
            return self.of(head)
        is_infinitive = any(
            self._words[child] == "to" and self._deps[child] == "aux" for child in self._children[index]
        )
        has_that = any(self._words[child] == "that" and self._deps[child] == "mark" for child in self._children[index])
        if dep in ("acl", "relcl") and (is_infinitive or has_that):
            return english.GOVERNORS.get(self._lemmas[head]) or self.of_argument(head)
        if dep == "advcl" and is_infinitive:
            return english.GOVERNORS.get(self._lemmas[head]) or self.of(head)
        return None

    def _of_conjunct(self, verb: int, first: int) -> Modality | None:
        """A bare verb shares the auxiliaries of the first: "did not found or run", but "never ran but founded"."""
        if any(self._words[child] == "nor" for child in self._children[first]):
            return Modality.NEGATED
        is_bare = not any(self._deps[child] in (*_SUBJECTS, "aux", "auxpass") for child in self._children[verb])
        joints = {self._words[child] for child in self._children[first] if self._deps[child] == "cc"}
        shares = is_bare and "but" not in joints and ("or" in joints or self._tags[verb] in ("VB", "VBN", "VBG"))
        return self.of(first) if shares else self._outer(first)

    def _of_complement(self, verb: int, head: int) -> Modality | None:
        between = self._words[min(verb, head) : max(verb, head)]
        if ";" in between:
            return None  # the parser makes the first of two main clauses a complement
        governors = [head, *(child for child in self._children[head] if self._deps[child] in ("acomp", "attr"))]
        for governor in governors:
            if found := english.GOVERNORS.get(self._lemmas[governor]):
                return found
        if self._deps[verb] == "xcomp" and self._lemmas[head] in english.HEARSAY:
            return Modality.ALLEGED
        if self._deps[verb] == "xcomp" and self._words[head] == "going":
            return Modality.PLANNED
        if self._deps[verb] == "xcomp" and self._lemmas[head] == "be" and len(governors) == 1:
            return Modality.PLANNED  # "Acme is to buy Beta"
        return self.of(head) or next(filter(None, map(self.of_argument, governors[1:])), None)
