"""Why a fact was accepted, rejected or never proposed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from rdfkbc.rdf.prefixes import abbreviate
from rdfkbc.rdf.terms import iri, short_name, value_of
from rdfkbc.rdf.vocabulary import BLANK, KBC
from rdfkbc.results.facts import Evidence, Fact, model_name
from rdfkbc.results.lookup import Detail, Lookup
from rdfkbc.results.stages import Trace
from rdfkbc.store.layout import Part, part_file
from rdfkbc.store.snapshot import Snapshot

_MAX_STATEMENTS = 400
_SHOWN_EVIDENCE = 5
_SHOWN_NEIGHBOURS = 10
_MAX_INDENT = 30
_TOLD_BY_EVIDENCE = (
    *(KBC.onlyAsserted, KBC.requireKnownProperty, KBC.requireValue, KBC.requireBothSides),
    *(KBC.requireFittingUnit, KBC.requireWholeQuantity),
)


@dataclass(frozen=True)
class Reason:
    """One line of an explanation. It belongs under the nearest line above that is less deep."""

    depth: int
    text: str
    fact: Fact | None = None


@dataclass(frozen=True)
class Explanation:
    facts: tuple[Fact, ...]
    """The statements that were asked about: more than one if a label is ambiguous, none if nothing proposed it."""
    reasons: tuple[Reason, ...]
    trace: Trace | None = None
    """If nothing proposed it, and the store has documents: how far it got."""

    def __str__(self) -> str:
        return "\n".join("  " * min(reason.depth, _MAX_INDENT) + reason.text for reason in self.reasons)


def explain(current: Snapshot, subject: str, predicate: str, value: str) -> Explanation:
    lookup = Lookup(current, Detail.BEST)
    # A store of format 1 does not say where its mentions stand.
    has_text = current.manifest.counts.get("documents") and part_file(current.generation, Part.CONTEXT).exists()
    # The text may name what nothing in the store is called.
    things = lookup.terms(subject) if has_text else lookup.things(subject)
    facts, found = tuple(lookup.find(subject, predicate, value) if things else ()), None
    if has_text and not facts:
        from rdfkbc.results.tracing import (
            trace,  # slow to import, since it brings in the extractors
        )

        found = trace(current, lookup, subject, predicate, value)
        facts = found.facts
    if facts:
        return Explanation(facts, tuple(reason for fact in facts for reason in reasons_for(lookup, fact)))

    absent = "was never proposed: no loaded file, passage or rule that applies gives it."
    reasons = [Reason(0, f"{subject} / {predicate} / {value} {absent}")]
    if found:
        reasons.append(Reason(1, f"{found.stage.capitalize()}: {found.cause}"))
        reasons += [Reason(2, f"“{found.quote}” ({found.document})")] if found.quote else []
    near = (lookup.fact(each) for thing in things for each in sorted(lookup.triples_about(thing))[:_SHOWN_NEIGHBOURS])
    if shown := [Reason(1, _headline(fact), fact) for fact in near if fact]:
        reasons += [Reason(0, f"About {subject}:"), *shown]
    return Explanation((), tuple(reasons), found)


def reasons_for(lookup: Lookup, fact: Fact) -> Iterator[Reason]:
    """Depth first, and each statement's reasons only once."""
    seen: set[str] = set()
    stack = [Reason(0, _headline(fact), fact)]
    while stack:
        reason = stack.pop()
        if reason.fact is None:
            yield reason
        elif reason.fact.iri in seen and reason.fact.status:
            yield Reason(reason.depth, f"{reason.text}, as above")
        elif len(seen) >= _MAX_STATEMENTS:
            yield Reason(reason.depth, f"{reason.text}; explain this one for more", reason.fact)
        else:
            yield reason
            seen.add(reason.fact.iri)
            stack += reversed(list(_details(lookup, reason.fact, reason.depth + 1)))


