"""Scores the facts that each annotated document was found to state."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rdfkbc.documents.document import CompleteRegion, Document, LabelledFact, Span
from rdfkbc.evaluation.agreement import OBJECT, SUBJECT, Agreement
from rdfkbc.evaluation.scores import Case, Evaluation
from rdfkbc.rdf.terms import Term, iri, value_of
from rdfkbc.results.facts import Evidence, Fact

_Claim = tuple[Fact, list[Evidence]]
"""A fact with its evidence in one document."""

_QUOTE_MARGIN = 60


def evaluate_documents(gold: Sequence[Document], facts: Iterable[Fact], agreement: Agreement) -> Evaluation:
    warnings = []
    if not any(document.complete for document in gold):
        warnings.append(
            'No gold document says where its labels are "complete", so all were taken as complete for every '
            "property that the gold uses. Precision is too low if true facts were left unlabelled."
        )
        used = tuple({fact.predicate for document in gold for fact in document.facts})
        gold = [replace(each, complete=(CompleteRegion((0, len(each.text)), used),)) for each in gold]

    claims: dict[str | None, dict[str, _Claim]] = defaultdict(dict)
    for fact in facts:
        for piece in (each for each in fact.evidence if each.subject):
            claims[piece.document].setdefault(fact.iri, (fact, []))[1].append(piece)
    accepted: list[Case] = []
    wanted: list[Case] = []
    in_seed = 0
    for document in gold:
        labels = list(dict.fromkeys(document.facts))
        finders: dict[LabelledFact, list[Fact]] = defaultdict(list)
        for fact, evidence in claims[document.id].values():
            matches = [(each, label) for each in evidence for label in _matched(fact, each, labels, agreement)]
            for _, label in matches:
                finders[label].append(fact)
            judged = [each for each, _ in matches] or [each for each in evidence if _is_judged(fact, each, document)]
            if judged and fact.holds:
                best, names = judged[0], (fact.subject_label, fact.predicate_label, fact.object_label)
                accepted.append(Case(fact.predicate, *names, bool(matches), best.confidence, document.id, best.quote))
        wanted += (_gold_case(label, document, finders[label], agreement) for label in labels)
        in_seed += sum(any(fact.status == "known" for fact in found) for found in finders.values())
    if in_seed:
        warnings.append(
            f"{in_seed:,} of the {len(wanted):,} gold facts were found and are in the seed, which was trained on. "
            "New facts will score lower."
        )
    return Evaluation.of(accepted, wanted, warnings)


def _matched(
    fact: Fact, evidence: Evidence, labels: list[LabelledFact], agreement: Agreement
) -> Iterator[LabelledFact]:
    def agrees(argument: Span | Term, side: int) -> bool:
        if isinstance(argument, tuple):
            return _points_at(_spans(evidence)[side], argument)
        return not agreement.gold_keys(argument).isdisjoint(agreement.keys(fact, side))

    for predicate, swapped in agreement.readings(iri(fact.predicate)):
        first, second = (OBJECT, SUBJECT) if swapped else (SUBJECT, OBJECT)
        for label in labels:
            if label.predicate == predicate and agrees(label.subject, first) and agrees(label.object, second):
                yield label


def _spans(evidence: Evidence) -> tuple[Span, Span]:
    assert evidence.subject and evidence.object
    return evidence.subject, evidence.object


def _overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def _points_at(span: Span, gold: Span) -> bool:
    """A span much longer than the gold's overlaps it without pointing at it."""
    return _overlap(span, gold) and span[1] - span[0] <= 2 * (gold[1] - gold[0]) + 20


def _is_judged(fact: Fact, evidence: Evidence, document: Document) -> bool:
    return any(
        iri(fact.predicate) in region.terms and all(_overlap(span, region.span) for span in _spans(evidence))
        for region in document.complete
    )


def _gold_case(label: LabelledFact, document: Document, finders: list[Fact], agreement: Agreement) -> Case:
    def name(argument: Span | Term) -> str:
        return document.text[slice(*argument)] if isinstance(argument, tuple) else agreement.name(argument)

    ends = [end for argument in (label.subject, label.object) if isinstance(argument, tuple) for end in argument]
    quote = None
    if ends:
        start, stop = max(0, min(ends) - _QUOTE_MARGIN), max(ends) + _QUOTE_MARGIN
        quote = "\N{HORIZONTAL ELLIPSIS}" * (start > 0) + document.text[start:stop]
        quote += "\N{HORIZONTAL ELLIPSIS}" * (stop < len(document.text))
    return Case(
        value_of(label.predicate),
        name(label.subject),
        name(label.predicate),
        name(label.object),
        is_matched=any(fact.holds for fact in finders),
        confidence=max((fact.confidence or 0 for fact in finders), default=None),
        document=document.id,
        quote=quote,
    )
