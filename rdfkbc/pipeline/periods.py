"""The period of each fact, from its statements and from loaded files, and the atoms that `rules/periods.ttl` reads.

It makes the table `periods(s, p, o, link, value)`, and `spells(s, p, o)` with the nodes that it links to.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, product

from rdfkbc.evidence.periods import PERIOD_LINKS, Period, accounts_in, spells_of
from rdfkbc.knowledge import Property
from rdfkbc.logic.atoms import Origin, atoms_query
from rdfkbc.pipeline.corpus import StoredCorpus
from rdfkbc.rdf.terms import Term, Triple, digest, iri, is_literal, literal
from rdfkbc.rdf.vocabulary import KBC, XSD
from rdfkbc.score.proposals import Proposals, Reviewed
from rdfkbc.sources.periods import loaded_periods
from rdfkbc.tables import TRIPLE_COLUMNS, Tables, one_of, quote

_FOR_EVER = literal("9999", XSD.gYear)
_READ = (KBC.left, KBC.right, KBC.means, KBC.modality)


def period_atoms(
    tables: Tables, corpus: StoredCorpus, proposals: Proposals, reviewed: Sequence[Reviewed], *given: str
) -> str:
    """A query. `given` are those for the loaded and the claimed atoms."""
    from_files = list(loaded_periods(tables))
    is_dated = from_files or any(link in PERIOD_LINKS for _, link, _ in proposals.certain)
    stated, properties = (list(_stated(proposals)), corpus.knowledge.whole.properties) if is_dated else ([], {})
    likely = [(fact, spells) for fact, spells, is_likely in stated if is_likely]
    accounts: dict[Triple, list[Period]] = defaultdict(list)
    for fact, spells in chain(((fact, [period]) for fact, period in from_files), likely):
        for each in _entailed(fact, properties) if spells else ():
            accounts[each] += spells
    periods = {fact: spells_of(each) for fact, each in accounts.items()}
    # An unlikely statement dates only a fact that has no better one.
    believed = {each for fact, _ in likely for each in _entailed(fact, properties)}
    for fact, spells, _ in stated:
        for each in _entailed(fact, properties) if spells and fact not in believed else ():
            periods.setdefault(each, spells)
    _describe(tables, periods)

    atoms = f"({' UNION ALL '.join(f'({each})' for each in given)}) atoms(s, p, o, origin, weight)"
    successive = {s for (s,) in tables.rows(f"SELECT s FROM {atoms} WHERE p = {quote(KBC.oneAtATime)}")}
    triples = [(each, KBC.pastForm, _form("past", each)) for each in successive]
    triples += (triple for fact in periods if fact[1] in successive for triple in _dated(fact, periods[fact]))

    ended = {fact for fact, spells in periods.items() if spells[-1].ended}
    if subjects := {term for fact in ended for term in fact[::2]}:
        tables.create_from_rows("outdated_things", "s VARCHAR", ((each,) for each in subjects))
        is_near = "(s IN (FROM outdated_things) OR o IN (FROM outdated_things))"
        loaded = f"SELECT s, p, o FROM {atoms} WHERE (origin = {Origin.SEED} OR weight > 0) AND {is_near}"
        believed.update(
            *(_entailed(fact, properties) for fact in tables.rows(f"{loaded} AND p IN {one_of(properties)}"))
        )
        refuted = {each for decision in reviewed if not decision.holds for each in _entailed(decision.fact, properties)}
        triples += _tenses(ended, believed - ended - refuted, properties)
    return atoms_query(tables, "dated", set(triples))


def _describe(tables: Tables, periods: Mapping[Triple, Sequence[Period]]) -> None:
    """A fact has the qualifiers of its last spell. If there are several, each has a node too."""
    rows = [(*fact, *qualifier) for fact, spells in periods.items() for qualifier in spells[-1].qualifiers()]
    several = [(fact, spell) for fact, spells in periods.items() if len(spells) > 1 for spell in spells]
    nodes = {spell: iri(f"urn:rdfkbc:spell:{digest(repr(spell))}") for _, spell in several}
    rows += ((*fact, KBC.spell, nodes[spell]) for fact, spell in several)
    tables.create_from_rows("periods", f"{TRIPLE_COLUMNS}, link VARCHAR, value VARCHAR", rows)
    described = ((node, *qualifier) for spell, node in nodes.items() for qualifier in spell.qualifiers())
    tables.create_from_rows("spells", TRIPLE_COLUMNS, described)


def _stated(proposals: Proposals) -> Iterator[tuple[Triple, list[Period], bool]]:
    """The facts of the asserted statements under each choice of meanings, surest first, and whether each is likely."""
    nodes: dict[Term, dict[Term, Term]] = defaultdict(dict)
    meanings: dict[Term, list[Term]] = defaultdict(list)
    qualifiers: dict[Term, list[tuple[Term, Term]]] = defaultdict(list)
    for subject, link, value in chain(proposals.certain, proposals.weighted):
        if link == KBC.means:
            meanings[subject].append(value)
        elif link in PERIOD_LINKS:
            qualifiers[subject].append((link, value))
        elif link in _READ:
            nodes[subject][link] = value
    statements = sorted((-weight, triple) for triple, weight in proposals.weighted.items() if triple[1] == KBC.states)
    for doubt, (occurrence, _, property_) in statements:
        if KBC.modality not in (node := nodes[occurrence]):
            threshold = proposals.thresholds.get(property_, 0.5)
            is_likely = threshold * (1 + math.exp(doubt)) < 1
            spells = accounts_in(qualifiers[occurrence]) if occurrence in qualifiers else []
            for subject, value in product(meanings[node[KBC.left]], meanings[node[KBC.right]]):
                yield (subject, property_, value), spells, is_likely


def _entailed(fact: Triple, properties: Mapping[Term, Property]) -> set[Triple]:
    """The fact, and those that hold just as long by the hierarchy of properties."""
    subject, predicate, value = fact
    found = {fact}
    for each in (properties[name] for name in _above(predicate, properties)):
        found.add((subject, each.iri, value))
        mirrored = () if is_literal(value) else (*each.inverses, *[each.iri] * each.symmetric)
        found.update((value, name, subject) for other in mirrored for name in _above(other, properties))
    return found


def _above(predicate: Term, properties: Mapping[Term, Property]) -> set[Term]:
    return properties.keys() & properties[predicate].superproperties if predicate in properties else set()


def _dated(fact: Triple, spells: Sequence[Period]) -> Iterator[Triple]:
    """A bare start, as in "became its head in 2004", shows no more than that the fact held then."""
    subject, predicate, value = fact
    if spells[-1].ended or (spells[-1].since and spells[-1].ended is None):
        yield subject, _form("past", predicate), value
    for spell in spells:
        if first := spell.since or spell.until:
            last = spell.until or (_FOR_EVER if spell.ended is False else first)
            links = KBC.periodSubject, KBC.periodProperty, KBC.periodObject, KBC.since, KBC.until
            node = iri(f"urn:rdfkbc:period:{digest(*fact, first)}")
            yield from ((node, link, term) for link, term in zip(links, (*fact, first, last), strict=True))


def _tenses(ended: set[Triple], present: set[Triple], properties: Mapping[Term, Property]) -> Iterator[Triple]:
    """Of the functional properties' facts, where a subject has both."""
    contested = {fact[:2] for fact in ended} & {fact[:2] for fact in present}
    for tense, facts in (("ended", ended), ("present", present)):
        for subject, predicate, value in facts:
            if (subject, predicate) in contested and predicate in properties and properties[predicate].functional:
                yield predicate, KBC[f"{tense}Form"], _form(tense, predicate)
                yield subject, _form(tense, predicate), value


def _form(tense: str, predicate: Term) -> Term:
    """In the kbc: namespace, so that its atoms are no facts."""
    return KBC[f"{tense}-{digest(predicate)}"]
