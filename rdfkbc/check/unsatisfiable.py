"""The classes that can have no member, found by giving each a trial member and applying the rules.

Whatever is reported is unsatisfiable. What needs reasoning by cases or counting is left to HermiT.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

import numpy as np

from rdfkbc.knowledge.classes import Classes
from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.clauses import Mask, mask_of
from rdfkbc.logic.given import create_given
from rdfkbc.logic.grounding import ground
from rdfkbc.logic.problem import pose
from rdfkbc.logic.program import complete_program
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.terms import Term, Triple, digest, is_literal, value_of
from rdfkbc.rdf.vocabulary import BLANK, KBC, OWL, RDF, Namespace
from rdfkbc.rdf.wording import Wording
from rdfkbc.tables import TRIPLE_COLUMNS, Tables, scratch_tables

_TRIAL = Namespace("urn:rdfkbc:trial:")
# A trial member stands for any thing, even a named one; so it does not count as different from those.
_TELLING_MEMBERS_APART = {KBC.onlyEnumerated, KBC.inverseFunctional, KBC.key}
_TELLING_VALUES_APART = {KBC.functional, KBC.maxCardinality, KBC.maxQualifiedCardinality}


def contradiction_in(axioms: Collection[Triple], wording: Wording) -> str | None:
    with scratch_tables() as tables:
        return _Trials(tables, axioms, {}, set(), wording).conflict(None)


def unsatisfiable_classes(
    axioms: Collection[Triple], graph: Graph, classes: Classes, wording: Wording
) -> dict[Term, str]:
    """With the reason for each. The axioms must not contradict each other."""
    # Superclasses come first, so that their subclasses need no trial of their own.
    in_order = sorted(classes.superclasses, key=lambda class_: (len(classes.superclasses[class_]), class_))
    needs = {class_: list(_needed_values(graph, classes.superclasses[class_])) for class_ in in_order}
    bare = {class_: [(_TRIAL[digest(class_)], RDF.type, class_)] for class_ in in_order}
    with_values = {
        class_: bare[class_] + list(_trial_values(class_, needs[class_])) for class_ in in_order if needs[class_]
    }

    dependents = defaultdict(list)
    for class_ in in_order:
        for other in classes.superclasses[class_]:
            dependents[other].append((class_, "it is a subclass of"))
        for _, filler in needs[class_]:
            dependents[filler].append((class_, "its members need a value in"))

    reasons: dict[Term, str] = {}
    for facts, left_out in (
        (bare, _TELLING_MEMBERS_APART),
        (with_values, _TELLING_MEMBERS_APART | _TELLING_VALUES_APART),
    ):
        with scratch_tables() as tables:
            trials = _Trials(tables, axioms, facts, left_out, wording)
            for suspect in trials.suspects():
                if suspect not in reasons and (conflict := trials.conflict(suspect)):
                    reasons[suspect], empty = conflict, [suspect]
                    for cause in empty:
                        for class_, link in dependents[cause]:
                            if class_ not in reasons:
                                reasons[class_] = f"{link} {wording.term(cause)}, which can have no member"
                                empty.append(class_)
    return {class_: reason for class_, reason in reasons.items() if class_ not in BLANK}


def _needed_values(graph: Graph, superclasses: Collection[Term]) -> Iterator[tuple[Term, Term]]:
    """The properties for which a member must have a value, each with that value's class."""
    for restriction in sorted(superclasses):
        fillers = graph.objects(restriction, OWL.someValuesFrom)
        for least in (OWL.minCardinality, OWL.cardinality, OWL.minQualifiedCardinality, OWL.qualifiedCardinality):
            if any(is_literal(n) and value_of(n).strip("0").isdecimal() for n in graph.objects(restriction, least)):
                fillers = fillers + (graph.objects(restriction, OWL.onClass) or [OWL.Thing])
        yield from (
            (property_, filler) for property_ in graph.objects(restriction, OWL.onProperty) for filler in fillers
        )


