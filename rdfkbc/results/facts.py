"""Statements read back from their descriptions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rdfkbc.documents.document import Span
from rdfkbc.documents.findings import extractor_name
from rdfkbc.evidence.periods import PERIOD_LINKS, date_parts
from rdfkbc.rdf.terms import (
    Term,
    Triple,
    datatype_of,
    iri,
    is_literal,
    language_of,
    literal,
    short_name,
    split_camel_case,
    value_of,
)
from rdfkbc.rdf.vocabulary import DCTERMS, KBC, OA, PROV, TRIPLE_ROLES
from rdfkbc.store.manifest import MODEL

Description = Mapping[Term, Sequence[Term]]
Describe = Callable[[Term], Description]
"""The values of a node in the provenance graph, by predicate."""

_OUTLINE = (*TRIPLE_ROLES, KBC.status, KBC.origin, KBC.confidence, *PERIOD_LINKS)


@dataclass(frozen=True)
class Evidence:
    """An occurrence that states a fact, or a claim that was not located in a text and so has no spans."""

    occurrence: str
    pattern: str | None
    confidence: float
    document: str | None = None
    subject: Span | None = None
    object: Span | None = None
    quote: str | None = None
    quote_start: int | None = None
    title: str | None = None
    date: str | None = None
    url: str | None = None
    page: int | None = None
    models: tuple[str, ...] = ()
    """The trained models that found or weighed it."""
    extractors: tuple[str, ...] = ()
    """The names of those models, and of the tools and plug-ins that claimed it."""
    flaw: str | None = None
    """Why a claim does not count: `unknown property`, `placeholder` or `missing side`."""
    modality: str | None = None
    """`negated`, `alleged` and so on, where the text does not plainly assert it."""
    speaker: str | None = None
    """Who the text says has said it, or denies it."""
    unit: str | None = None
    """Of the number as the fact has it."""

    def as_json(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in ("document", "subject", "object", "quote", "confidence")}
        extras = ("page", "speaker", "modality", "unit", "models", "extractors", "flaw")
        fields |= {name: value for name in extras if (value := getattr(self, name))}
        return fields if self.document is not None else fields | {"occurrence": self.occurrence}


@dataclass(frozen=True)
class Guess:
    """A model's prediction of a fact that nothing states."""

    model: str
    chance: float | None
    words: str | None
    """Those of names and descriptions that it rests on."""

    def __str__(self) -> str:
        words = f" from the words “{' '.join(self.words.split())}”" if self.words else ""
        return f"Not stated anywhere, but predicted by {model_name(self.model)}{words}."


@dataclass(frozen=True)
class Spell:
    """One of the periods in which a fact held."""

    start: str | None
    end: str | None
    ended: bool

    def __str__(self) -> str:
        end = f"until {self.end}" if self.end else "now ended" * self.ended
        return " ".join(filter(None, (self.start and f"from {self.start}", end)))

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}


