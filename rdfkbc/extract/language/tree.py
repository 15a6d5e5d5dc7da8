"""A sentence's dependency tree with one set of labels, and the grammatical questions asked of it."""

from collections.abc import Iterator

from rdfkbc.evidence.reading import Sentence
from rdfkbc.extract.language.english import COPULAS, RELATIVE_PRONOUNS

SUBJECTS = ("nsubj", "nsubjpass")

# Universal Dependencies and TIGER, in the labels of spaCy's English pipelines.
_LABELS = {
    **{"nsubj:pass": "nsubjpass", "aux:pass": "auxpass", "obj": "dobj", "acl:relcl": "relcl", "nmod:poss": "poss"},
    **{"flat": "compound", "flat:name": "compound", "pnc": "compound", "aux:tense": "aux"},
    **{"sb": "nsubj", "oa": "dobj", "pd": "attr", "app": "appos", "rc": "relcl", "ng": "neg", "sbp": "agent"},
}


class Tree:
    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.words, self.lemmas, self.pos = sentence.words, sentence.lemmas, sentence.pos
        self.heads = list(sentence.heads)
        self.deps = [_LABELS.get(dep, dep) for dep in sentence.deps]
        self.labels = [""] * len(self.words)
        """The entity recogniser's, by token."""
        for first, stop, label in sentence.entities:
            self.labels[first:stop] = [label] * (stop - first)
        if "(" in self.words:
            self._attach_brackets()
        if "appos" in self.deps:
            self._part_described_names()
        self.children: list[list[int]] = [[] for _ in self.words]
        for index, head in enumerate(self.heads):
            if head != index:
                self.children[head].append(index)

    def child(self, index: int, deps: tuple[str, ...]) -> int | None:
        for child in self.children[index]:
            if self.deps[child] in deps:
                return child
        return None

    def is_verb(self, index: int) -> bool:
        return self.pos[index] in ("VERB", "AUX")

    def is_preposition(self, index: int) -> bool:
        is_marked = self.pos[index] == "ADP" or self.deps[index] in ("prep", "agent")
        return is_marked and bool(self.children[index]) and self.heads[index] != index

    def is_passive(self, verb: int) -> bool:
        if self.child(verb, ("auxpass", "agent", "nsubjpass", "obl:agent")) is not None:
            return True
        if self.sentence.tags[verb] != "VBN" or self.child(verb, ("aux", "dobj")) is not None:
            return False
        head = self.heads[verb]
        return self.deps[verb] != "conj" or self.lemmas[head] == "be" or self.is_passive(head)

    def predicate(self, index: int) -> int:
        """The noun or adjective that takes a copula's place. Any other word stands for itself."""
        if self.lemmas[index] in COPULAS and (attribute := self.child(index, ("attr", "acomp"))) is not None:
            return attribute
        return index

    def subject(self, verb: int) -> int | None:
        implied = self.implied_subject(verb)
        return self.child(verb, SUBJECTS) if implied is None else implied

    def implied_subject(self, verb: int) -> int | None:
        """The subject of a verb that has none of its own, or only a relative pronoun."""
        own, head, dep = self.child(verb, SUBJECTS), self.heads[verb], self.deps[verb]
        if head == verb or not self.is_verb(verb):
            return None
        if own is not None:
            return head if dep == "relcl" and self.lemmas[own] in RELATIVE_PRONOUNS else None
        if dep in ("relcl", "acl"):
            return head
        if dep == "pcomp":
            head = self.heads[head]
        elif dep not in ("conj", "xcomp", "advcl"):
            return None
        if dep == "xcomp" and (controller := self.child(head, ("dobj",))) is not None:
            return controller
        return self.subject(head) if self.is_verb(head) else None

    def prominent(self) -> set[int]:
        """What the sentence is about: the root, subjects, possessors and antecedents, with what is beside them."""
        found = [index for index, dep in enumerate(self.deps) if dep in (*SUBJECTS, "poss", "ROOT")]
        verbs = (index for index, dep in enumerate(self.deps) if dep in ("relcl", "acl"))
        found += {self.heads[verb] for verb in verbs if self.is_verb(verb)}
        for index, head in enumerate(self.heads):  # "the area of Leeds" is Leeds's area
            if self.deps[index] == "pobj" and self.lemmas[head] == "of" and self.deps[self.heads[head]] in SUBJECTS:
                found.append(index)
        for index in found:
            found += (child for child in self.children[index] if self.deps[child] in ("conj", "appos"))
        return set(found)

    def _part_described_names(self) -> None:
        """In "Ann, her son Ben and daughter Eve", the son is not Ann, and Eve is no son."""
        heads, deps, pos = self.heads, self.deps, self.pos
        nouns: dict[int, int] = {}  # by name, the noun that describes it
        for name, dep in enumerate(deps):
            if pos[name] != "PROPN" or dep not in ("appos", "conj") or (head := heads[name]) > name:
                continue
            first = name
            while first and pos[first - 1] == "PROPN":
                first -= 1
            before = first - 1 - (self.words[first - 1] == "," and dep == "appos")
            if dep == "appos" and pos[head] == "NOUN":
                nouns[name] = head
                if deps[head] == "appos" and head == before and self.labels[name] == "PERSON":
                    last = nouns.get(heads[head], heads[head])
                    if self.labels[last] == "PERSON" or last in nouns.values():
                        heads[head], deps[head] = last, "conj"
            elif head in nouns:
                nouns[name] = nouns[head]
                is_noun = before > head and pos[before] == "NOUN" and self.words[before].islower()
                if is_noun and before not in self._above(head):
                    heads[before], deps[before], heads[name], deps[name] = nouns[head], "conj", before, "appos"
                    nouns[name] = before

    def _attach_brackets(self) -> None:
        """What stands in brackets after a name is about that name, wherever the parser hung it."""
        words, heads = self.words, self.heads
        for opening in range(1, len(words)):
            if words[opening] == "(" and self.pos[name := opening - 1] == "PROPN" and ")" in words[opening:]:
                inside = range(opening + 1, words.index(")", opening))
                if (top := heads[name]) in inside and self.pos[top] == "PROPN" and heads[top] not in inside:
                    heads[name], self.deps[name] = heads[top], self.deps[top]
                    heads[:] = (
                        name if head == top and index not in inside else head for index, head in enumerate(heads)
                    )
                if not any(index in inside for index in self._above(name)):
                    for index in inside:
                        if heads[index] not in inside and self.pos[index] in ("VERB", "PROPN", "NOUN"):
                            heads[index], self.deps[index] = name, "acl" if self.is_verb(index) else "appos"

    def _above(self, index: int) -> Iterator[int]:
        while self.heads[index] != index:
            yield (index := self.heads[index])
