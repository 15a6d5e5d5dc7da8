"""The step of `reason` between scoring and grounding that settles which entity each name means.

It makes the table `aliases(s, p, o)`, of entities' former IRIs and other names.
"""

import math
from collections.abc import Iterator, Sequence

from rdfkbc.claims.candidates import ClaimCandidates
from rdfkbc.evidence.reading import Reading, Referent
from rdfkbc.link.minting import Minter
from rdfkbc.link.referents import Statement
from rdfkbc.link.resolution import Resolution
from rdfkbc.pipeline.corpus import StoredCorpus
from rdfkbc.rdf.terms import Term, literal
from rdfkbc.rdf.vocabulary import KBC, OWL, RDF, SKOS
from rdfkbc.review.curation import Curation
from rdfkbc.score.proposals import Proposals
from rdfkbc.tables import TRIPLE_COLUMNS, Tables


def settle_identities(
    tables: Tables,
    corpus: StoredCorpus,
    minter: Minter,
    readings: Sequence[Reading],
    proposals: Proposals,
    claimed: ClaimCandidates,
    curation: Curation,
) -> None:
    """Rewrites the proposals, the claims and the decisions. `readings` are those that were scored."""
    unused = "FROM table_aliases ANTI JOIN loaded a ON old = a.s ANTI JOIN loaded b ON old = b.o"
    aliases = dict(tables.rows(unused)) | claimed.aliases
    loose = {term: (claimed.new_names[term], classes) for term, classes in claimed.new_classes.items()}
    wanted = _emitted(proposals) | curation.judged_referents()
    added = curation.new_names()
    in_text = {each.meanings[0].term for reading in readings for each in reading.referents} if added else set()
    for term, name in added.items():
        if term == minter.entity(name):  # something loaded since may have the name, or a text may spell it otherwise
            aliases[term] = corpus.claims.terms.thing(name)
            if aliases[term] == term and term not in in_text:
                loose.setdefault(term, (name, curation.classes_of(term, corpus.knowledge.whole.properties)))
    referents: dict[Term, Referent] = {}
    names: dict[Term, list[str]] = {}
    renamed: dict[Term, Term] = {}
    if readings or loose:
        statements, knowledge = _statements(proposals), corpus.knowledge.whole
        resolution = Resolution(knowledge, minter, curation.parted, statements, wanted, loose, curation.constraints)
        referents, names, renamed = resolution.referents, resolution.names, resolution.loose
        aliases = {old: new for old, new in (aliases | resolution.aliases).items() if old not in resolution.in_use}

    identities = curation.follow(aliases, referents)
    renamed = {old: identities.merged(new) for old, new in renamed.items()}
    moved = {old: identities.current(old) for old in (*aliases, *identities.renamed)}
    claimed.rename(moved | renamed)
    parted = {each.term: each for reading in curation.parted for each in reading.referents if each.term in wanted}
    final = {term: identities.referent(referents.get(term, referent)) for term, referent in parted.items()}
    _relink(proposals, readings, final, moved)

    new_names = added | claimed.new_names | proposals.new_names | {term: each[0] for term, each in names.items()}
    others = [(term, name) for term, each in names.items() for name in each[1:]]
    others += [(old, new_names[old]) for old, new in identities.renamed.items() if old != new and old in new_names]
    proposals.new_names = {term: name for term, name in new_names.items() if term not in identities.loaded}
    proposals.new_names |= corpus.named_in_tables
    rows = {(old, OWL.sameAs, new) for old, new in moved.items() if old != new}
    rows |= {(identities.merged(term), SKOS.altLabel, literal(name)) for term, name in others}
    tables.create_from_rows("aliases", TRIPLE_COLUMNS, rows)


def _emitted(proposals: Proposals) -> set[Term]:
    return {s for triples in (proposals.certain, proposals.weighted) for s, p, _ in triples if p == KBC.means}


def _sides(proposals: Proposals) -> tuple[dict[Term, Term], dict[Term, Term]]:
    """By occurrence, its left referent and its right one."""
    lefts, rights = ({s: o for s, p, o in proposals.certain if p == link} for link in (KBC.left, KBC.right))
    return lefts, rights


def _statements(proposals: Proposals) -> Iterator[Statement]:
    """The asserted ones that pass their decision threshold. A copy of a story states what the story does."""
    lefts, rights = _sides(proposals)
    doubted = {s for s, p, _ in proposals.certain if p == KBC.modality}
    copies: dict[Term, list[Term]] = {}
    for copy, _, original in (triple for triple in proposals.certain if triple[1] == KBC.copyOf):
        copies.setdefault(original, []).append(copy)
    for (occurrence, link, property_), weight in proposals.weighted.items():
        is_asserted = link == KBC.states and occurrence not in doubted
        if is_asserted and proposals.thresholds.get(property_, 0.5) * (1 + math.exp(-weight)) < 1:
            for each in (occurrence, *copies.get(occurrence, ())):
                yield Statement(lefts[each], property_, rights[each], weight)


def _relink(
    proposals: Proposals, readings: Sequence[Reading], final: dict[Term, Referent], moved: dict[Term, Term]
) -> None:
    scored = ((referent, reading.document.id) for reading in readings for referent in reading.referents)
    changed = {each.term: document for each, document in scored if final.get(each.term, each) != each}
    if not changed:
        return
    from rdfkbc.score.candidates import add_referent  # scikit-learn is slow to import

    emitted = _emitted(proposals)
    proposals.certain = [(s, p, o) for s, p, o in proposals.certain if p != KBC.means or s not in changed]
    proposals.weighted = {t: w for t, w in proposals.weighted.items() if t[1] != KBC.means or t[0] not in changed}
    for term in filter(emitted.__contains__, changed):
        add_referent(proposals, final[term], changed[term])
    proposals.labelled = {
        (moved.get(s, s), p, moved.get(o, o)): holds for (s, p, o), holds in proposals.labelled.items()
    }
    sides = dict(zip((RDF.subject, RDF.object), _sides(proposals), strict=True))
    occurrences = {s: o for s, p, o in proposals.records if p == KBC.occurrence}
    for row, (node, link, _) in enumerate(proposals.records):
        if link in sides and (referent := final.get(sides[link].get(occurrences.get(node, ""), ""))):
            proposals.records[row] = node, link, referent.meanings[0].term