@dataclass(frozen=True)
class Fact:
    """A statement and what became of it. Other statements are referred to by their `iri`."""

    iri: str
    subject: str
    predicate: str
    object: str
    """An IRI, or the lexical form of a literal."""
    datatype: str | None
    language: str | None
    subject_label: str
    predicate_label: str
    object_label: str
    status: str | None = None
    """`accepted`, `known`, `entailed` or `rejected`; `None` if it was only loaded, or never proposed.

    A rejected fact that was asked for as `unasserted` has that status.
    """
    origin: str | None = None
    """`certain`, `seed` or `candidate`; `None` if a rule concluded it."""
    confidence: float | None = None
    given_weight: float | None = None
    evidence: tuple[Evidence, ...] = ()
    """The surest first. An explanation has only the best of very many."""
    evidence_count: int = 0
    predicted: Guess | None = None
    rule: str | None = None
    premises: tuple[str, ...] = ()
    blocked_by: tuple[str, ...] = ()
    supported_by: tuple[str, ...] = ()
    violates: str | None = None
    axioms: tuple[str, ...] = ()
    consequences: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()
    tie: str | None = None
    """Shared by the facts on which equally good worlds differ."""
    decision: str | None = None
    """`accepted` or `rejected`, if a curator had decided when the results were made."""
    decided_by: tuple[str, ...] = ()
    reason: str | None = None
    """Why it was rejected, in a few words. `explain` tells more."""
    start: str | None = None
    end: str | None = None
    """The dates of its period, or of the last one."""
    ended: bool = False
    periods: tuple[Spell, ...] = ()
    """All of them in order, if it held more than once."""
    unit: str | None = None
    modality: str | None = None
    """If texts only deny, allege, plan or ask it: which."""
    contradicts: tuple["Fact", ...] = ()
    """The facts of the seed that it loses to, without their details. A denied one of the seed lists itself."""
    denials: tuple[Evidence, ...] = ()
    """The passages that deny it, though it holds."""

    @property
    def triple(self) -> Triple:
        if self.language:
            return iri(self.subject), iri(self.predicate), f"{literal(self.object)}@{self.language}"
        value = literal(self.object, iri(self.datatype)) if self.datatype else iri(self.object)
        return iri(self.subject), iri(self.predicate), value

    @property
    def holds(self) -> bool:
        """Whether it is in the selected world."""
        return self.status not in ("rejected", "unasserted") and (self.status is not None or self.origin is not None)

    @property
    def period(self) -> str:
        """In words, or empty."""
        return " and ".join(map(str, self.periods or [Spell(self.start, self.end, self.ended)]))

    def __str__(self) -> str:
        return f"{self.subject_label} / {self.predicate_label} / {self.object_label}"

    def as_json(self) -> dict[str, Any]:
        """A line of the JSON Lines export."""
        names = (
            "subject predicate object datatype language subject_label predicate_label object_label status confidence"
        )
        fields = {name: value for name in names.split() if (value := getattr(self, name)) is not None}
        rules = [rule for rule in (self.rule, *self.supported_by) if rule]
        fields |= {"evidence": [evidence.as_json() for evidence in self.evidence], "rules": rules}
        fields |= {"predicted": vars(self.predicted)} if self.predicted else {}
        fields |= {"contradicts": [fact.as_json() for fact in self.contradicts]} if self.contradicts else {}
        fields |= {"denials": [denial.as_json() for denial in self.denials]} if self.denials else {}
        fields |= {"periods": [each.as_json() for each in self.periods]} if self.periods else {}
        extras = ("start", "end", "ended", "unit", "modality", "violates", "reason", "tie", "decision")
        return fields | {name: value for name in extras if (value := getattr(self, name))}


def model_name(model: str) -> str:
    """Those that were trained here end in their kind and their digest."""
    return f"the {' '.join(model.split(':')[-2:])}" if model.startswith(MODEL.address) else model


def label_of(term: Term, describe: Describe) -> str:
    return short_name(term) if is_literal(term) else _one(describe(term), KBC.displayName) or short_name(term)


def read_fact(statement: Term, describe: Describe, record: Description | None = None, evidence_count: int = 0) -> Fact:
    """A `record` takes the place of the statement's description, and may leave out some of its evidence."""
    record = describe(statement) if record is None else record
    subject, predicate, value = (record[role][0] for role in TRIPLE_ROLES)

    def word(link: Term) -> str | None:
        return short_name(record[link][0]).lower() if link in record else None

    def many(link: Term) -> tuple[str, ...]:
        return tuple(map(value_of, record.get(link, ())))

    evidence = [_read_evidence(describe(node), describe) for node in record.get(KBC.evidence, ())]
    evidence.sort(key=lambda each: (-each.confidence, each.document or "", each.subject or (), each.object or ()))
    return Fact(
        iri=value_of(statement),
        subject=value_of(subject),
        predicate=value_of(predicate),
        object=value_of(value),
        datatype=value_of(datatype_of(value)) if is_literal(value) else None,
        language=(is_literal(value) and language_of(value)) or None,
        subject_label=label_of(subject, describe),
        predicate_label=label_of(predicate, describe),
        object_label=label_of(value, describe),
        status=word(KBC.status),
        origin=word(KBC.origin),
        confidence=_number(record, KBC.confidence),
        given_weight=_number(record, KBC.givenWeight),
        evidence=tuple(evidence),
        evidence_count=evidence_count or len(evidence),
        predicted=_read_guess(record),
        rule=_one(record, KBC.rule),
        premises=many(KBC.premise),
        blocked_by=many(KBC.blockedBy),
        supported_by=many(KBC.supportedBy),
        violates=_one(record, KBC.violates),
        axioms=many(KBC.axiom),
        consequences=many(KBC.consequence),
        rivals=many(KBC.rival),
        tie=_one(record, KBC.tie),
        decision=word(KBC.decision),
        decided_by=many(KBC.decidedBy),
        reason=_read_reason(record, describe) if word(KBC.status) == "rejected" else None,
        **vars(_read_spell(record)),
        periods=tuple(sorted((_read_spell(describe(node)) for node in record.get(KBC.spell, ())), key=_first_date)),
        unit=_one(record, KBC.unit),
        modality=word(KBC.modality),
        denials=tuple(_read_evidence(describe(node), describe) for node in sorted(record.get(KBC.denial, ()))),
        contradicts=tuple(_read_outline(rival, describe) for rival in sorted(record.get(KBC.contradicts, ()))),
    )


