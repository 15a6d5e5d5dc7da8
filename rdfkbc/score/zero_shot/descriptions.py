"""What the ontology says about how a property is worded: its labels, its comment and its example phrases."""

import math
import re
from collections.abc import Iterator

from rdfkbc.documents.document import Document, LabelledFact, Span
from rdfkbc.evidence.reading import Occurrence, Reading
from rdfkbc.extract.language.english import FUNCTION_WORDS
from rdfkbc.extract.language.schema import Schema
from rdfkbc.extract.language.templates import PLACEHOLDER, completed, names_of
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import Term, value_of
from rdfkbc.score.zero_shot.cues import Cue, Vocabulary

_MANY_LABELS, _HOPELESS = 100, 4.5
_STAND_INS = {
    "person": ("Mary Holden", "Peter Walsh"),
    "place": ("Denver", "Canada"),
    "date": ("1950", "1950"),
    "number": ("42", "42"),
}
_OTHER_NAMES = ("Delta Systems", "Orion Group")


def label_penalty(knowledge: Knowledge) -> float:
    """The log-odds that a match loses without example phrases. Among very many labels, one resembles any wording."""
    return 2 * math.log(max(len(knowledge.properties) / _MANY_LABELS, 1))


def matchable(knowledge: Knowledge) -> list[int]:
    """The numbers of the properties whose descriptions could give a fact. Matching the others would only cost time."""
    has_chance = label_penalty(knowledge) < _HOPELESS
    return [number for number, each in enumerate(knowledge.properties.values()) if has_chance or each.phrases]


def example_documents(knowledge: Knowledge) -> list[Document]:
    """Each example phrase as a labelled sentence about made-up names, to be read like any other document."""
    schema = Schema(knowledge)
    documents = []
    for property_ in knowledge.properties.values():
        sorts = schema.sort_of(property_.domains), schema.sort_of(property_.ranges) or property_.kind
        names = {letter: _STAND_INS.get(sorts[side], _OTHER_NAMES)[side] for side, letter in enumerate("XY")}
        for phrase in property_.phrases:
            text, spans = _filled(phrase, names | {"Y": _inflected(names["Y"], sorts[1], phrase)})
            fact = LabelledFact(spans["X"], property_.iri, spans["Y"])
            documents.append(Document(f"{value_of(property_.iri)} {phrase}", text, title=phrase, facts=(fact,)))
    return documents


def _inflected(name: str, sort: str, phrase: str) -> str:
    if sort == "place" and re.search(r"\ban? Y \w", phrase):
        return "Canadian"
    # The recogniser may take "Delta Systems won Orion Group" for one name.
    return f"the {name}" if sort in ("entity", "any", "text") and re.fullmatch(r"X \w+ Y", phrase) else name


def _filled(phrase: str, names: dict[str, str]) -> tuple[str, dict[str, Span]]:
    text, spans = "", {}
    for place, part in enumerate(PLACEHOLDER.split(completed(phrase))):
        if place % 2:
            spans[part] = len(text), len(text) + len(names[part])
        text += names[part] if place % 2 else part
    return text, spans


def example_occurrence(example: Reading) -> Occurrence | None:
    """The one between the two made-up names."""
    (fact,) = example.document.facts

    def share(mention: int, name: Span | Term) -> float:
        assert isinstance(name, tuple)
        start, end = example.mentions[mention].span
        return max(0, min(end, name[1]) - max(start, name[0])) / (max(end, name[1]) - min(start, name[0]))

    fits = [(share(each.left, fact.subject) * share(each.right, fact.object), each) for each in example.occurrences]
    fit, occurrence = max(fits, default=(0, None))
    return occurrence if fit else None


def label_cues(iri: Term, knowledge: Knowledge, vocabulary: Vocabulary) -> Iterator[Cue]:
    """A noun ("parent") says what the object is. Other labels ("owns", "part of", "award won") follow the subject."""
    for label in names_of(iri, knowledge):
        words = label.lower().split()
        words = words[len(words) > 1 and words[0] in ("has", "is", "was") :]
        is_verb = [vocabulary.pos.get(word) == "VERB" or word.endswith("ed") for word in words]
        if not words:
            continue
        if is_verb[0] and words[1:] == ["by"]:
            yield Cue(words[0], forwards=False)
        else:
            yield Cue(" ".join(words), forwards=is_verb[0] or is_verb[-1] or words[-1] in FUNCTION_WORDS)
    if comment := knowledge.properties[iri].comment:
        yield Cue(comment.partition(". ")[0].lower().rstrip("."), forwards=False)
