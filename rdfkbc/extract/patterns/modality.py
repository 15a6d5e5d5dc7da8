"""Whether a sentence asserts what a word says, or denies, supposes, plans, asks or alleges it."""

from collections.abc import Callable, Sequence
from collections.abc import Set as AbstractSet

from rdfkbc.evidence.reading import Modality, Sentence
from rdfkbc.extract.language import english
from rdfkbc.extract.language.tree import SUBJECTS, Tree
from rdfkbc.extract.patterns.denials import denied_clause
from rdfkbc.extract.text import is_cut

_COMPLEMENTS = ("xcomp", "ccomp", "pcomp", "csubj", "csubjpass")
_AUXILIARIES = ("aux", "auxpass")
_NEGATIONS = english.NEGATIONS | english.FOREIGN_NEGATIONS
_MARKERS = frozenset(
    {"?", "to", "or", "than", "whether", "had", "were", "without", "consider", "say", "report", "going"}
).union(_NEGATIONS, english.EXCLUSIONS, english.CONDITIONS, english.AUXILIARIES, english.MODIFIERS, english.GOVERNORS)


class Moods:
    """The modality of each word of a sentence, with None for asserted.

    A word's own markers count, and so do those of the clauses whose complement it is. Speakers take relative
    clauses and appositions for granted, so nothing reaches into them. The words of a name mark nothing.
    """

    def __init__(
        self, tree: Tree, in_names: AbstractSet[int], denied: int | None = None, inherited: Modality | None = None
    ) -> None:
        """`denied` heads a clause that is taken back elsewhere, and `inherited` holds for the whole sentence."""
        self._tree, self._denied, self._inherited = tree, denied, inherited
        self._heads, self._deps, self._children = tree.heads, tree.deps, tree.children
        # Capitals make the negation in "Ann DOESN'T work" look like a part of her name.
        in_names = {index for index in in_names if tree.words[index] != "N'T" or tree.heads[index] in in_names}
        self._words = ["" if index in in_names else word.lower() for index, word in enumerate(tree.words)] + [""]
        if "nt" in self._words and tree.is_verb((clipped := self._words.index("nt")) - 1):
            self._words[clipped] = "n't"  # "doesnt"
        self._lemmas = ["" if index in in_names else lemma for index, lemma in enumerate(tree.lemmas)]
        is_unmarked = _MARKERS.isdisjoint(self._words) and _MARKERS.isdisjoint(self._lemmas)
        self.is_plain = is_unmarked and denied is None and inherited is None
        self._is_question = "?" in self._words[-3:]
        self._known: dict[int, Modality | None] = {}
        self._first_comma = [*tree.words, ","].index(",")

    def of(self, index: int) -> Modality | None:
        if self.is_plain:
            return None
        if index not in self._known:
            self._known[index] = self._inherited or self._by_opening(index) or self._own(index) or self._outer(index)
        return self._known[index]

    def around(self, index: int) -> Modality | None:
        """Of the clause in which a noun stands."""
        while not self._tree.is_verb(index) and self._heads[index] != index:
            if self.of_argument(index):
                return Modality.NEGATED
            index = self._heads[index]
        return self.of(index)

    def of_whole(self) -> Modality | None:
        """What the opening clause makes of all that follows it."""
        first = next(filter(self._tree.is_verb, range(len(self._heads))), 0)
        verb = self._heads[first] if self._deps[first] in _AUXILIARIES else first
        return english.GOVERNORS.get(self._lemmas[self._tree.predicate(verb)]) or self.of(verb)

    def of_alternative(self, index: int) -> Modality | None:
        """Possible for one of several places or dates: "in Paris or Lyon", "in either 1950 or 1951"."""
        tree = self._tree
        while self._deps[index] == "conj":
            index = self._heads[index]
        if self.is_plain or self._deps[index] != "pobj" or self._words[self._heads[index]] == "as":
            return None
        is_named = tree.pos[index] in ("PROPN", "NUM")
        joint = tree.child(index, ("cc",))
        is_choice = joint is not None and self._words[joint] == "or" and self._words[joint - 1] not in (",", "(")
        return Modality.POSSIBLE if is_named and is_choice and self._is_said_of_a_name(index) else None

    def _is_said_of_a_name(self, argument: int) -> bool:
        """ "Patients in Paris or Lyon" are in both."""
        verb = self._heads[self._heads[argument]]
        subject = self._tree.subject(verb) if self._tree.is_verb(verb) else None
        return subject is not None and (
            self._tree.pos[subject] in ("PROPN", "PRON") or bool(self._tree.labels[subject])
        )

    def of_argument(self, index: int) -> Modality | None:
        """Negated for a noun that is itself ruled out: "not Beta", "neither Ann nor Bob", "rather than Beta"."""
        if self.is_plain or self._tree.is_verb(index):
            return None
        words, head = self._words, self._heads[index]
        if words[index] in english.NEGATIONS or any(
            child < index and self._negates(child) for child in self._children[index]
        ):
            return Modality.NEGATED
        if self._deps[index] in ("conj", "appos"):
            between = [child for child in range(head + 1, index) if self._heads[child] in (head, index)]
            if any(self._negates(child) or words[child] in ("than", *english.EXCLUSIONS) for child in between):
                return Modality.NEGATED
            is_joined = self._deps[index] == "conj" and all(words[child] != "but" for child in between)
            return self.of_argument(head) if is_joined else None
        if self._deps[index] == "pobj":
            is_excluded = words[head] in english.EXCLUSIONS or words[head - 1] in english.EXCLUSIONS
            return Modality.NEGATED if is_excluded or self._negates(head - 1) else self.of_argument(head)
        return None

    def _by_opening(self, index: int) -> Modality | None:
        """Questions and inversions are often parsed wrongly, so their opening words rule up to the first comma."""
        words = self._words
        if index >= self._first_comma:
            return None
        if self._is_question:
            return Modality.QUESTIONED
        if words[0] in english.CONDITIONS - {"if", "unless", "providing"}:
            return Modality.CONDITIONAL
        if words[1:3] == ["has", "it"]:
            return Modality.ALLEGED
        is_inverted = words[0] == "never" or words[:2] in (["at", "no"], ["in", "no"], ["under", "no"])
        return Modality.NEGATED if is_inverted else None

    def _by_closing(self, root: int) -> Modality | None:
        """ "..., a tabloid claimed." governs all before it, though parsers often hang it below."""
        words = self._tree.words
        last = len(words) - 1 - (words[-1] == ".")
        comma = max((index for index in range(root, last) if words[index] == ","), default=None)
        if comma is None or not self._tree.is_verb(last) or self._lemmas[comma + 1] in english.RELATIVE_PRONOUNS:
            return None
        is_report = not any(self._tree.is_verb(index) and self._deps[index] != "aux" for index in range(comma, last))
        is_hearsay = english.GOVERNORS.get(self._lemmas[last]) is Modality.ALLEGED
        return Modality.ALLEGED if is_report and is_hearsay else None

    def _negates(self, index: int) -> bool:
        words = self._words
        is_idiom = (
            words[index + 1] in english.NOT_NEGATED_BEFORE or words[index + 1] == "." * (words[index] == "no") != ""
        )
        return words[index] in _NEGATIONS and not is_idiom

    def _own(self, index: int) -> Modality | None:
        children, words, deps = self._children[index], self._words, self._deps
        found = None
        for child in children:
            word, dep = words[child], deps[child]
            if dep in ("neg", "advmod", "det", "preconj", "mo") and self._negates(child):
                is_delayed = any(words[other] == "until" for other in children)  # "did not marry until 1950"
                if not is_delayed and not self._corrects_argument(index, child):
                    return Modality.NEGATED
            elif dep in SUBJECTS and self.of_argument(child) and self._tree.child(child, ("conj",)) is None:
                return Modality.NEGATED
            elif dep in _AUXILIARIES and word in english.AUXILIARIES:
                found = found or self._auxiliary(index, word)
            elif dep in ("advmod", "amod") and word in english.MODIFIERS:
                found = found or english.MODIFIERS[word]
            elif dep == "advcl" and self._opener(child) is Modality.CONDITIONAL:
                found = Modality.CONDITIONAL
            elif dep == "parataxis" and english.GOVERNORS.get(self._lemmas[child]) is Modality.ALLEGED:
                found = found or Modality.ALLEGED  # "Ann, critics claim, founded Acme"
            elif word == "according":
                found = found or self._of_source(child)
        return found

    def _corrects_argument(self, verb: int, negation: int) -> bool:
        """In "was born not in Rome but in Oslo", only Rome is denied."""
        return self._tree.pos[verb] == "VERB" and negation > verb and "but" in self._words[negation:]

    def _of_source(self, according: int) -> Modality | None:
        """ "according to rumours", "according to a forged certificate"."""
        following = range(according + 2, min(according + 6, len(self._lemmas)))
        if any(self._is_false(index) for index in following):
            return Modality.NEGATED
        is_hearsay = any(english.GOVERNORS.get(self._lemmas[index]) is Modality.ALLEGED for index in following)
        return Modality.ALLEGED if is_hearsay else None

    def _is_false(self, noun: int | None) -> bool:
        children = () if noun is None else self._children[noun]
        return any(self._deps[child] == "amod" and self._words[child] in english.FALSE for child in children)

    def _auxiliary(self, verb: int, word: str) -> Modality | None:
        if word == "would" and any(self._lemmas[index] in english.HINDSIGHT for index in (verb, *self._children[verb])):
            return None
        if word == "can" and (subject := self._tree.subject(verb)) is not None:
            is_general = self._tree.pos[subject] == "NOUN" or self._tree.words[subject].islower()
            if is_general or self._lemmas[verb] in english.CAUSING:
                return None  # "aspirin can cause ulcers" says that it sometimes does
        return english.AUXILIARIES[word]

    def _opener(self, verb: int) -> Modality | None:
        """What a clause's first words make of it: "if", "whether", "had Ann founded"."""
        children, words = self._children[verb], self._words
        for child in children:
            if self._deps[child] == "mark":
                if words[child] == "whether":
                    return Modality.QUESTIONED
                if words[child] in english.CONDITIONS:
                    return Modality.CONDITIONAL
        if (
            self._deps[verb] in ("advcl", "prep")
            and words[verb] in english.CONDITIONS
            and "that" in words[verb : verb + 2]
        ):
            return Modality.CONDITIONAL
        subject = self._tree.child(verb, SUBJECTS)
        is_inverted = subject is not None and children[0] < subject and words[children[0]] in ("had", "should", "were")
        return Modality.CONDITIONAL if is_inverted and not self._is_question else None

    def _outer(self, index: int) -> Modality | None:
        head, dep = self._heads[index], self._deps[index]
        if index == self._denied:
            return Modality.NEGATED
        if opener := self._opener(index):
            return opener
        if head == index:
            return Modality.QUESTIONED if self._is_question else self._by_closing(index)
        if dep == "conj":
            return self._of_conjunct(index, head) if self._tree.is_verb(index) else None
        if dep == "pcomp":
            if self._words[head] in ("without", *english.EXCLUSIONS) or self._words[head - 1] in english.EXCLUSIONS:
                return Modality.NEGATED
            return self._governed_by(self._heads[head], index)
        if dep in _COMPLEMENTS:
            return self._of_complement(index, head)
        if dep in ("acomp", "oprd", "oc"):
            return self.of(head)
        if dep in ("dobj", "nsubjpass") and self._lemmas[index].endswith(english.EVENT_ENDINGS):
            return english.GOVERNORS.get(self._lemmas[head])  # "denied the acquisition of Beta"
        openers = {self._words[child] for child in self._children[index] if self._deps[child] in ("aux", "mark")}
        if dep in ("acl", "relcl") and not openers.isdisjoint(("to", "that")):
            if self._words[head - 1 : head + 1] == ["no", "doubt"]:
                return None
            return self._governed_by(head, index) or self.of_argument(head) or self._of_report(head)
        if dep == "advcl" and "to" in openers:
            return self._governed_by(head, index) or self.of(head)
        return None

    def _governed_by(self, governor: int, verb: int) -> Modality | None:
        lemma = self._lemmas[governor]
        has_that = any(self._words[child] == "that" for child in self._children[verb])
        if lemma == "consider":  # "is considering buying", not "is considered to be"
            return Modality.PLANNED if self._tree.sentence.tags[verb] == "VBG" else None
        return None if has_that and lemma in ("agree", "set", "talk") else english.GOVERNORS.get(lemma)

    def _of_report(self, noun: int) -> Modality | None:
        """ "denied reports that", "the report that ... is false"."""
        head = self._heads[noun]
        found = english.GOVERNORS.get(self._lemmas[self._tree.predicate(head)])
        return found if found is Modality.NEGATED and self._deps[noun] in ("dobj", *SUBJECTS) else None

    def _of_conjunct(self, verb: int, first: int) -> Modality | None:
        """A bare verb shares the auxiliaries of the first: "did not found or run", but not "never ran but founded"."""
        joints = {self._words[child] for child in self._children[first] if self._deps[child] == "cc"}
        if "nor" in joints:
            return Modality.NEGATED
        is_bare = self._tree.child(verb, (*SUBJECTS, *_AUXILIARIES)) is None
        has_auxiliary = self._tree.child(first, _AUXILIARIES) is not None
        is_infinite = has_auxiliary and self._tree.sentence.tags[verb] in ("VB", "VBN", "VBG")
        if is_bare and "but" not in joints and ("or" in joints or is_infinite):
            return self.of(first)
        return self._outer(first) if is_bare or "but" not in joints else None

    def _of_complement(self, verb: int, head: int) -> Modality | None:
        if ";" in self._words[min(verb, head) : max(verb, head)]:
            return None  # the parser makes the first of two main clauses a complement
        predicate = self._tree.predicate(head)
        if found := self._governed_by(head, verb) or self._governed_by(predicate, verb):
            return found
        if self._is_false(self._tree.child(head, SUBJECTS)):
            return Modality.NEGATED  # "a forged certificate says that"
        if self._deps[verb] == "xcomp":
            if self._lemmas[head] in english.HEARSAY:
                return Modality.ALLEGED
            if self._words[head] == "going" or (self._lemmas[head] == "be" and predicate == head):
                return Modality.PLANNED  # "Acme is to buy Beta"
        elif self._lemmas[head] in english.FACTIVES:
            return None  # "did not know that Ann founded Acme"
        return self.of(head) or self.of_argument(predicate)