def _read_spell(record: Description) -> Spell:
    return Spell(_one(record, KBC.since), _one(record, KBC.until), _one(record, KBC.ended) == "true")


def _first_date(spell: Spell) -> list[int]:
    return date_parts(literal(spell.start or spell.end or ""))


def _read_outline(statement: Term, describe: Describe) -> Fact:
    record = describe(statement)
    return read_fact(statement, describe, {link: record[link] for link in _OUTLINE if link in record})


def defeated(record: Description, describe: Describe) -> Description | None:
    """The statement if it breaks a rule, or else that of its premises which does, such as a name's meaning."""
    return next((each for each in (record, *map(describe, record.get(KBC.premise, ()))) if KBC.violates in each), None)


def _read_reason(record: Description, describe: Describe) -> str:
    def named(loser: Description, link: Term) -> str:
        others = map(describe, loser.get(link, ()))
        return "; ".join(
            sorted(" / ".join(label_of(each[role][0], describe) for role in TRIPLE_ROLES) for each in others)
        )

    if KBC.Rejected in record.get(KBC.decision, ()):
        return "a curator rejected it"
    if loser := defeated(record, describe):
        rule, rivals = label_of(loser[KBC.violates][0], describe), named(loser, KBC.rival)
        return f"it loses to {rivals}: {rule}" if rivals else f"it breaks a rule: {rule}"
    if KBC.blockedBy in record:
        return f"its rule makes an exception for {named(record, KBC.blockedBy)}"
    if KBC.tie in record:
        return "it is in an exact tie"
    return "it would entail what is too unlikely" if KBC.consequence in record else "its evidence is too weak"


def _read_guess(record: Description) -> Guess | None:
    model = _one(record, KBC.predictedBy)
    return None if model is None else Guess(model, _number(record, KBC.predictedChance), _one(record, KBC.restsOn))


def _read_evidence(record: Description, describe: Describe) -> Evidence:
    found = value_of(record[KBC.occurrence][0]), _one(record, KBC.pattern), _number(record, KBC.confidence) or 0.0
    modality = short_name(record[KBC.modality][0]).lower() if KBC.modality in record else None
    agents = sorted(map(value_of, record.get(PROV.wasAttributedTo, ())))
    extractors = tuple(map(extractor_name, agents))
    quote = {key: values for selector in record.get(OA.hasSelector, ()) for key, values in describe(selector).items()}
    if OA.hasSource not in record:
        flaw = split_camel_case(short_name(record[KBC.flaw][0])).lower() if KBC.flaw in record else None
        place, words = _one(record, KBC.inDocument), _one(quote, OA.exact)
        return Evidence(*found, document=place, quote=words, extractors=extractors, flaw=flaw, modality=modality)
    document = describe(record[OA.hasSource][0])
    return Evidence(
        *found,
        modality=modality,
        speaker=_one(record, KBC.speaker),
        unit=_one(record, KBC.unit),
        document=_one(document, KBC.id),
        subject=_span(describe(record[KBC.subjectSpan][0])),
        object=_span(describe(record[KBC.objectSpan][0])),
        quote=_one(quote, OA.exact),
        quote_start=_span(quote)[0],
        title=_one(document, DCTERMS.title),
        date=_one(document, DCTERMS.date),
        url=_one(document, KBC.url),
        page=int(value_of(record[KBC.page][0])) if KBC.page in record else None,
        models=tuple(agent for agent in agents if agent in extractors),
        extractors=extractors,
    )


def _span(selector: Description) -> Span:
    return int(value_of(selector[OA.start][0])), int(value_of(selector[OA.end][0]))


def _one(record: Description, link: Term) -> str | None:
    return value_of(record[link][0]) if link in record else None


def _number(record: Description, link: Term) -> float | None:
    return float(value_of(record[link][0])) if link in record else None
