"""The paths through a sentence, normalised so that one relation has one pattern however it is phrased.

Passives become active, prepositions become links, conjuncts and appositions share their head's link, relative
clauses and participles get their missing argument, and a copula or an apposition becomes the undirected link `=is`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rdfkbc.evidence.reading import Modality
from rdfkbc.extract.language.english import RELATIVE_PRONOUNS
from rdfkbc.extract.language.tree import Tree
from rdfkbc.extract.patterns.modality import Moods

_SILENT = frozenset({"punct", "det", "cc", "aux", "auxpass", "mark", "case", "neg", "preconj", "prt", "cop"})
_CLAUSES = ("relcl", "advcl", "conj", "parataxis")
_FREE = ("is", "within", "nummod")
"""These links stay with one thing, place or quantity, so they do not lengthen a path."""

_new = tuple.__new__  # a third of the time that a named tuple's constructor takes


class Link(NamedTuple):
    dependent: int
    governor: int
    label: str
    clause: int | None
    """The word whose modality the link has. A link between two clauses has none."""


class Path(NamedTuple):
    """Held from its end backwards, so that paths share their beginnings."""

    before: "Path | None"
    link: Link
    is_up: bool
    length: int

    def joins_siblings(self) -> bool:
        """Whether it runs between two items of one list."""
        up = self.before
        return bool(up and not up.before and up.is_up and not self.is_up and up.link[1:] == self.link[1:])


class Syntax:
    def __init__(self, tree: Tree, moods: Moods) -> None:
        self.tree = tree
        self.moods = moods
        self._names = [
            "NUMBER" if lemma[:1].isdigit() else label or lemma
            for label, lemma in zip(tree.labels, tree.lemmas, strict=True)
        ]
        self._steps: list[list[tuple[int, Link, bool, int]]] = [[] for _ in tree.words]
        for index, dep in enumerate(tree.deps):
            if dep == "prt":
                self._names[tree.heads[index]] += f"_{tree.lemmas[index]}"
            if dep not in _SILENT and not tree.is_preposition(index) and tree.predicate(index) == index:
                for link in self._links(index):
                    dependent, governor, label, _ = link
                    self._steps[dependent].append((governor, link, True, label not in _FREE))
                    self._steps[governor].append((dependent, link, False, label not in _FREE))

    def paths_from(self, tokens: range, longest: int) -> dict[int, Path | None]:
        """The path of fewest links from any of the tokens to each token within reach, nearest first."""
        paths: dict[int, Path | None] = dict.fromkeys(tokens)
        queue = list(reversed(tokens))
        for token in queue:
            path = paths[token]
            so_far = path.length if path else 0
            for neighbour, link, is_up, length in self._steps[token]:
                if neighbour not in paths and so_far + length <= longest:
                    paths[neighbour] = _new(Path, (path, link, is_up, so_far + length))
                    queue.append(neighbour)
        return paths

    def describe(self, path: Path) -> tuple[str, str, Modality]:
        """The path as a pattern, forwards and backwards, and its modality."""
        step: Path | None = path
        forwards, backwards, modality = "Y", "X", None
        while step:
            step, (dependent, governor, label, clause), is_up, _ = step
            there, back = "==" if label == "is" else "<>" if is_up else "><"
            name = self._names[dependent if is_up else governor]
            forwards = f"{name if step else 'X'} {there}{label} {forwards}"
            backwards = f"{backwards} {back}{label} {name if step else 'Y'}"
            if clause is not None and not self.moods.is_plain:
                modality = self.moods.of(clause) or self.moods.of_argument(dependent) or modality
                modality = modality or self.moods.of_alternative(dependent)
        return forwards, backwards, modality or Modality.ASSERTED

    def _links(self, index: int) -> Iterator[Link]:
        """From a word to its governors, and to a verb from the arguments that it shares with another."""
        tree = self.tree
        head = tree.heads[index]
        place = head if tree.predicate(head) == index else index
        yield from self._upward(index, place)
        if (
            tree.deps[index] == "conj"
            and tree.pos[index] == "NOUN"
            and (owner := self._shared_owner(index)) is not None
        ):
            yield Link(owner, index, "poss", index)
        if (subject := tree.implied_subject(place)) is not None:
            label = "is" if place != index else "dobj" if tree.is_passive(place) else "nsubj"
            for each in self._with_conjuncts(subject) if tree.deps[place] not in ("relcl", "acl") else [subject]:
                yield Link(each, index, label, place)

    def _shared_owner(self, noun: int) -> int | None:
        """In "her son and daughter", the daughter is hers too."""
        tree = self.tree
        while tree.deps[noun] == "conj" and tree.child(noun, ("det", "poss")) is None:
            if (owner := tree.child(noun := tree.heads[noun], ("poss",))) is not None:
                return owner
        return None

    def _upward(self, index: int, place: int) -> Iterator[Link]:
        """The links that a word has by standing in the place of a token, which may be its own."""
        tree = self.tree
        head, dep = tree.heads[place], tree.deps[place]
        governor = tree.predicate(head)
        if head == place or (dep in ("relcl", "acl") and tree.implied_subject(place) == head):
            return
        if governor == place:  # one of several predicates of a copula
            if (subject := tree.subject(head)) is not None:
                yield Link(subject, index, "is", head)
        elif dep in ("conj", "appos") and not tree.is_verb(place) and not tree.is_verb(head):
            yield from self._beside(index, place, head)
        elif tree.is_preposition(head):
            top = head
            while tree.is_preposition(tree.heads[top]):
                top = tree.heads[top]
            label = "nsubj" if tree.deps[top] == "agent" else tree.lemmas[head]
            yield from self._argument(index, tree.heads[top], label)
        elif dep == "compound" and tree.pos[place] == "NOUN" and tree.labels[head] == "PERSON" != tree.labels[place]:
            yield Link(index, head, "is", place)
        elif dep == "nummod" and (unit := self._measure(head)) is not None:
            yield from self._upward(index, unit)
        elif dep in _CLAUSES:
            yield Link(index, governor, dep, None)
        else:
            case = tree.child(place, ("case",))
            label = tree.lemmas[case] if case is not None and tree.pos[case] == "ADP" else dep
            is_described = dep == "nsubj" and (governor != head or tree.child(head, ("cop",)) is not None)
            label = "is" if is_described else {"nsubjpass": "dobj", "obl:agent": "nsubj"}.get(dep, label)
            yield from self._argument(index, head, label)

    def _measure(self, noun: int) -> int | None:
        """The unit, if another noun says what is measured: "a length of 5 km", "its length is 5 km"."""
        tree = self.tree
        noun = tree.heads[noun] if tree.deps[noun] == "compound" else noun
        head = tree.heads[noun]
        if tree.deps[noun] == "attr":
            measured = tree.subject(head)
        else:
            measured = tree.heads[head] if tree.lemmas[head] == "of" else None
        is_measure = measured is not None and tree.pos[measured] == "NOUN" and tree.lemmas[measured] != "total"
        return noun if is_measure and tree.labels[noun] not in ("DATE", "ORG", "GPE", "PERSON") else None

    def _argument(self, index: int, head: int, label: str) -> Iterator[Link]:
        """A relative pronoun gives its link to its antecedent: "Acme, which Ann founded", "Acme, where Ann works"."""
        tree = self.tree
        if tree.lemmas[index] in RELATIVE_PRONOUNS:
            verb = head if tree.is_verb(head) else tree.heads[head]
            if tree.deps[verb] == "relcl":
                index, label = tree.heads[verb], "in" if label == "advmod" else label
        yield Link(index, tree.predicate(head), label, head)
        # "written and directed by Ann", "founded and ran Acme"
        first = tree.heads[head]
        is_joined = tree.deps[head] == "conj" and head - first == 2 and tree.lemmas[head - 1] in ("and", "or")
        if is_joined and index > head and tree.pos[first] == tree.pos[head]:
            yield Link(index, first, label, first)

    def _beside(self, index: int, place: int, head: int) -> Iterator[Link]:
        """A conjunct, an apposition, or the region after a town."""
        tree = self.tree
        label = tree.labels[place]
        start = place
        while start and label and tree.labels[start - 1] == label and tree.words[start - 1] != ",":
            start -= 1
        is_listed = tree.deps[place] == "conj" and tree.child(place, ("cc", "conj")) is not None
        if label == "GPE" and tree.pos[head] == "PROPN" and tree.words[start - 1] == "," and not is_listed:
            yield from [Link(index, head, "within", None)] if index == place else self._upward(index, head)
        elif label == "PERSON" and tree.words[start - 1] == "(" and self._is_stranger(place, head):
            yield Link(index, head, "appos", place)
        elif tree.deps[place] == "appos" and not (label and label == tree.labels[head]):
            yield Link(index, head, "is", place)
            if tree.pos[place] == "PROPN" and (label or tree.pos[head] == "NOUN"):
                yield from self._upward(index, head)
        else:
            yield from list(self._upward(index, head)) or [Link(index, head, "conj", None)]

    def _is_stranger(self, bracketed: int, name: int) -> bool:
        """Another surname in brackets, as an actor's after a role, need not be the same person's."""
        tree = self.tree
        return tree.labels[name] == "PERSON" and tree.words[bracketed] != tree.words[name]

    def _with_conjuncts(self, index: int) -> Iterator[int]:
        tree = self.tree
        yield index
        for child in tree.children[index]:
            if tree.deps[child] in ("conj", "appos") and tree.pos[child] == "PROPN" and tree.labels[child] != "GPE":
                yield from self._with_conjuncts(child)
