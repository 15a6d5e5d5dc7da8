"""Finds the occurrences whose two sides are those of a seed fact or of a labelled fact."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from rdfkbc.documents.document import Span
from rdfkbc.evidence.reading import Referent
from rdfkbc.knowledge import Knowledge
from rdfkbc.knowledge.properties import kind_of, plain_number
from rdfkbc.rdf.terms import Term, is_literal, literal, value_of
from rdfkbc.score.arrays import Bools, Floats, Ints, ints
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.statements import Statements

_LEAST_PRIOR = 0.05


def _key(term: Term) -> str:
    """Equal for terms that may agree: the year of a date, the value of a number."""
    if not is_literal(term):
        return term
    kind, text = kind_of(term), value_of(term)
    if kind == "number":
        return plain_number(text)
    return text[0:1] + text[1:].partition("-")[0] if kind == "date" else text.casefold()


def _agree(first: Term, second: Term) -> bool:
    """Of terms with one key. A date agrees with the year and the month that it lies in."""
    if kind_of(first) != "date":
        return True
    shorter, longer = sorted((value_of(first)[:10], value_of(second)[:10]), key=len)
    return longer.startswith(shorter)


def _meanings(referent: Referent) -> list[Term]:
    """A name also agrees with the string that spells it."""
    known = [each.term for each in referent.meanings if each.prior >= _LEAST_PRIOR and not each.is_new]
    return known if is_literal(referent.meanings[0].term) else [*known, literal(referent.name)]


def _readings_of(knowledge: Knowledge, taught: set[Term]) -> dict[Term, list[tuple[int, bool]]]:
    """The properties that a fact of each property teaches, by number, and whether its sides swap.

    Inverses and superproperties that have no facts of their own are left to the reasoner, which entails them.
    """
    numbers = {iri: number for number, iri in enumerate(knowledge.properties) if iri in taught}
    readings = {}
    for iri, each in knowledge.properties.items():
        mirrored = each.inverses | {iri} if each.symmetric else each.inverses
        readings[iri] = [
            (numbers[other], swapped)
            for others, swapped in ((each.superproperties, False), (mirrored, True))
            for other in sorted(others & numbers.keys())
        ]
    return readings


def align_seed(knowledge: Knowledge, corpus: Corpus) -> Statements:
    """The occurrences that join a seed fact's subject to its object, whether or not they state it."""
    if not knowledge.facts:
        return Statements.union()
    teaches = _readings_of(knowledge, {predicate for _, predicate, _ in knowledge.facts})
    index: dict[tuple[Term, str], list[tuple[int, Term]]] = defaultdict(list)
    for subject, predicate, object_ in knowledge.facts:
        for number, swapped in teaches[predicate]:
            first, second = (object_, subject) if swapped else (subject, object_)
            index[first, _key(second)].append((number, second))
    subjects, objects = {subject for subject, _ in index}, {key for _, key in index}

    meanings = [_meanings(referent) for referent in corpus.referents.items]
    as_subject = [[term for term in terms if term in subjects] for terms in meanings]
    as_object = [[(key, term) for term in terms if (key := _key(term)) in objects] for terms in meanings]
    occurrences = corpus.occurrences
    rows = np.flatnonzero(
        ints(map(len, as_subject))[occurrences.subject] * ints(map(len, as_object))[occurrences.object]
    )
    sides = zip(rows.tolist(), occurrences.subject[rows].tolist(), occurrences.object[rows].tolist(), strict=True)
    return Statements.union(
        Statements.of(
            (row, number, 1.0)
            for row, left, right in sides
            for subject in as_subject[left]
            for key, term in as_object[right]
            for number, object_ in index.get((subject, key), ())
            if _agree(term, object_)
        )
    )