def _details(lookup: Lookup, fact: Fact, depth: int) -> Iterator[Reason]:
    def statements(role: str, names: tuple[str, ...], *, expand: bool = True) -> Iterator[Reason]:
        for other in sorted((lookup.read(iri(name)) for name in names), key=str):
            yield Reason(depth + 1, role + _headline(other), other) if expand else Reason(depth + 1, f"{role}{other}")

    def rule(name: str) -> str:
        label = lookup.describe(iri(name)).get(KBC.displayName)
        shown = "a rule" if iri(name) in BLANK else f"the rule {abbreviate(iri(name), lookup.prefixes)}"
        return f"{shown} ({value_of(label[0])})" if label else shown

    if fact.predicted:
        yield Reason(depth, str(fact.predicted))
    if fact.decision:
        yield Reason(depth, f"A curator {fact.decision} it.")
    elif fact.status == "rejected":
        if fact.violates:
            # The evidence shows its modality or its flaw.
            axioms = () if iri(fact.violates) in _TOLD_BY_EVIDENCE else fact.axioms
            causes = [
                *statements("Axiom: ", axioms, expand=False),
                *statements("It would entail: ", fact.consequences, expand=False),
                *statements("Rival: ", fact.rivals),
            ]
            yield Reason(depth, f"It would break {rule(fact.violates)}{':' if causes else '.'}")
            yield from causes
        elif fact.consequences:
            yield Reason(depth, "It would entail what is too unlikely:")
            yield from statements("", fact.consequences, expand=False)
            yield from statements("Together with: ", fact.rivals)
        if below := _below_threshold(lookup, fact):
            yield Reason(depth, below)
        elif (chance := _given_chance(fact)) is not None and chance <= 0.5:
            yield Reason(depth, "It is too weak: its own odds are no better than even.")
        elif not (fact.violates or fact.consequences or fact.blocked_by) and not _has_false_premise(lookup, fact):
            yield Reason(depth, "Its evidence is too weak." if fact.evidence else "The best world is without it.")
    if fact.tie:
        tied = (lookup.fact(triple) for triple in sorted(lookup.triples(KBC.tie, iri(fact.tie))))
        others = tuple(islice((each.iri for each in tied if each and each.iri != fact.iri), _SHOWN_NEIGHBOURS))
        yield Reason(depth, "It is an exact tie: the evidence weighs the same with it and without it.")
        yield from statements("Tied with: ", others, expand=False)
    for evidence in fact.evidence[:_SHOWN_EVIDENCE]:
        yield Reason(depth, _cited(evidence))
        # A loaded occurrence has its pattern among the premises.
        is_extracted = evidence.pattern and evidence.quote is not None
        if is_extracted and (pattern := lookup.fact((iri(evidence.pattern or ""), KBC.isPatternFor, fact.triple[1]))):
            yield Reason(depth + 1, f"Pattern: {_headline(pattern)}", None if pattern.holds else pattern)
        for link, verb in ((KBC.raises, "Raised"), (KBC.lowers, "Lowered")):
            for name, words in lookup.mined_rules(link, iri(evidence.occurrence), fact.triple[1]):
                yield Reason(depth + 1, f"{verb} by the mined rule {name} ({words}).")
    if fact.evidence_count > _SHOWN_EVIDENCE:
        yield Reason(depth, f"And {fact.evidence_count - _SHOWN_EVIDENCE:,} more pieces of evidence.")
    yield from (Reason(depth, _denied(denial)) for denial in fact.denials[:_SHOWN_EVIDENCE])
    is_told = fact.predicted and fact.rule == value_of(KBC.applyPrediction)
    if fact.rule and not is_told and (fact.premises or not fact.decision):
        yield Reason(
            depth, f"{'Derived' if fact.holds else 'Proposed'} by {rule(fact.rule)}{' from:' if fact.premises else '.'}"
        )
        yield from statements("", fact.premises)
        if fact.blocked_by:
            yield Reason(depth, "But the rule makes an exception, because this holds:")
            yield from statements("", fact.blocked_by)
    for name in fact.supported_by:
        if iri(name) != KBC.curatorAccepts and not (fact.predicted and iri(name) == KBC.applyPrediction):
            yield Reason(depth, f"Also concluded by {rule(name)}.")


def _below_threshold(lookup: Lookup, fact: Fact) -> str | None:
    thresholds = lookup.describe(iri(fact.predicate)).get(KBC.threshold)
    if not thresholds or not fact.evidence or fact.violates or fact.confidence is None:
        return None
    if fact.confidence > (threshold := float(value_of(thresholds[0]))):
        return None
    lowered = " Rival facts or meanings, or a doubtful pattern, lowered it." * (fact.evidence[0].confidence > threshold)
    return f"Its evidence is too weak: its confidence is not above the decision threshold, {threshold:.2f}.{lowered}"


def _has_false_premise(lookup: Lookup, fact: Fact) -> bool:
    return any(not lookup.read(iri(premise)).holds for premise in fact.premises)


def _given_chance(fact: Fact) -> float | None:
    if fact.predicted:
        return fact.predicted.chance
    return None if fact.given_weight is None else 0.5 + math.tanh(fact.given_weight / 2) / 2


def _headline(fact: Fact) -> str:
    loaded = {"seed": "loaded as seed", "certain": "certain"}.get(fact.origin or "")
    notes: list[str | None] = [fact.status, loaded] if fact.status or loaded else ["not in the selected world"]
    notes += [fact.modality and f"only {fact.modality}", fact.unit and f"in {fact.unit}", fact.period]
    if fact.predicted:
        notes.append("predicted")
    if fact.tie:
        notes.append("tied")
    if fact.confidence is not None and fact.status != "known":
        notes.append(f"confidence {fact.confidence:.2f}")
    # The weights of rival meanings count only against each other.
    if (chance := _given_chance(fact)) is not None and iri(fact.predicate) != KBC.means:
        notes.append(f"given as {chance:.2f}")
    return f"{fact}: {', '.join(filter(None, notes))}"


def _denied(denial: Evidence) -> str:
    speaker = f", according to {denial.speaker}" if denial.speaker else ""
    return f"But it is denied{speaker}: “{' '.join((denial.quote or '').split())}” ({denial.document})"


def _cited(evidence: Evidence) -> str:
    pattern = f"the pattern “{short_name(iri(evidence.pattern))}”, " if evidence.pattern else ""
    extractors = "".join(f"from {model_name(name)}, " for name in evidence.extractors)
    doubts = "".join(f"{doubt}, " for doubt in (evidence.modality, evidence.flaw) if doubt)
    speaker = f"according to {evidence.speaker}, " if evidence.speaker else ""
    how = f"{doubts}{speaker}{pattern}{extractors}confidence {evidence.confidence:.2f}"
    if evidence.subject is None and (evidence.document or evidence.quote or evidence.extractors or evidence.flaw):
        words = f" that quotes “{' '.join(evidence.quote.split())}”" if evidence.quote else ""
        about = f" about {evidence.document}" if evidence.document else ""
        return f"Evidence: a claim{about}{words} ({'' if doubts else 'not checked against a text, '}{how})"
    if evidence.quote is None or evidence.subject is None or evidence.object is None:
        return f"Evidence: the occurrence {short_name(iri(evidence.occurrence))} ({how})"
    page = f", page {evidence.page}," if evidence.page else ""
    offsets = " and ".join(f"{start}-{end}" for start, end in dict.fromkeys((evidence.subject, evidence.object)))
    return f"Evidence: “{' '.join(evidence.quote.split())}” ({evidence.document}{page} at {offsets}; {how})"
