"""Scores the selected world against gold triples, which are taken as complete for the properties they use."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from rdfkbc.evaluation.agreement import OBJECT, SUBJECT, Agreement
from rdfkbc.evaluation.scores import Case, Evaluation
from rdfkbc.rdf.terms import Term, Triple, iri, value_of
from rdfkbc.results.facts import Fact


def evaluate_triples(
    gold: Sequence[Triple], facts: Iterable[Fact], seed: Iterable[Triple], agreement: Agreement
) -> Evaluation:
    """Only accepted facts can be wrong. Entailed ones, and seed that was found again, can still find the gold."""
    index: dict[tuple[str, Term, str], list[Triple]] = defaultdict(list)
    for triple in gold:
        for subject, object_ in product(agreement.gold_keys(triple[0]), agreement.gold_keys(triple[2])):
            index[subject, triple[1], object_].append(triple)
    properties = {predicate for _, predicate, _ in gold}
    in_seed = set(gold).intersection(
        (object_, stated, subject) if swapped else (subject, stated, object_)
        for subject, predicate, object_ in seed
        for stated, swapped in agreement.readings(predicate)
    )

    accepted = []
    finders: dict[Triple, list[Fact]] = defaultdict(list)
    for fact in facts:
        readings = list(agreement.readings(iri(fact.predicate)))
        matches = [
            triple
            for subject, object_ in product(agreement.keys(fact, SUBJECT), agreement.keys(fact, OBJECT))
            for predicate, swapped in readings
            for triple in index.get((object_, predicate, subject) if swapped else (subject, predicate, object_), ())
        ]
        for triple in matches:
            if fact.evidence or triple not in in_seed:
                finders[triple].append(fact)
        if fact.status == "accepted" and any(predicate in properties for predicate, _ in readings):
            place = (fact.evidence[0].document, fact.evidence[0].quote) if fact.evidence else (None, None)
            names = fact.subject_label, fact.predicate_label, fact.object_label
            accepted.append(Case(fact.predicate, *names, bool(matches), fact.confidence, *place))

    wanted = [
        Case(
            value_of(triple[1]),
            agreement.name(triple[0]),
            agreement.name(triple[1]),
            agreement.name(triple[2]),
            is_matched=any(fact.holds for fact in finders[triple]),
            confidence=max((fact.confidence or 0 for fact in finders[triple]), default=None),
        )
        for triple in gold
    ]
    warnings = []
    if in_seed:
        warnings.append(
            f"{len(in_seed):,} of the {len(gold):,} gold facts are in the seed, which was trained on. "
            "They count as found only with evidence, but flatter the recall. Keep the gold out of what you load."
        )
    return Evaluation.of(accepted, wanted, warnings)
