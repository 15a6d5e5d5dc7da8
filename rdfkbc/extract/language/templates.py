"""Verbalises properties as claims and questions for pretrained models (Sainz et al., EMNLP 2021).

In a template, X stands for the subject and Y for the object.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from rdfkbc.documents.document import Document
from rdfkbc.evidence.reading import Sentence
from rdfkbc.knowledge import Knowledge, Property
from rdfkbc.rdf.terms import Term, split_camel_case, value_of

Parse = Callable[[Sequence[Document]], Sequence[Sequence[Sentence]]]

PLACEHOLDER = re.compile(r"\b([XY])\b")
CONTENT_POS = ("NOUN", "VERB", "ADJ")
"""The words of a text that are compared with those of the templates."""
_PREPOSITIONS = ("IN", "TO", "RP")
_CLAUSE = re.compile(
    r"(?:(?P<noun>\w+)(?<!ly) )??"
    r"(?P<predicate>(?P<adverbs>(?:\w+ly )*)(?!is\b|was\b)[\w-]+(?:sses|[^su ]s)(?P<rest> .+|))"
)
_VERBAL = re.compile(r" (?:in|to|with|from|or)\b")
"""What seldom follows a plural noun in a label."""


class Templates(NamedTuple):
    question: str
    claims: tuple[str, ...]
    """That of the preferred label first; then those of other labels, the comment, example phrases and inverses."""


def templates_of(knowledge: Knowledge, parse: Parse) -> list[Templates]:
    """For each property, in order."""
    labels = {iri: list(map(_plain, names_of(iri, knowledge))) for iri in knowledge.properties}
    texts = sorted({label for each in labels.values() for label in each})
    # With an object after it, the tagger tells "treats" from "characters".
    parses = parse([Document(text, f"{text} it") for text in texts])
    tags = {text: [tag for part in each for tag in part.tags][:-1] for text, each in zip(texts, parses, strict=True)}

    def of_label(label: str, property_: Property) -> Templates:
        subjects = {name.rpartition(" ")[2] for name in _class_names(property_.domains, knowledge)}
        is_relation = property_.kind in ("entity", "any")  # "years in operation" is a number
        return (is_relation and _of_clause(label, tags[label], subjects)) or _of_label(label, tags[label])

    def own_claims(property_: Property) -> Iterator[str]:
        yield from (of_label(label, property_).claims[0] for label in labels[property_.iri])
        yield from _of_comment(property_, knowledge)
        yield from map(completed, property_.phrases)

    found = []
    for iri, property_ in knowledge.properties.items():
        inverses = (knowledge.properties[each] for each in sorted(property_.inverses & knowledge.properties.keys()))
        mirrored = (filled(claim, "Y", "X") for each in inverses for claim in own_claims(each))
        question = of_label(labels[iri][0], property_).question
        found.append(Templates(question, tuple(dict.fromkeys([*own_claims(property_), *mirrored]))))
    return found


def filled(template: str, subject: str, object_: str = "") -> str:
    return PLACEHOLDER.sub(lambda match: subject if match[0] == "X" else object_, template)


def in_number(claim: str, passage: str) -> str:
    """Of "his parents, A and B", neither is *the* parent."""
    noun = re.fullmatch(r"The (.+) of X is Y\.", claim)
    return f"Y is one of the {noun[1]}s of X." if noun and f"{noun[1]}s" in passage else claim


def completed(phrase: str) -> str:
    """A missing X goes before an example phrase, and a missing Y after it."""
    found = PLACEHOLDER.findall(phrase)
    return f"{'' if 'X' in found else 'X '}{phrase.rstrip('.')}{'' if 'Y' in found else ' Y'}."


def words_of(template: str) -> str:
    """Without what all templates share."""
    return " ".join(re.sub(r"^The | of X is Y|\b[XY]('s)?\b|\b(is|was|an?|the)\b|\W", " ", template).split())


def names_of(term: Term, knowledge: Knowledge) -> tuple[str, ...]:
    """Its labels, or else the words in its IRI."""
    local = re.split(r"[/#:]", value_of(term).rstrip("/#:"))[-1]
    return knowledge.labels.get(term) or (re.sub(r"(?<=\w)[_-]", " ", split_camel_case(local)).lower(),)


def _plain(label: str) -> str:
    return " ".join(split_camel_case(label).replace("_", " ").lower().split())


def _class_names(classes: frozenset[Term], knowledge: Knowledge) -> list[str]:
    return [_plain(name) for each in knowledge.classes.named(classes) for name in names_of(each, knowledge)]


def _of_clause(label: str, tags: Sequence[str], subjects: Collection[str]) -> Templates | None:
    """Of a label that is no noun, but opens with no plain verb: "directly regulates", "results in", "in taxon".

    `subjects` are the nouns for its domain, which "disease has feature" repeats.
    """
    if "IN" in tags[:1]:
        return Templates(f"What is X {label}?", (f"X is {label} Y.",))
    if not tags or not (match := _CLAUSE.fullmatch(label)):
        return None
    noun, is_verb = match["noun"], "VBZ" in tags[1:2]
    if noun in subjects and (match["rest"] or is_verb):
        label = match["predicate"]
    elif noun and match["rest"] and is_verb:
        return Templates(f"X's {label} what?", (f"X's {label} Y.",))
    elif noun or not ((match["adverbs"] and tags[0] == "RB") or _VERBAL.match(match["rest"])):
        return None
    return Templates((not noun and _asking_which("X", label, tags)) or f"X {label} what?", (f"X {label} Y.",))


def _of_label(label: str, tags: Sequence[str]) -> Templates:
    """A verb follows the subject ("owns"), and so does "part of" after "is". A noun says what the object is."""
    first, _, rest = label.partition(" ")
    is_open = bool(tags) and tags[-1] in _PREPOSITIONS
    is_participle = bool(tags) and tags[0] in ("VBN", "VBD")
    if first == "has" and rest and not is_open:
        label = rest
    elif first in ("is", "was") and rest:
        return Templates(f"What {first} X {rest}?", (f"X {label} Y.",))
    elif (tags and tags[0] == "VBZ") or (is_participle and not rest):
        return Templates(_asking_which("X", label, tags) or f"X {label} what?", (f"X {label} Y.",))
    elif is_open or (is_participle and len(tags) > 1 and tags[1] in _PREPOSITIONS):
        return Templates(_asking_which("X is", label, tags) or f"What is X {label}?", (f"X is {label} Y.",))
    return Templates(f"What is the {label} of X?", (f"The {label} of X is Y.",))


def _asking_which(opening: str, label: str, tags: Sequence[str]) -> str:
    """Of a verb and a preposition that go on to say what the object is: "located in the time zone"."""
    words = label.split()
    if len(words) < 3 or len(tags) < 3 or tags[1] not in _PREPOSITIONS or not tags[-1].startswith("NN"):
        return ""
    return " ".join([opening, *words[:2], "which", *words[2 + (tags[2] == "DT") :]]) + "?"


def _of_comment(property_: Property, knowledge: Knowledge) -> Iterator[str]:
    """If it refers to the subject: "The drug cures the disease" as it is, and "Who founded it" after "Y is"."""
    claim = (property_.comment or "").partition(". ")[0].rstrip(".")
    for classes, letter, pronouns in ((property_.domains, "X", ["it"]), (property_.ranges, "Y", [])):
        nouns = [f"(?:the|this) {re.escape(name)}" for name in _class_names(classes, knowledge)]
        if ways := "|".join([*nouns, *pronouns]):
            claim = re.sub(rf"\b(?:{ways})\b(?! of\b| in which)", letter, claim, count=1, flags=re.IGNORECASE)
    found = PLACEHOLDER.findall(claim)
    if "X" in found and "Y" in found:
        yield f"{claim}."
    elif "X" in found and not PLACEHOLDER.match(claim):  # a sentence about X says nothing of what Y is
        yield f"Y is {claim[0].lower()}{claim[1:]}."