class DocumentMoods:
    """The `Moods` of each sentence, in the light of the sentences around it."""

    def __init__(self, sentences: Sequence[Sentence], in_names: Callable[[int], AbstractSet[int]]) -> None:
        self._sentences, self._in_names = sentences, in_names
        self._inherited: dict[int, Modality | None] = {}
        first = 0
        for number, sentence in enumerate(sentences):
            is_open = number + 1 < len(sentences) and is_cut(sentence.span, sentence.words[-1])
            if is_open:
                last_word = len(sentence.words) - 1 - (sentence.words[-1] in ",;")
                self._inherited[number + 1] = Moods(Tree(sentence), in_names(number)).around(last_word)
            # Text without any punctuation is many sentences, of which only the one at the cut goes on.
            if not (is_open and sentence.words[-1] in ",;"):
                if first < number and (whole := self._of_pieces(first, number)):
                    self._inherited.update(dict.fromkeys(range(first, number + 1), whole))
                first = number + 1

    def of(self, number: int, tree: Tree) -> Moods:
        return Moods(tree, self._in_names(number), self._denied(number, tree), self._inherited.get(number))

    def _denied(self, number: int, tree: Tree) -> int | None:
        return denied_clause(tree, self._sentences[number + 1] if number + 1 < len(self._sentences) else None)

    def _of_pieces(self, first: int, last: int) -> Modality | None:
        """Such a sentence is parsed too badly to tell how far its opening or a closing denial reaches."""
        if self._denied(last, Tree(self._sentences[last])) is not None:
            return Modality.NEGATED
        return Moods(Tree(self._sentences[first]), self._in_names(first)).of_whole()
