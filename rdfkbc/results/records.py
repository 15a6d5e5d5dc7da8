"""The selected world as quads: facts, and a description of each with its reasons and evidence."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rdfkbc.check.conformance import REQUIRING, listed_shortfalls
from rdfkbc.documents import Document
from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.clauses import Mask, mask_of, reachable
from rdfkbc.logic.implied import implied_atoms
from rdfkbc.logic.inference import Inference
from rdfkbc.logic.verdicts import Status, judge
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.terms import Term, Triple, literal, short_name, value_of
from rdfkbc.rdf.vocabulary import BLANK, CONSTRAINT, KBC, NAME_PROPERTIES, OWL, RDF, RDFS, SH, SKOS, Namespace
from rdfkbc.rdf.wording import Wording
from rdfkbc.results.claims import located_attributions, unlocated_evidence
from rdfkbc.results.dissent import create_denials, dissent_descriptions
from rdfkbc.results.evidence import attribution_triples, decimal, decimal_in_sql, evidence_triples, passage_triples
from rdfkbc.results.predicted import PREDICTED, prediction_descriptions
from rdfkbc.results.qualifiers import qualifiers_by_occurrence, unconverted, unit_descriptions
from rdfkbc.results.symmetry import orient, with_mirror_images
from rdfkbc.score.proposals import Passage, Proposals
from rdfkbc.store.documents import DETAILS
from rdfkbc.store.layout import DEFAULT_GRAPH, ResultGraph, ResultNames
from rdfkbc.store.manifest import Settings
from rdfkbc.tables import TRIPLE_COLUMNS, Tables, one_of, quote, within

_NAMED_FACTS = 5
_PERIOD_PLUMBING = (
    *(KBC.pastForm, KBC.endedForm, KBC.presentForm),
    *(KBC.periodSubject, KBC.periodProperty, KBC.periodObject, KBC.since, KBC.until),
)
_DECISION_PARTS = {"s": KBC.onSubject, "p": KBC.onPredicate, "o": KBC.onObject, "verdict": KBC.decision}
_DECIDED = f"""
    SELECT regexp_replace(s, '#\\d+>$', '>') AS node, -- a split may have carried it to several namesakes
           {", ".join(f"min(o) FILTER (p = {quote(p)}) AS {name}" for name, p in _DECISION_PARTS.items())}
    FROM given WHERE p IN {one_of(_DECISION_PARTS.values())} GROUP BY given.s"""

_PATHS = f"SELECT s, o AS path FROM given WHERE p = {quote(SH.path)}"
_NAME_PROPERTIES_OF_NEW = f"""
    SELECT {quote(RDFS.label)} AS p UNION SELECT path FROM given JOIN ({_PATHS}) USING (s)
    WHERE p = {quote(SH.minCount)} AND path IN {one_of(NAME_PROPERTIES)} AND path <> {quote(SKOS.altLabel)}"""
"""A new entity's name is also given under the property that a shape requires, or none would ever conform."""


