"""What the words around a name tell of it, where they are surer than the entity recogniser."""

from rdfkbc.evidence.reading import Sentence, Source, head_of
from rdfkbc.extract.language.english import ROLES
from rdfkbc.extract.language.schema import SORT_LABELS
from rdfkbc.extract.mentions.spots import Spot
from rdfkbc.link.sorts import LABEL_SORTS, NOUN_SORTS

_SMALL_WORDS = ("ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "PRON", "SCONJ")


def is_no_name(sentence: Sentence, spot: Spot) -> bool:
    """Whether unknown capitalised words are a common noun, a job or a field: "the Company", "is SVP", "ISBN: 978"."""
    if spot.matches or Source.EXPRESSION in spot.source:
        return False
    words, after = sentence.words, sentence.words[spot.stop : spot.stop + 2]
    if not spot.label and len(after) == 2 and after[0] == ":" and after[1][0].isdigit():
        return True
    if spot.stop - spot.first > 1:
        return False
    if spot.source == Source.TITLE and sentence.pos[spot.head] in _SMALL_WORDS and not spot.name.isupper():
        return words[spot.first - 1] != '"'
    if spot.name.isupper():
        return _is_said_of_a_person(sentence, spot.head)
    return spot.first > 0 and words[spot.first - 1].lower() in ("the", "this") and spot.name.lower() in NOUN_SORTS


def label_in_context(sentence: Sentence, spot: Spot) -> str:
    """ "Senator X", "X, 27," and "X, who" are people, "the firm X" is an organisation, and no person has a chairman."""
    if spot.label == "NORP" or not spot.name[0].isupper():
        return spot.label
    words, first, head = sentence.words, spot.first, spot.head
    before = words[first - 1].lower().rstrip(".") if first else ""
    is_introduced = first > 0 and sentence.heads[first - 1] == head and sentence.deps[head] != "compound"
    if (
        (is_introduced and before in ROLES and spot.label != "GPE")
        or _has_age(sentence, spot)
        or _takes_who(sentence, spot)
    ):
        return "PERSON"
    if before in NOUN_SORTS and words[first - 1].islower() and (is_introduced or sentence.heads[head] == first - 1):
        return spot.label if LABEL_SORTS.get(spot.label) == NOUN_SORTS[before] else SORT_LABELS[NOUN_SORTS[before]]
    has_office = before in ("of", "at") and sentence.lemmas[sentence.heads[first - 1]] in ROLES
    return "" if has_office and spot.label == "PERSON" and sentence.deps[head] == "pobj" else spot.label


def _has_age(sentence: Sentence, spot: Spot) -> bool:
    after = sentence.words[spot.stop : spot.stop + 3]
    is_age = after[::2] == (",", ",") and after[1].isdigit() and len(after[1]) == 2
    return is_age and sentence.deps[spot.head].startswith("nsubj")


def _takes_who(sentence: Sentence, spot: Spot) -> bool:
    """Whether ", who" follows it, past any brackets. Teams take "who" as well, but not with a singular verb."""
    words, after = sentence.words, spot.stop
    if words[after : after + 1] == ("(",) and ")" in words[after:]:
        after = words.index(")", after) + 1
    is_relative = words[after : after + 2] == (",", "who") and sentence.deps[spot.head] != "pobj"
    return is_relative and sentence.tags[sentence.heads[after + 1]] == "VBZ"


def _is_said_of_a_person(sentence: Sentence, word: int) -> bool:
    """Whether it is the predicate in "Ann is X"."""
    if sentence.deps[word] != "attr":
        return False
    people = {index for first, stop, label in sentence.entities if label == "PERSON" for index in range(first, stop)}
    return any(sentence.heads[index] == sentence.heads[word] and sentence.deps[index] == "nsubj" for index in people)


def is_generic(sentence: Sentence, first: int, stop: int) -> bool:
    """Whether a noun speaks of its kind. It does not in "the novel", "his novels", "a film star" or "Pulp Novel"."""
    head = head_of(sentence, first, stop)
    if sentence.deps[head] == "compound":
        head = sentence.heads[head]
    modifiers = {dep for index, dep in enumerate(sentence.deps[:first]) if sentence.heads[index] == head}
    is_in_name = first > 0 and sentence.pos[first - 1] == sentence.pos[first] == "PROPN"
    return not is_in_name and modifiers.isdisjoint(("det", "poss", "nummod")) and sentence.deps[head] != "attr"
