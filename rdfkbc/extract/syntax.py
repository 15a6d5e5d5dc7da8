"""A sentence's dependencies, normalised so that one relation has one path however it is phrased.

Passives become active, prepositions become links, conjuncts and appositions share their head's link, relative
clauses and participles get their missing argument, and a copula or an apposition becomes the undirected link `=is`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rdfkbc.extract.english import COPULAS, RELATIVE_PRONOUNS
from rdfkbc.extract.modality import Moods
from rdfkbc.extract.reading import Modality, Sentence

# Universal Dependencies and TIGER, in the labels of spaCy's English pipelines.
_LABELS = {
    **{"nsubj:pass": "nsubjpass", "aux:pass": "auxpass", "obj": "dobj", "acl:relcl": "relcl", "nmod:poss": "poss"},
    **{"flat": "compound", "flat:name": "compound", "pnc": "compound"},
    **{"sb": "nsubj", "oa": "dobj", "pd": "attr", "app": "appos", "rc": "relcl", "ng": "neg", "sbp": "agent"},
}
_SILENT = frozenset({"punct", "det", "cc", "aux", "auxpass", "mark", "case", "neg", "preconj", "prt", "cop"})
_SUBJECTS = ("nsubj", "nsubjpass")
_VERBS = ("VERB", "AUX")


class Link(NamedTuple):
    dependent: int
    governor: int
    label: str
    clause: int
    """The word whose modality the link has."""


Path = tuple[tuple[Link, bool], ...]
"""Links in order, each with whether it is walked up, from dependent to governor."""


class Syntax:
    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self._heads = sentence.heads
        self._deps = [_LABELS.get(dep, dep) for dep in sentence.deps]
        self._children: list[list[int]] = [[] for _ in sentence.words]
        for index, head in enumerate(self._heads):
            if head != index:
                self._children[head].append(index)
        self._moods = Moods(sentence, self._deps, self._children)
        self._names = list(sentence.lemmas)
        self._labels = [""] * len(sentence.words)
        for first, stop, label in sentence.entities:
            self._labels[first:stop] = self._names[first:stop] = [label] * (stop - first)
        self._steps: list[list[tuple[int, tuple[Link, bool]]]] = [[] for _ in sentence.words]
        for index, dep in enumerate(self._deps):
            if dep == "prt":
                self._names[self._heads[index]] += f"_{sentence.lemmas[index]}"
            if dep not in _SILENT and not self._is_preposition(index) and self._predicate(index) == index:
                for link in self._links(index):
                    if link.dependent != link.governor:
                        self._steps[link.dependent].append((link.governor, (link, True)))
                        self._steps[link.governor].append((link.dependent, (link, False)))

    def paths_from(self, tokens: range, longest: int) -> dict[int, Path]:
        """The shortest path from any of the tokens to each token within reach, nearest first."""
        paths: dict[int, Path] = dict.fromkeys(tokens, ())
        frontier = list(reversed(tokens))
        for _ in range(longest):
            reached = []
            for token in frontier:
                path = paths[token]
                for neighbour, step in self._steps[token]:
                    if neighbour not in paths:
                        paths[neighbour] = (*path, step)
                        reached.append(neighbour)
            frontier = reached
        return paths

    def patterns(self, path: Path) -> tuple[str, str]:
        """The path as text, forwards and backwards."""
        forwards, backwards = [], []
        for link, is_up in path:
            name = self._names[link.governor if is_up else link.dependent]
            there, back = "==" if link.label == "is" else "<>" if is_up else "><"
            forwards += (there + link.label, name)
            backwards += (back + link.label, name)
        return f"X {' '.join(forwards[:-1])} Y", f"X {' '.join(backwards[-2::-1])} Y"

    def modality(self, path: Path) -> Modality:
        for link, _ in path:
            found = self._moods.of(link.clause) if link.clause >= 0 else None
            if found := found or (self._moods.of_argument(link.dependent) if link.clause >= 0 else None):
                return found
        return Modality.ASSERTED

    def modality_around(self, token: int) -> Modality:
        """Of the clause in which the token stands."""
        while self._sentence.pos[token] not in _VERBS and self._heads[token] != token:
            if found := self._moods.of_argument(token):
                return found
            token = self._heads[token]
        return self._moods.of(token) or Modality.ASSERTED

    def _links(self, index: int) -> Iterator[Link]:
        """The links from a word to its governors, and for a verb those to the arguments that it shares."""
        head = self._heads[index]
        place = head if self._deps[index] in ("attr", "acomp") and self._predicate(head) == index else index
        yield from self._upward(index, place)
        if self._sentence.pos[place] in _VERBS and (subject := self._implied_subject(place)) is not None:
            label = "is" if place != index else "dobj" if self._is_passive(place) else "nsubj"
            for each in self._with_conjuncts(subject):
                yield Link(each, index, label, place)

    def _upward(self, index: int, place: int) -> Iterator[Link]:
        """The links that `index` has by standing in the place of the token `place`."""
        pos, lemmas = self._sentence.pos, self._sentence.lemmas
        head, dep = self._heads[place], self._deps[place]
        if head == place:
            return
        governor = self._predicate(head)
        if dep in ("conj", "appos") and pos[place] not in _VERBS and pos[head] not in _VERBS:
            yield from self._beside(index, place, head)
        elif self._is_preposition(head):
            top = head
            while self._is_preposition(self._heads[top]):
                top = self._heads[top]
            above = self._heads[top]
            label = "nsubj" if self._deps[top] == "agent" else lemmas[head]
            yield Link(index, self._predicate(above), label, above)
        elif dep in _SUBJECTS or dep in ("dobj", "poss", "advmod"):
            is_subject_of_copula = governor != head and dep == "nsubj"
            label = "is" if is_subject_of_copula else "dobj" if dep == "nsubjpass" else dep
            yield Link(index, governor, label, head)
        elif dep == "compound" and pos[place] == "NOUN" and self._labels[head] == "PERSON" and not self._labels[place]:
            yield Link(index, head, "is", place)
            yield from self._upward(index, head) if False else ()
        elif dep in ("relcl", "acl") and self._stands_for(place) == head:
            return
        else:
            case = next(
                (
                    lemmas[child]
                    for child in self._children[place]
                    if self._deps[child] == "case" and pos[child] == "ADP"
                ),
                dep,
            )
            yield Link(
                index,
                governor,
                "nsubj" if dep == "obl:agent" else case,
                head if dep not in ("relcl", "advcl", "conj") else -1,
            )

    def _beside(self, index: int, place: int, head: int) -> Iterator[Link]:
        """A conjunct or an apposition."""
        sentence, labels = self._sentence, self._labels
        is_listed = self._deps[place] == "conj" and any(
            self._deps[child] in ("cc", "conj") for child in self._children[place]
        )
        start = next((first for first, stop, _ in sentence.entities if first <= place < stop), place)
        is_region = (
            labels[place] == "GPE"
            and labels[head] in ("GPE", "ORG", "LOC", "FAC", "PERSON", "")
            and sentence.pos[head] == "PROPN"
        )
        if is_region and sentence.words[start - 1] == "," and not is_listed:
            if index == place:
                yield Link(index, head, "within", -1)
            else:
                yield from self._upward(index, head)
            return
        is_description = self._deps[place] == "appos" and not (labels[place] and labels[place] == labels[head])
        if is_description:
            yield Link(index, head, "is", place)
        if not is_description or (sentence.pos[place] == "PROPN" and labels[place]) or (sentence.pos[head] == "NOUN"):
            above = self._heads[head]
            is_predicate = self._deps[head] in ("attr", "acomp") and self._predicate(above) == head
            inherited = list(self._upward(index, head)) if not is_predicate else []
            if is_predicate:
                subject = self._subject(above)
                inherited = [Link(subject, index, "is", above)] if subject is not None else []
            yield from inherited or ([] if is_description else [Link(index, head, "conj", -1)])

    def _with_conjuncts(self, index: int) -> Iterator[int]:
        yield index
        for child in self._children[index]:
            if (
                self._deps[child] in ("conj", "appos")
                and self._sentence.pos[child] == "PROPN"
                and self._labels[child] != "GPE"
            ):
                yield from self._with_conjuncts(child)

    def _subject(self, verb: int) -> int | None:
        own = self._child(verb, _SUBJECTS)
        return self._implied_subject(verb) if own is None or self._is_relative(own) else own

    def _implied_subject(self, verb: int) -> int | None:
        """The subject of a verb that has none of its own, or only a relative pronoun."""
        own, head, dep = self._child(verb, _SUBJECTS), self._heads[verb], self._deps[verb]
        if head == verb or (own is not None and not (dep == "relcl" and self._is_relative(own))):
            return None
        if dep in ("relcl", "acl"):
            is_predicate = self._deps[head] == "attr" and self._predicate(self._heads[head]) == head
            return head if not is_predicate or True else None
        if dep == "pcomp":
            head = self._heads[head]
        elif dep not in ("conj", "xcomp", "advcl"):
            return None
        if dep == "xcomp" and (controller := self._child(head, ("dobj",))) is not None:
            return controller
        return self._subject(head) if self._sentence.pos[head] in _VERBS else None

    def _stands_for(self, verb: int) -> int | None:
        return self._implied_subject(verb) if self._sentence.pos[verb] in _VERBS else None

    def _is_relative(self, index: int) -> bool:
        return self._sentence.lemmas[index] in RELATIVE_PRONOUNS

    def _is_passive(self, verb: int) -> bool:
        if self._child(verb, ("auxpass", "agent", "nsubjpass")) is not None:
            return True
        return (
            self._sentence.tags[verb] == "VBN"
            and self._child(verb, ("aux", "dobj")) is None
            and (
                self._deps[verb] != "conj"
                or self._is_passive(self._heads[verb])
                or self._sentence.lemmas[self._heads[verb]] == "be"
            )
        )

    def _is_preposition(self, index: int) -> bool:
        is_marked = self._deps[index] in ("prep", "agent") or self._sentence.pos[index] == "ADP"
        return is_marked and bool(self._children[index]) and self._heads[index] != index

    def _predicate(self, index: int) -> int:
        """The noun or adjective that takes a copula's place; any other word stands for itself."""
        if self._sentence.lemmas[index] in COPULAS and (attribute := self._child(index, ("attr", "acomp"))) is not None:
            return attribute
        return index

    def _child(self, index: int, deps: tuple[str, ...]) -> int | None:
        for child in self._children[index]:
            if self._deps[child] in deps:
                return child
        return None