def _trial_values(class_: Term, needs: list[tuple[Term, Term]]) -> Iterator[Triple]:
    for property_, filler in needs:
        value = _TRIAL[digest(class_, property_, filler)]
        yield _TRIAL[digest(class_)], property_, value
        yield value, RDF.type, filler


class _Trials:
    """All trials are grounded at once. They can meet at a named thing, so each suspect is then tried alone."""

    def __init__(
        self,
        tables: Tables,
        axioms: Collection[Triple],
        facts: Mapping[Term, list[Triple]],
        left_out: set[Term],
        wording: Wording,
    ) -> None:
        self._tables, self._wording = tables, wording
        rows = [(*axiom, str(Origin.CERTAIN), "") for axiom in axioms]
        rows += [(*fact, str(Origin.SEED), "") for trial in facts.values() for fact in trial]
        tables.create_from_rows("trials", f"{TRIPLE_COLUMNS}, origin TINYINT, weight DOUBLE", rows)
        # A trial value is an IRI even where it stands for a literal.
        left_out = left_out | (
            {KBC.allDataValues, KBC.listedValue, KBC.facets} if KBC.functional in left_out else set()
        )
        program = complete_program(create_given(tables, "FROM trials"), [])
        rules = [rule for rule in program if rule.axiomatic and rule.name not in left_out]
        self._grounding = ground(tables, rules)
        tables.create(
            "spelled",
            """SELECT atoms.id, s.text AS s, p.text AS p, o.text AS o FROM atoms
               JOIN terms s ON s = s.id JOIN terms p ON p = p.id JOIN terms o ON o = o.id""",
        )
        tried = tables.rows(f"SELECT spelled.* FROM spelled JOIN given_atoms USING (id) WHERE origin = {Origin.SEED}")
        numbers = {(s, p, o): number for number, s, p, o in tried}
        self._atoms = {class_: [numbers[fact] for fact in trial if fact in numbers] for class_, trial in facts.items()}

    def suspects(self) -> list[Term]:
        contested = pose(self._grounding).contested
        return [class_ for class_, atoms in self._atoms.items() if contested[atoms].any()]

    def conflict(self, class_: Term | None) -> str | None:
        """The rule that the class's trial breaks, or that the axioms break by themselves."""
        grounding, clauses, groups = self._grounding, self._grounding.clauses, self._grounding.groups
        start = grounding.origins == Origin.CERTAIN
        start[self._atoms[class_] if class_ else []] = True
        true = grounding.entailed_by(start, ~clauses.with_any(clauses.negated))
        for clause in np.flatnonzero(clauses.firing(true) & ~clauses.concludes)[:1]:
            return self._describe(clauses.rules[clause], mask_of(np.abs(clauses[clause]) - 1, grounding.size) & true)
        for group in np.flatnonzero(groups.room(true) < 0)[:1]:
            rivals = mask_of(groups.members[groups.offsets[group] : groups.offsets[group + 1]], grounding.size) & true
            helpers = rivals & (np.arange(grounding.size) >= len(grounding.atoms))
            behind = clauses.body_atoms(clauses.concludes & helpers[clauses.heads])
            return self._describe(groups.rules[group], (rivals | mask_of(behind, grounding.size)) & true)
        return None

    def _describe(self, rule: int, atoms: Mask) -> str:
        numbers = ", ".join(map(str, np.flatnonzero(atoms)[:20]))
        triples = self._tables.rows(f"SELECT s, p, o FROM spelled WHERE id IN ({numbers}) ORDER BY ALL")
        trial_things = sorted({term for triple in triples for term in triple if term in _TRIAL})
        variables = {term: f"?{'xyz'[n % 3]}" for n, term in enumerate(trial_things)}
        shown = (
            " ".join(variables.get(term) or self._wording.term(term) for term in triple)
            for triple in triples
            if triple[1] not in KBC and triple[1] != OWL.members and triple[2] != OWL.AllDisjointClasses
        )
        return f"{self._grounding.rules[rule].label} ({'; '.join(shown)})"