@dataclass(frozen=True)
class Labels:
    """What the labelled documents say about their occurrences."""

    exact: Statements
    """The occurrence is the closest to a labelled pair of spans."""

    loose: Statements
    """Its mentions overlap such spans, but other mentions fit them better."""

    somewhere: Statements
    """It joins the things of a fact that the document states, here or elsewhere."""

    complete: list[Ints]
    """By property, the occurrences in regions where its labels are exhaustive."""

    facts: int
    unmatched: int
    """How many labelled facts no occurrence joins."""
    reach: tuple[int, int]
    """How many facts of completely labelled properties an occurrence joins, and how many none does."""

    @property
    def positive(self) -> Statements:
        return Statements.union(self.exact, self.loose, self.somewhere)

    def is_complete(self, statements: Statements) -> Bools:
        """Whether the labels would hold each statement if it were true."""
        answers = np.zeros(len(statements), bool)
        for number, region in enumerate(self.complete):
            rows = statements.property == number
            answers[rows] = np.isin(statements.occurrence[rows], region)
        return answers


def align_labels(knowledge: Knowledge, corpus: Corpus) -> Labels:
    teaches = _readings_of(knowledge, {fact.predicate for each in corpus.readings for fact in each.document.facts})
    numbers = {iri: number for number, iri in enumerate(knowledge.properties)}
    found: dict[str, list[tuple[int, int, float]]] = defaultdict(list)
    complete: list[list[Ints]] = [[ints(())] for _ in numbers]
    facts: Counter[tuple[bool, bool]] = Counter()
    for document, reading in enumerate(corpus.readings):
        if not reading.document.is_labelled:
            continue
        rows = np.arange(corpus.occurrences.offsets[document], corpus.occurrences.offsets[document + 1])
        left, right = corpus.occurrences.left[rows], corpus.occurrences.right[rows]
        offset = corpus.mentions.offsets[document]
        for fact in reading.document.facts:
            subject, object_ = _fit(corpus, document, fact.subject), _fit(corpus, document, fact.object)
            has_span = isinstance(fact.subject, tuple) or isinstance(fact.object, tuple)
            is_matched = False
            for number, swapped in teaches.get(fact.predicate, ()):
                first, second = (object_, subject) if swapped else (subject, object_)
                fit = first[left - offset] * second[right - offset]
                for row, is_closest in zip(rows[fit > 0].tolist(), fit[fit > 0] == fit.max(initial=0), strict=True):
                    found["somewhere" if not has_span else "exact" if is_closest else "loose"].append((row, number, 1))
                    is_matched = True
            facts[is_matched, any(fact.predicate in region.terms for region in reading.document.complete)] += 1
        start = np.minimum(corpus.mentions.start[left], corpus.mentions.start[right])
        end = np.maximum(corpus.mentions.end[left], corpus.mentions.end[right])
        for region in reading.document.complete:
            for term in numbers.keys() & region.terms:
                # A name that ends the region may take its full stop along, as in "Acme Inc."
                complete[numbers[term]].append(rows[(region.span[0] <= start) & (end <= region.span[1] + 1)])
    exact, loose, somewhere = (Statements.union(Statements.of(found[kind])) for kind in ("exact", "loose", "somewhere"))
    regions, unmatched = (
        [np.unique(np.concatenate(rows)) for rows in complete],
        facts[False, False] + facts[False, True],
    )
    return Labels(exact, loose, somewhere, regions, facts.total(), unmatched, (facts[True, True], facts[False, True]))


def _fit(corpus: Corpus, document: int, argument: Span | Term) -> Floats:
    """How well each of the document's mentions stands for a labelled argument, from 0 to 1."""
    own = slice(*corpus.mentions.offsets[document : document + 2])
    if isinstance(argument, tuple):
        start, end = corpus.mentions.start[own], corpus.mentions.end[own]
        shared = np.minimum(end, argument[1]) - np.maximum(start, argument[0])
        spanned = np.maximum(end, argument[1]) - np.minimum(start, argument[0])
        return np.where(3 * shared >= end - start, shared / spanned, 0)
    key = _key(argument)
    means = [
        any(_key(term) == key and _agree(term, argument) for term in _meanings(referent))
        for referent in corpus.readings[document].referents
    ]
    return np.asarray(np.take(means, corpus.mentions.referent[own] - corpus.referents.offsets[document]), float)
