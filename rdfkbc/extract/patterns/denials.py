"""Denials that stand outside the claim: "..., which she denies", "That is false.", "Myth: ..."."""

from rdfkbc.evidence.reading import Sentence
from rdfkbc.extract.language import english
from rdfkbc.extract.language.tree import SUBJECTS, Tree

_CUES = english.DENYING | english.REJECTING | english.UNTRUTHS | english.TRUTHS | {"not"}
_PREDICATES = ("acomp", "attr", "oprd", "xcomp")


def denied_clause(tree: Tree, following: Sentence | None) -> int | None:
    """The head of the clause that a label before it, a later clause or the following sentence takes back."""
    if ":" in tree.words[1:4] and _is_label(tree.words[: tree.words.index(":")]):
        return _root(tree, tree.words.index(":"), len(tree.words))
    if (denial := _denial(tree)) and not _reports(tree, denial[0]):
        return _claim_before(tree, *denial)
    if following is None or _CUES.isdisjoint(following.lemmas) or not (denial := _denial(after := Tree(following))):
        return None
    # After a clause of its own, the pronoun points at that: "Bob was called a thief, which he denies."
    return _claim_before(tree, len(tree.words), denial[1]) if _reports(after, denial[0]) else None


def _is_label(words: tuple[str, ...]) -> bool:
    """As a fact check heads what it checks: "Myth 3", "False claim"."""
    label = " ".join(word.lower() for word in words if word.isalpha())
    return label.removesuffix(" claim").removeprefix("the ") in (
        *english.UNTRUTHS,
        "not true",
        "claim",
        "rumor",
        "rumour",
    )


def _reports(tree: Tree, stop: int) -> bool:
    """Whether the sentence up to there only says who speaks: "Ann said this was false"."""
    return all(tree.lemmas[index] in english.REPORTING for index in range(stop) if tree.is_verb(index))


def _denial(tree: Tree) -> tuple[int, bool] | None:
    """Where a denial of something said before begins, and whether it can only answer reported speech."""
    for index, lemma in enumerate(() if _CUES.isdisjoint(tree.lemmas) else tree.lemmas):
        if lemma in english.DENYING or lemma in english.REJECTING:
            denied = _denied_by_verb(tree, index)
        elif lemma in english.UNTRUTHS or lemma in english.TRUTHS:
            denied = _called_untrue(tree, index)
        elif lemma == "not" and _is_elliptic(tree, index):
            return index - 2, True
        else:
            continue
        if denied is not None:
            subject = tree.child(index, SUBJECTS)
            return min(denied, index, index if subject is None else subject), False
    return None


def _denied_by_verb(tree: Tree, verb: int) -> int | None:
    """The word that stands for the claim in "she denies it" and "a claim that she rejects"."""
    if _is_negated(tree, verb) or _has_clause(tree, verb):
        return None
    objects = [child for child in tree.children[verb] if tree.deps[child] in ("dobj", "nsubjpass")]
    denied = objects[-1] if objects else None  # the licence, in "it was denied a licence"
    if tree.deps[verb] == "relcl" and tree.lemmas[tree.heads[verb]] in english.CLAIMS:
        denied = tree.heads[verb]
    if denied is None:
        denied = next((index for index in range(max(0, verb - 6), verb) if tree.lemmas[index] == "which"), None)
    return denied if denied is not None and _points_back(tree, denied, tree.lemmas[verb] in english.DENYING) else None


def _called_untrue(tree: Tree, predicate: int) -> int | None:
    """The subject of "that is false", "the story turned out to be a hoax" and "which is not true"."""
    said, verb, is_negated = tree.lemmas[predicate], predicate, _is_negated(tree, predicate)
    if said in english.TRUTHS and tree.words[predicate + 1 : predicate + 2] == ("that",):
        return None
    while tree.deps[verb] in _PREDICATES and not _has_clause(tree, verb, but=predicate):
        verb, predicate = tree.heads[verb], verb
        is_negated |= _is_negated(tree, verb)
    subject = tree.child(verb, SUBJECTS)
    if verb == predicate or subject is None or _has_clause(tree, verb, but=predicate):
        return None
    is_untrue = is_negated == (said in english.TRUTHS)
    return subject if is_untrue and _points_back(tree, subject, said not in ("wrong", "correct")) else None


def _is_elliptic(tree: Tree, negation: int) -> bool:
    """As in "She did not.", which leaves out what was just said."""
    is_last = tree.words[negation + 1 : negation + 2] in ((), (".",), ("!",))
    return negation > 1 and is_last and tree.is_verb(negation - 1) and tree.pos[negation - 2] == "PRON"


def _points_back(tree: Tree, index: int, by_pronoun: bool) -> bool:
    if tree.lemmas[index] in english.CLAIMS:
        is_new = any(tree.deps[child] in ("prep", "acl", "ccomp", "compound") for child in tree.children[index])
        is_spelled_out = tree.pos[index + 1 : index + 2] == ("PRON",) and tree.child(index, ("relcl",)) is None
        return not is_new and not is_spelled_out  # "the claims it is building a bomb"
    return by_pronoun and tree.lemmas[index] in english.PROPOSITIONAL_PRONOUNS


def _is_negated(tree: Tree, index: int) -> bool:
    return any(tree.lemmas[child] in english.NEGATIONS for child in tree.children[index])


def _has_clause(tree: Tree, index: int, but: int | None = None) -> bool:
    """Whether a clause follows as a complement, so that "it" points forwards: "it is false that"."""
    later = (child for child in tree.children[index] if child > index and child != but)
    return any(tree.deps[child] in ("ccomp", "xcomp", "acl") for child in later)


def _claim_before(tree: Tree, stop: int, needs_report: bool) -> int | None:
    """Reported speech if there is any, and else the main clause, unless a charge is named that could be meant."""
    for index in reversed(range(stop)):
        if tree.deps[index] == "ccomp" and tree.lemmas[tree.heads[index]] in english.REPORTING:
            return index
    if needs_report or not (english.CLAIMS | english.ACCUSING).isdisjoint(tree.lemmas[:stop]):
        return None
    return _root(tree, 0, stop)


def _root(tree: Tree, first: int, stop: int) -> int | None:
    """The first verb of a stretch that depends on no other in it."""

    def is_top(index: int) -> bool:
        while (head := tree.heads[index]) != index and first <= head < stop:
            if tree.is_verb(index := head):
                return False
        return True

    return next((index for index in range(first, stop) if tree.is_verb(index) and is_top(index)), None)