class Records:
    def __init__(
        self,
        tables: Tables,
        settings: Settings,
        inference: Inference,
        proposals: Proposals,
        documents: Mapping[str, Document],
        cited: Sequence[tuple[Triple, Term, Passage]] = (),
    ) -> None:
        """`cited` has the facts that curators added from a text, each with its occurrence."""
        self._tables, self._inference, self._proposals = tables, inference, proposals
        self._oriented = orient(judge(inference), inference)
        self._world, self._verdicts = inference.world, self._oriented.verdicts
        self._names, self._language = ResultNames(settings.base), settings.language
        self._documents, self._cited = documents, cited
        self._grounding = self._world.problem.grounding
        self._atoms = self._grounding.atoms
        self._true = self._world.true[: len(self._atoms)]
        self._is_constraint = self._terms_in(CONSTRAINT)[self._atoms.subjects]
        self._is_fact = self._facts() & ~self._is_constraint
        self._is_pattern = self._with_predicate(KBC.isPatternFor)

    def counts(self) -> dict[str, int]:
        counts = np.bincount(self._verdicts.statuses[self._is_fact], minlength=len(Status)).tolist()
        decided = {status.name.lower(): counts[status] for status in Status if status}
        candidates = decided["accepted"] + decided["known"] + decided["rejected"]
        return {"patterns": int((self._is_pattern & self._true).sum()), "candidates": candidates, **decided}

    def notes(self) -> Iterator[str]:
        """Sentences for the summary. Call it after `quads`."""
        count, listing = self._listed(f"origin = {Origin.SEED} AND status = {Status.REJECTED}")
        if count:
            yield (
                f"The seed conflicts with itself, the rules or a curator, so {count:,} of its facts had to go: "
                f"{listing}. `rdfkbc explain` says why, and `rdfkbc export --status rejected --format csv` lists what"
                " lost."
            )
        count, listing = self._listed("tie >= 0")
        if count:
            yield (
                f"{count:,} fact{' is' if count == 1 else 's are'} in an exact tie, which the evidence does not"
                f" settle: {listing}. Exports mark each with its `tie`, and `rdfkbc review` can decide it."
            )
        if lacking := listed_shortfalls(self._tables, self._assertions()[DEFAULT_GRAPH], "FROM focus_nodes"):
            listing = "; ".join(lacking[:_NAMED_FACTS] + ["and more"] * (len(lacking) > _NAMED_FACTS))
            yield (
                f"Values that a shape requires are missing, {len(lacking):,} in all: {listing}. `rdfkbc check` lists"
                " them, and `rdfkbc export --conforming` holds those entities back."
            )

    def _listed(self, condition: str) -> tuple[int, str]:
        """How many statements meet the condition, and the first few by name."""
        count = self._tables.count(f"SELECT count(*) FROM statements WHERE {condition}")
        names = ", ".join(f"(SELECT name FROM display_names WHERE term = {place})" for place in "spo")
        rows = self._tables.rows(
            f"SELECT {names}, o FROM statements WHERE {condition} ORDER BY s, p, o LIMIT {_NAMED_FACTS}"
        )
        listing = list(dict.fromkeys(" / ".join(map(value_of, (s, p, name or o))) for s, p, name, o in rows))
        return count, "; ".join(listing + ["and more"] * (count > len(listing)))

    def quads(self, decisions: Iterable[Triple]) -> str:
        """A query for all the result graphs and the default graph."""
        tables = self._tables
        new_names = ((entity, literal(name)) for entity, name in self._proposals.new_names.items())
        tables.create_from_rows("new_names", "s VARCHAR, name VARCHAR", new_names)
        tables.create("name_properties", _NAME_PROPERTIES_OF_NEW)
        self._spell_out_atoms()
        tables.create_from_rows("learned", TRIPLE_COLUMNS, self._learned())
        tables.create_from_rows("decisions", TRIPLE_COLUMNS, decisions)
        graphs = self._assertions() | {
            self._names.graph(ResultGraph.REVIEW): "FROM decisions",
            self._names.graph(ResultGraph.PROVENANCE): " UNION ALL ".join(self._descriptions()),
            self._names.graph(ResultGraph.LEARNED): "SELECT DISTINCT * FROM learned",
        }
        return " UNION ALL ".join(
            f"SELECT {quote(graph)} AS g, * FROM ({triples}) triples(s, p, o)" for graph, triples in graphs.items()
        )

    def _with_predicate(self, *predicates: Term) -> Mask:
        return self._grounding.with_predicate(*predicates)[: len(self._atoms)]

    def _terms_in(self, *spaces: Namespace) -> Mask:
        return self._tables.columns(f"SELECT {within('text', *spaces)} FROM terms ORDER BY id")[0]

    def _facts(self) -> Mask:
        """The atoms that say something about the world, rather than about the text or a nameless class."""
        atoms, own, blank = self._atoms, self._terms_in(KBC), self._terms_in(BLANK)
        nameless = blank[atoms.objects] | (blank[atoms.subjects] & ~self._with_predicate(RDF.type))
        internal = blank[atoms.predicates] | (self._terms_in(RDF, RDFS, OWL)[atoms.predicates] & nameless)
        derived: Mask = atoms.origins == Origin.DERIVED
        return ~own[atoms.predicates] & ~own[atoms.objects] & ~(internal & derived)

    def _spell_out_atoms(self) -> None:
        """Make `spelled`, of the atoms to assert or describe, and `statements`, of the latter."""
        atoms, statuses = self._atoms, self._verdicts.statuses
        certain = atoms.origins == Origin.CERTAIN
        # Evidence says all that these would.
        plumbing = self._with_predicate(KBC.left, KBC.right) | (certain & self._with_predicate(KBC.means, KBC.occurs))
        plumbing |= self._with_predicate(KBC.states, KBC.predicts) & (atoms.origins == Origin.CANDIDATE)
        plumbing |= certain & self._with_predicate(KBC.decision, KBC.onSubject, KBC.onPredicate, KBC.onObject)
        plumbing |= self._is_constraint | self._with_predicate(KBC.onProperty, KBC.onInverseOf)
        plumbing |= self._with_predicate(*_PERIOD_PLUMBING)
        self._links = {}
        for link, (sources, targets) in self._verdicts.atom_links.items():
            self._links[link] = sources[~plumbing[targets]], targets[~plumbing[targets]]
        sources, targets = map(np.concatenate, zip(*self._links.values(), strict=True))
        decisions = self._is_pattern | self._with_predicate(KBC.means)
        denied = self._true & mask_of(create_denials(self._tables, self._proposals), len(atoms))
        entailed = (statuses == Status.ENTAILED) & self._is_fact & ~self._with_predicate(RDF.type)
        implied, explaining = implied_atoms(self._world, entailed)
        described = (statuses != Status.NONE) & (self._is_fact | decisions) & ~implied | explaining & self._is_fact
        described = reachable(described | denied & (self._is_fact | decisions), sources, targets)
        asserted = self._true & (self._is_fact | (decisions & ~certain) | (atoms.origins == Origin.SEED))

        is_decided = self._is_fact & np.isin(statuses, [Status.ACCEPTED, Status.KNOWN, Status.REJECTED])
        chosen = np.flatnonzero(asserted | described)
        self._tables.create_from_arrays(
            "outcomes",
            id=chosen.astype(np.int32),
            asserted=asserted[chosen],
            described=described[chosen],
            is_fact=self._is_fact[chosen],
            status=statuses[chosen],
            origin=atoms.origins[chosen],
            confidence=self._inference.confidences[chosen],
            # The weight of a scored pattern means nothing apart from the rules that it offsets.
            weight=np.where(self._grounding.scaled_patterns[chosen], np.nan, atoms.weights[chosen]),
            tie=np.where(is_decided[chosen], self._oriented.ties[chosen], -1),
        )
        # As a table, it would hold the texts of the whole world.
        self._tables.run(
            """CREATE OR REPLACE VIEW spelled AS
               SELECT outcomes.*, s.text AS s, p.text AS p, o.text AS o FROM outcomes JOIN atoms USING (id)
               JOIN terms s ON atoms.s = s.id JOIN terms p ON atoms.p = p.id JOIN terms o ON atoms.o = o.id""",
        )
        name = self._names.statement_in_sql
        self._tables.create("statements", f"SELECT *, {name} AS name FROM spelled WHERE described")
        self._create_triples("mirrors", self._oriented.mirrors)
        focusing = self._true & self._with_predicate(KBC.focusNode)
        requiring = atoms.subjects[self._with_predicate(*REQUIRING)]
        self._create_triples("focus_nodes", np.flatnonzero(focusing & np.isin(atoms.subjects, requiring)))

    def _create_triples(self, table: str, atoms: NDArray[Any]) -> None:
        self._tables.create_from_arrays("atom_ids", id=atoms)
        self._tables.create(
            table,
            """SELECT s.text AS s, p.text AS p, o.text AS o FROM atom_ids JOIN atoms USING (id)
               JOIN terms s ON atoms.s = s.id JOIN terms p ON atoms.p = p.id JOIN terms o ON atoms.o = o.id""",
        )

    def _assertions(self) -> dict[Term, str]:
        true = "SELECT s, p, o FROM spelled WHERE asserted"
        facts = f"{true} AND is_fact AND status = {Status.ACCEPTED}"
        entailed = f"{true} AND is_fact AND status IN ({Status.ENTAILED}, {Status.KNOWN}) AND origin < {Origin.SEED}"
        new_types = f"p = {quote(RDF.type)} AND s IN (SELECT s FROM new_names)"

        def names_in(triples: str) -> str:
            things = f"SELECT s FROM ({triples}) UNION SELECT o FROM ({triples})"
            return f"SELECT s, p, name FROM new_names, name_properties WHERE s IN ({things})"

        # A former IRI may still be a mention's rival meaning, and have won.
        things = "SELECT unnest([s, o]) FROM spelled WHERE is_fact"
        aliases = f"""FROM aliases WHERE if(p = {quote(OWL.sameAs)}, o, s) IN ({things})
                      AND (p <> {quote(OWL.sameAs)} OR s NOT IN ({things} AND asserted))"""
        graph = self._names.graph
        return {
            # A UNION would hold the whole world in memory once more.
            DEFAULT_GRAPH: f"{true} UNION ALL FROM ({names_in(f'{true} AND is_fact')}) n(s, p, o)"
            f" ANTI JOIN ({true} AND s IN (SELECT s FROM new_names)) USING (s, p, o)",
            graph(ResultGraph.FACTS): f"{facts} AND id NOT IN (SELECT id FROM ({PREDICTED}))",
            graph(ResultGraph.PREDICTED): f"{facts} AND id IN (SELECT id FROM ({PREDICTED}))",
            graph(ResultGraph.ENTAILED): f"{entailed} AND NOT ({new_types})",
            graph(ResultGraph.ENTITIES): f"{entailed} AND {new_types} UNION ALL {names_in(facts)}",
            graph(ResultGraph.ALIASES): aliases,
            graph(ResultGraph.LANGUAGE): f"{true} AND NOT is_fact AND status = {Status.ACCEPTED}",
        }

    def _descriptions(self) -> Iterator[str]:
        tables, rules = self._tables, self._grounding.rules

        def named(column: str, members: type[Status] | type[Origin]) -> str:
            return f"[{', '.join(quote(KBC[member.name.title()]) for member in members if member)}][{column}]"

        for predicate, value, condition in (
            (RDF.type, f"if(is_fact, {quote(RDF.Statement)}, {quote(KBC.Step)})", "true"),
            (RDF.subject, "s", "true"),
            (RDF.predicate, "p", "true"),
            (RDF.object, "o", "true"),
            (KBC.status, named("status", Status), "status > 0"),
            (KBC.origin, named("origin", Origin), "origin > 0"),
            (KBC.confidence, decimal_in_sql("confidence"), "status > 0"),
            (KBC.givenWeight, decimal_in_sql("weight"), "NOT isnan(weight)"),
        ):
            yield f"SELECT name, {quote(predicate)}, {value} FROM statements WHERE {condition}"
        yield f"""SELECT name, {quote(KBC.tie)}, replace(min(name) OVER (PARTITION BY tie), 'statement/', 'tie/')
                  FROM statements WHERE tie >= 0"""

        tables.create_from_rows(
            "rule_names", "id INTEGER, name VARCHAR", ((str(n), r.name) for n, r in enumerate(rules))
        )
        for links, targets in ((self._links, "statements"), (self._verdicts.rule_links, "rule_names")):
            for link, (atoms, others) in links.items():
                table = f"links_{short_name(link)}"
                tables.create_from_arrays(table, atom=atoms, other=others)
                yield f"""SELECT DISTINCT a.name, {quote(link)}, b.name
                          FROM {table} JOIN statements a ON atom = a.id JOIN {targets} b ON other = b.id"""

        decided = with_mirror_images(_DECIDED)
        for link, value in ((KBC.decision, "verdict"), (KBC.decidedBy, "node")):
            yield f"SELECT DISTINCT name, {quote(link)}, {value} FROM statements JOIN ({decided}) USING (s, p, o)"

        yield "SELECT name, link, value FROM statements JOIN periods USING (s, p, o)"
        yield "FROM spells WHERE s IN (SELECT value FROM statements JOIN periods USING (s, p, o))"
        tables.create_from_rows("evidence", TRIPLE_COLUMNS, self._evidence())
        yield from unit_descriptions()
        yield from dissent_descriptions(tables, self._inference)
        yield f"(FROM evidence UNION ({located_attributions()}))"
        yield from prediction_descriptions()
        yield "FROM focus_nodes"
        yield f"""SELECT {self._names.statement_in_sql}, {quote(KBC.confidence)}, {decimal_in_sql("confidence")}
                  FROM spelled WHERE is_fact AND status = {Status.ENTAILED} AND NOT described AND confidence < 1"""
        yield f"""SELECT s, p, o FROM documents
                  WHERE p IN {one_of(DETAILS.values())} AND s IN (SELECT o FROM evidence) AND s = g"""
        self._name_things()
        yield f"SELECT term, {quote(KBC.displayName)}, name FROM display_names"

    def _evidence(self) -> Iterator[Triple]:
        for property_, threshold in self._inference.thresholds.items():
            yield property_, KBC.threshold, decimal(threshold)
        atoms, occurrences, chances = self._verdicts.evidence
        stated = self._is_fact[atoms]
        is_reversed = self._oriented.is_reversed[stated]
        self._tables.create_from_arrays(
            "stated", id=atoms[stated], occurrence=occurrences[stated], chance=chances[stated], is_reversed=is_reversed
        )
        cited, qualifiers = self._citations(), qualifiers_by_occurrence(self._proposals)
        occurs, has_modality = (self._grounding.constants.get(term, -1) for term in (KBC.occurs, KBC.modality))
        patterns = f"SELECT o AS occurrence, min(s) AS pattern FROM atoms WHERE p = {occurs} GROUP BY o"
        modalities = f"SELECT s AS occurrence, min(o) AS modality FROM atoms WHERE p = {has_modality} GROUP BY s"
        for statement, occurrence, pattern, modality, chance, is_back in self._tables.stream(
            f"""SELECT name, o.text, p.text, m.text, max(chance), bool_and(is_reversed)
                FROM stated JOIN statements USING (id) JOIN terms o ON occurrence = o.id
                LEFT JOIN ({patterns}) USING (occurrence) LEFT JOIN terms p ON pattern = p.id
                LEFT JOIN ({modalities}) USING (occurrence) LEFT JOIN terms m ON modality = m.id GROUP BY ALL"""
        ):
            evidence = self._names.node("evidence", statement, original := unconverted(occurrence))
            cited.pop((statement, original), None)
            yield from evidence_triples(evidence, statement, original, pattern, chance)
            yield from ((evidence, *qualifier) for qualifier in qualifiers.get(occurrence, ()))
            if modality:
                yield evidence, KBC.modality, modality
            for model in self._proposals.attributions.get(original, ()):
                yield from attribution_triples(evidence, model)
            # An occurrence that was loaded, rather than extracted, has no passage.
            if passage := self._proposals.passages.get(original):
                yield from self._passage(evidence, statement, passage, is_back)
        for (statement, occurrence), (passage, is_back) in cited.items():
            evidence = self._names.node("evidence", statement, occurrence)
            yield from evidence_triples(evidence, statement, occurrence, None, 1)
            yield from self._passage(evidence, statement, passage, is_back)
        yield from unlocated_evidence(self._tables, self._names)
        yield from self._denials(qualifiers)

    def _denials(self, qualifiers: Mapping[Term, Sequence[tuple[Term, Term]]]) -> Iterator[Triple]:
        """Of facts that hold. A rejected fact has them among its evidence."""
        denials = with_mirror_images("SELECT *, s AS denied_of FROM denials")
        for statement, occurrence, is_back in self._tables.rows(
            f"SELECT name, occurrence, s <> denied_of FROM ({denials}) JOIN statements USING (s, p, o) WHERE asserted"
        ):
            if passage := self._proposals.passages.get(occurrence):
                denial = self._names.node("denial", statement, occurrence)
                yield from ((statement, KBC.denial, denial), (denial, KBC.occurrence, occurrence))
                for link, value in ((KBC.modality, KBC.Negated), *qualifiers.get(occurrence, ())):
                    yield denial, link, value
                # The fact does not derive from this document.
                yield from (each for each in self._passage(denial, statement, passage, is_back) if each[0] != statement)

    def _citations(self) -> dict[tuple[Term, Term], tuple[Passage, bool]]:
        """By statement and occurrence, with whether the statement runs the other way."""
        mirrors = set(self._tables.rows("FROM mirrors")) if self._cited else set()
        return {
            (self._names.statement(fact[::-1] if fact in mirrors else fact), occurrence): (passage, fact in mirrors)
            for fact, occurrence, passage in self._cited
        }

    def _passage(self, evidence: Term, statement: Term, passage: Passage, is_reversed: bool) -> Iterator[Triple]:
        if is_reversed:
            passage = replace(passage, subject=passage.object, object=passage.subject)
        return passage_triples(self._names, evidence, statement, passage, self._documents[passage.document].text)

    def _name_things(self) -> None:
        """Make `display_names`: one name for each rule, and each thing that a statement speaks of."""
        ranks = ", ".join(map(quote, NAME_PROPERTIES))
        tag = """lower(split_part(split_part(o, '"', -1), '-', 1))"""
        language = f"CASE {tag} WHEN {quote(f'@{self._language}')} THEN 0 WHEN '@mul' THEN 1 WHEN '' THEN 2 ELSE 3 END"
        things = self._tables.stream(
            f"""SELECT s, coalesce(name, best, in_shape) FROM (SELECT DISTINCT unnest([s, p, o]) AS s FROM statements)
                LEFT JOIN new_names USING (s) LEFT JOIN (
                    SELECT s, arg_min(o, ({language} = 3, list_position([{ranks}], p), {language}, o)) AS best
                    FROM given WHERE p IN ({ranks}) AND o[1] = '"' GROUP BY s
                ) USING (s) LEFT JOIN (
                    SELECT path AS s, arg_min(o, ({language}, o)) AS in_shape
                    FROM given JOIN ({_PATHS}) USING (s) WHERE p = {quote(SH.name)} AND o[1] = '"' GROUP BY path
                ) USING (s) WHERE s[1] = '<'"""
        )
        names = {term: value_of(name) if name else short_name(term) for term, name in things}
        if nameless := [term for term, name in names.items() if term in BLANK and name == short_name(term)]:
            parts = Graph(self._tables.rows(f"SELECT s, p, o FROM given WHERE {within('s', BLANK)}"))
            wording = Wording(parts, lambda term: names.get(term) or short_name(term))
            names |= {term: wording.term(term) for term in nameless}
            owners = (
                f"SELECT o, min(s) FROM given WHERE p = {quote(SH.property)} AND NOT {within('s', BLANK)} GROUP BY o"
            )
            for shape, owner in self._tables.rows(owners):
                if shape in names and shape in BLANK:
                    names[shape] = (
                        f"{wording.term(owner)} on {' '.join(map(wording.term, parts.objects(shape, SH.path)))}"
                    )
        names |= {term: name for term, name in self._proposals.mention_names.items() if term in names}
        names |= {rule.name: rule.label for rule in self._grounding.rules if rule.label}
        rows = ((term, literal(name)) for term, name in names.items())
        self._tables.create_from_rows("display_names", "term VARCHAR, name VARCHAR", rows)

    def _learned(self) -> Iterator[Triple]:
        yield from self._proposals.records
        for rule, weight in zip(self._grounding.rules, self._world.problem.rule_weights, strict=True):
            if rule.learnable:
                yield rule.name, KBC.learnedWeight, decimal(weight)
