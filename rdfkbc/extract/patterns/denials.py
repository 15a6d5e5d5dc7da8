"""Denials that stand outside the claim: "..., which she denies", "That is false.", "Myth: ...".

They are set phrases in places that the parser often gets wrong, so they are matched on the lemmas in a row.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rdfkbc.evidence.reading import Sentence
from rdfkbc.extract.language import english
from rdfkbc.extract.language.tree import Tree


def _any(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words))})"


_DENY, _REJECT, _UNTRUE, _TRUE = map(_any, (english.DENYING, english.REJECTING, english.UNTRUTHS, english.TRUTHS))
_CLAIM = rf"(?:the|this|that|these|those|an?|such|both) (?:\w+ )?{_any(english.CLAIMS)}"
_IT = "(?:it|this|that|which)"
_LINK = r"(?:be|have|been|turn out to|prove|find to|show to|later?|since|also|all|in fact|\w+ly)"
_WORDS = r"(?:(?!not |never |, )\S+ ){0,6}?"
_UNNEGATED = r"(?<! not )(?<! never )"
_ENDS = r"(?= [^\w\s'-]| $| (?:and|but|as|by|on|in|at|through|when) )"
"""Nothing follows that would say what else is denied."""
_FALSE = rf"(?:an? {_UNTRUE}|(?!lie ){_UNTRUE}|not (?:\w+ly |the )?{_TRUE})"
_VERDICT = rf"(?:{_FALSE}|(?<!have ){_DENY})"

_OF_ANY_CLAUSE = (
    rf"{_UNNEGATED}(?:{_DENY} (?:{_IT}|do so)|(?:{_DENY}|{_REJECT}) (?!an? ){_CLAIM}){_ENDS}",
    rf"(?:(?<=, )(?:which|something) {_WORDS}{_DENY}|(?<=, ){_CLAIM} {_WORDS}(?:{_DENY}|{_REJECT})){_ENDS}",
    rf"(?:{_IT}|{_CLAIM}) (?:{_LINK} )+{_VERDICT}{_ENDS}",
    rf"accord(?:ing)? to {_CLAIM} {_IT} (?:{_LINK} )+{_VERDICT}",
    rf"{_CLAIM} (?:{_LINK} )+wrong{_ENDS}",
    rf"(?:call|describe) (?:{_IT}|{_CLAIM}) (?:as )?{_FALSE}{_ENDS}",
    rf"none of {_IT} be {_TRUE}",
    rf"(?:(?<=^ )|(?<=[-\N{{EN DASH}}\N{{EM DASH}}] ))(?:{_FALSE}|wrong) [.!] $",
    rf"(?<=, ){_WORDS}(?:falsely|wrongly|incorrectly|erroneously) {_any(english.REPORTING)} \. $",
    rf"(?<=[(\[] )(?:{_FALSE}|wrong)(?: !)? [)\]] (?:\. )?$",
    r"(?<=[-,(\N{EN DASH}\N{EM DASH}] )or so (?:the|they|it|he|she) ",
    rf"(?:but|though|although|yet) {_WORDS}(?:show|prove|suggest|indicate|say) otherwise{_ENDS}",
)
_OF_REPORTED_SPEECH = (
    r"(?:he|she|they|it|this|that) (?:be (?:wrong|mistaken?)|never (?:happen|do|be|have)|(?:do|be|have) not) [.!]",
    rf"{_UNNEGATED}{_DENY} the (?:\w+ )?charge{_ENDS}",
    rf"(?<=, )a charge {_WORDS}{_DENY}",
)
_DENIAL = re.compile(rf"(?<= )(?:{'|'.join(_OF_ANY_CLAUSE)}|(?P<of_speech>{'|'.join(_OF_REPORTED_SPEECH)}))")
_LABEL = re.compile(rf" (?:the )?(?:(?:{_UNTRUE}|wrong|fake)(?: claim| news)?|not true|claim|rumou?r)(?: #| \d+)* :")
_TOLD = rf"{_any(english.CLAIMS | {'idea', 'notion'})} that(?! {_LINK} )"
_FRAME = re.compile(rf" contrary to (?:\w+ ){{0,2}}{_TOLD}| {_TOLD}(?=[^,;]* (?:{_LINK} )+(?:{_VERDICT}|wrong) \W)")
_CUES = (english.DENYING | english.REJECTING | english.UNTRUTHS | english.TRUTHS).union(
    ("not", "never", "wrong", "mistaken", "mistake", "so", "contrary", "otherwise", ":"),
    ("falsely", "wrongly", "incorrectly", "erroneously"),
)


class _Denial(NamedTuple):
    start: int
    """Its first token."""
    of_speech: bool
    """Whether it can only answer what someone is reported to have said."""


def denied_clause(tree: Tree, following: Sentence | None) -> int | None:
    """The head of the clause that words before it, a later clause or the following sentence take back."""
    line = _line(tree.sentence)
    if opening := _LABEL.match(line) or _FRAME.search(line):
        return _root(tree, line.count(" ", 0, opening.end()), len(tree.words))
    if (denial := _denial(line)) and not _only_reports(tree.sentence, denial.start):
        return _claim_before(tree, *denial)
    # After a clause of its own, the pronoun points at that: "Bob was called a thief, which he denies."
    if following and (denial := _denial(_line(following))) and _only_reports(following, denial.start):
        return _claim_before(tree, len(tree.words), denial.of_speech)
    return None


def _line(sentence: Sentence) -> str:
    """The lemmas, each between spaces, or nothing if they cannot deny."""
    return "" if _CUES.isdisjoint(sentence.lemmas) else f" {' '.join(sentence.lemmas)} ".replace(" n't ", " not ")


def _denial(line: str) -> _Denial | None:
    match = _DENIAL.search(line)
    return match and _Denial(line.count(" ", 0, match.start()) - 1, bool(match["of_speech"]))


def _only_reports(sentence: Sentence, stop: int) -> bool:
    """Whether the sentence up to there only says who speaks: "Ann said this was false", "Ann has denied it"."""
    verbs = (index for index in range(stop) if sentence.pos[index] in ("VERB", "AUX") and sentence.deps[index] != "aux")
    return all(sentence.lemmas[index] in english.REPORTING for index in verbs)


def _claim_before(tree: Tree, stop: int, of_speech: bool) -> int | None:
    """Reported speech if there is any, and else the main clause, unless a charge is named that could be meant."""
    for index in reversed(range(stop)):
        if tree.deps[index] == "ccomp" and tree.lemmas[tree.heads[index]] in english.REPORTING:
            return index
    if of_speech or not (english.CLAIMS | english.ACCUSING).isdisjoint(tree.lemmas[:stop]):
        return None
    return _root(tree, 0, stop)


def _root(tree: Tree, first: int, stop: int) -> int | None:
    """The first verb of a stretch that depends on no other in it."""

    def is_top(index: int) -> bool:
        while (head := tree.heads[index]) != index and first <= head < stop:
            if tree.is_verb(index := head):
                return False
        return True

    verbs = (
        index for index in range(first, stop) if tree.is_verb(index) and tree.deps[index] not in ("aux", "auxpass")
    )
    return next(filter(is_top, verbs), None)
