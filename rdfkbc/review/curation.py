"""Decisions as inputs of `reason`: corrected links, examples to learn from, and the atoms of `rules/review.ttl`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from rdfkbc.documents.document import Document, LabelledFact
from rdfkbc.errors import KbcError
from rdfkbc.evidence.reading import Reading, Referent
from rdfkbc.knowledge import Property
from rdfkbc.link.minting import Minter
from rdfkbc.logic.atoms import Origin, atoms_query
from rdfkbc.logic.selection import Contradiction
from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.rdf.vocabulary import KBC, OWL
from rdfkbc.review.citations import Citation, example_quads, mentions_in
from rdfkbc.review.decision import Decision, copy_of, decision_of, premises
from rdfkbc.review.following import Follower, Located, with_namesakes
from rdfkbc.review.identities import Identities
from rdfkbc.review.journal import Journal
from rdfkbc.review.splits import Splits
from rdfkbc.score.proposals import Passage, Reviewed
from rdfkbc.store.decisions import fingerprint
from rdfkbc.store.documents import EVIDENCE
from rdfkbc.tables import QUAD_COLUMNS, TRIPLE_COLUMNS, Tables, one_of, quote


class Curation:
    def __init__(self, root: Path, tables: Tables, minter: Minter) -> None:
        """Needs the table `loaded`."""
        journal = Journal(root)
        self.fingerprint = fingerprint(journal.content)
        self._tables, self._base = tables, minter.base
        self._cited: dict[Term, Citation] = {}
        self._labels: dict[str, list[LabelledFact]] = {}
        self._decisions = journal.decisions()
        loaded = self._loaded(self._decisions)
        self._moved = {decision.node: _rebased(decision, minter.base, loaded) for decision in self._decisions}
        moved = list(self._moved.values())
        self._identities = Identities(moved, self._loaded(moved), {})
        self._splits = Splits(moved, self._identities.merged, minter)
        self.constraints = self._splits.constraints
        self.parted: list[Reading] = []
        """The readings after the splits, and before the merges."""
        self._judged: dict[Term, list[Located]] = {}
        self._witnesses: dict[Term, dict[Term, Referent]] = {}
        self._enforce({})

    def relinked(self, readings: Iterable[Reading]) -> list[Reading]:
        """For the scorer. Which entities the decisions are about in the end is left to `follow`."""
        self.parted = [self._splits.parted(self._labelled(reading)) for reading in readings]
        follower = Follower(self.parted, self._identities, self.constraints.pins)
        for node, decision in self._moved.items():
            self._judged[node] = list(follower.locate(decision.triple, decision.occurrences))
            self._witnesses[node] = dict(follower.witnesses(decision))
        return list(map(self._identities.relinked, self.parted))

    def judged_referents(self) -> set[Term]:
        judged = {side.term for each in self._judged.values() for one in each for side in (one.left, one.right)}
        return judged | {referent.term for each in self._witnesses.values() for referent in each.values()}

    def follow(self, aliases: Mapping[Term, Term], referents: Mapping[Term, Referent]) -> Identities:
        """Move the decisions to the entities that their terms, and the referents in their evidence, have become."""
        for node, witnesses in self._witnesses.items():
            now = {term: referents.get(referent.term, referent) for term, referent in witnesses.items()}
            self._moved[node] = with_namesakes(self._moved[node], now, aliases)
        moved = list(self._moved.values())
        targets = {aliases[term] for decision in moved for term in decision.triple if term in aliases}
        self._identities = identities = Identities(moved, self._loaded(moved, targets), aliases)
        follower = Follower(self.parted, identities, self.constraints.pins)
        carried = {}
        for node, decision in self._moved.items():
            occurrences = [self._cited[node].occurrence] if node in self._cited else decision.occurrences
            corrected = [self._moved[each].triple for each in decision.replaces if each in self._moved]
            located = [
                each.without(decision.triple, corrected) for each in follower.locate(decision.triple, occurrences)
            ]
            carried[node] = follower.carried(
                decision.triple, located, lambda referent: identities.referent(referents.get(referent.term, referent))
            )
            if not decision.accepted and decision.triple[0] in identities.loaded and located:  # it may be seed too
                carried[node] = sorted({*carried[node], *follower.carried(decision.triple, (), identities.referent)})
        self._enforce(carried)
        return identities

    def resume(self, carried: Mapping[Term, Sequence[Triple]]) -> None:
        """In place of `follow`, without documents: take the facts to which an earlier run has carried the decisions."""
        merged = self._identities.merged
        self._enforce({node: [(merged(s), p, merged(o)) for s, p, o in each] for node, each in carried.items()})

    def cite(self, documents: Mapping[str, Document]) -> str:
        """Find the passages of added facts. Returns a query for the quads that make occurrences of them."""
        for node in self._triples:
            citation = self._moved[node].citation
            document = documents.get(citation.document) if citation else None
            if citation and document and (found := citation.within(document.text)):
                self._cited[node] = found
        mentions = mentions_in(self._tables, EVIDENCE, (each.document for each in self._cited.values()))
        quads: list[tuple[Term, ...]] = []
        for node, citation in self._cited.items():
            triple, there = self._triples[node], mentions[citation.document]
            sides = zip((citation.subject, citation.object), triple[::2], strict=True)
            # Words that are read as something else, such as a misprinted year, are evidence but teach nothing.
            if all(span not in there or self._is_among(term, there[span].meanings) for span, term in sides):
                quads += example_quads(triple, citation, there)
                label = LabelledFact(citation.subject, triple[1], citation.object)
                self._labels.setdefault(citation.document, []).append(label)
        self._tables.create_from_rows("cited", QUAD_COLUMNS, quads)
        return "FROM cited"

    def passages(self, readings: Iterable[Reading]) -> list[tuple[Triple, Term, Passage]]:
        """Each added fact that has evidence, with its occurrence."""
        by_id = {reading.document.id: reading for reading in readings}
        return [
            (self._triples[node], each.occurrence, each.passage(by_id[each.document]))
            for node, each in self._cited.items()
        ]

    def new_names(self) -> dict[Term, str]:
        """Of the entities that curators brought in by name."""
        added = [each for each in self._moved.values() if each.names]
        loaded = self._loaded(added)
        named = (pair for each in added for pair in zip(each.triple[::2], each.names or (), strict=True))
        return {term: name for term, name in named if term.startswith(f"<{self._base}") and term not in loaded}

    def classes_of(self, term: Term, properties: Mapping[Term, Property]) -> frozenset[Term]:
        """Those that the accepted facts imply."""
        classes: set[Term] = set()
        for subject, predicate, value in (each.triple for each in self._moved.values() if each.accepted):
            if term in (subject, value) and (described := properties.get(predicate)):
                classes |= described.domains if term == subject else described.ranges
        return frozenset(classes)

    def examples(self) -> list[Reviewed]:
        """In the terms of the readings that the scorer has."""
        examples = []
        for node, located in self._judged.items():
            decision = self._moved[node]
            for each in located:
                left, right = (self._identities.referent(side).meanings[0].term for side in (each.left, each.right))
                if each.subject and each.object:
                    examples.append(Reviewed((left, decision.triple[1], right), decision.accepted, (each.occurrence,)))
        return examples

    def loaded_atoms(self) -> str:
        """A query. A loaded owl:sameAs is certain, unless a curator separates one of its sides from something."""
        separated = one_of(side for s, p, o in self._rejected if p == OWL.sameAs for side in (s, o))
        is_doubted = f"p = {quote(OWL.sameAs)} AND (s IN {separated} OR o IN {separated})"
        origin = f"if({is_doubted}, least(origin, {Origin.SEED}::TINYINT), origin)"
        return f"SELECT s, p, o, {origin}, weight FROM loaded"

    def decided_atoms(self) -> str:
        """A query. A rejected fact is a candidate without a weight, to be on record even if nothing proposes it."""
        decided = ((node, triple, self._moved[decision_of(node)].accepted) for node, triple in self._triples.items())
        atoms = (atom for node, triple, accepted in decided for atom in premises(node, triple, accepted=accepted))
        self._tables.create_from_rows("rejected", TRIPLE_COLUMNS, self._rejected)
        certain = atoms_query(self._tables, "premises", atoms)
        return f"{certain} UNION ALL SELECT *, {Origin.CANDIDATE}::TINYINT, NULL FROM rejected"

    def records(self) -> Iterator[Triple]:
        for decision in self._decisions:
            yield from decision.triples()

    @contextmanager
    def naming_conflicts(self) -> Iterator[None]:
        try:
            yield
        except Contradiction as conflict:
            if nodes := sorted(self._moved.keys() & map(decision_of, conflict.subjects)):
                others = [rule for rule in conflict.rules if rule.name not in (KBC.curatorAccepts, KBC.curatorRejects)]
                raise self._conflict(nodes, sorted({rule.label or rule.name for rule in others})) from conflict
            raise

    def _labelled(self, reading: Reading) -> Reading:
        if not (labels := self._labels.get(reading.document.id)):
            return reading
        return replace(reading, document=replace(reading.document, facts=(*reading.document.facts, *labels)))

    def _loaded(self, decisions: Sequence[Decision], others: Iterable[Term] = ()) -> set[Term]:
        terms = {(term,) for each in decisions for term in (*each.triple, *each.meanings)} | {
            (term,) for term in others
        }
        if not terms:
            return set()
        self._tables.create_from_rows("decided", "term VARCHAR", terms)
        used = "FROM decided WHERE term IN (SELECT unnest([s, p, o]) FROM loaded)"
        return {term for (term,) in self._tables.rows(used)}

    def _is_among(self, term: Term, meanings: Iterable[Term]) -> bool:
        """Resolution may have added to the IRI that a document's graph has."""
        return any(term.startswith(self._identities.current(meaning)[:-1]) for meaning in meanings)

    def _enforce(self, carried: Mapping[Term, Sequence[Triple]]) -> None:
        """A decision may be `carried` to several namesakes. Splits, and merges that renaming has done, need nothing."""
        self._triples: dict[Term, Triple] = {}
        for node, decision in self._moved.items():
            rename = self._identities.merged if decision.kind == "separate" else self._identities.current
            subject, predicate, value = map(rename, decision.triple)
            if predicate == OWL.sameAs and subject == value:
                if not decision.accepted:
                    raise self._conflict([node], ())
            elif not decision.namesake:
                triples = carried.get(node) if predicate != OWL.sameAs else None
                for number, triple in enumerate(triples or [(subject, predicate, value)]):
                    self._triples[copy_of(node, number)] = triple
        self._rejected = [each for node, each in self._triples.items() if not self._moved[decision_of(node)].accepted]

    def _conflict(self, nodes: Sequence[Term], rules: Sequence[str]) -> KbcError:
        involved = [self._moved[node] for node in nodes]
        involved += [merge for each in involved for merge in self._identities.merges_behind(each)]
        listing = "".join(f"\n  {old}" for old in self._decisions if self._moved[old.node] in involved)
        because = f", because {'; and '.join(rules)}" if rules else ""
        if len(involved) == 1:
            return KbcError(
                f"This decision contradicts what is certain{because}:{listing}\n"
                "Take it back with `rdfkbc review undo ID`, or correct the file that says so, and reason again."
            )
        return KbcError(
            f"These decisions cannot all hold{because}:{listing}\n"
            "Take one back with `rdfkbc review undo ID`, and reason again."
        )


def _rebased(decision: Decision, base: str, loaded: set[Term]) -> Decision:
    """New entities are named under the store's base, which may have changed since."""

    def moved(term: Term) -> Term:
        is_new = term.startswith(f"<{decision.base}") and term not in loaded
        return f"<{base}{term[len(decision.base) + 1 :]}" if is_new else term

    subject, predicate, value = map(moved, decision.triple)
    namesake, meanings = decision.namesake and moved(decision.namesake), tuple(map(moved, decision.meanings))
    return replace(decision, triple=(subject, predicate, value), namesake=namesake, meanings=meanings)
