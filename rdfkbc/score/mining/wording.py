"""A mined rule as Turtle that `load` takes."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import Term, Triple, digest, iri, literal, short_name
from rdfkbc.rdf.vocabulary import KBC, RDF, XSD
from rdfkbc.score.arrays import Ints
from rdfkbc.score.mining.graph import Form, rule_parts


class MinedRule(NamedTuple):
    """Its atoms have the variables x, y and z."""

    form: Form
    body: tuple[Triple, ...]
    head: Triple

    @property
    def name(self) -> Term:
        """It does not depend on the weight, so a veto outlasts new labels."""
        return iri(f"urn:rdfkbc:rule:{digest(*(term for atom in (*self.body, self.head) for term in atom))[:16]}")

    def records(self, knowledge: Knowledge, support: int, cases: int, weight: float) -> Iterator[Triple]:
        """`weight` is as it was applied, and is 0 if the rule was not."""
        yield self.name, RDF.type, KBC.MinedRule
        yield self.name, KBC.forProperty, self.head[1]
        yield self.name, KBC.support, literal(str(support), XSD.integer)
        yield self.name, RDF.value, literal(self._turtle(knowledge, support, cases, weight))

    def _turtle(self, knowledge: Knowledge, support: int, cases: int, weight: float) -> str:
        def in_words(atom: Triple) -> str:
            return f"{atom[0]} “{next(iter(knowledge.properties[atom[1]].labels), short_name(atom[1]))}” {atom[2]}"

        def as_list(atom: Triple) -> str:
            return f"(var:{atom[0]} {atom[1]} var:{atom[2]})"

        joins = self.form <= Form.CHAIN
        forbids = weight < 0 if weight else not joins
        odds = math.log((support + 1) / (cases - support + 1))
        # Once loaded, a kbc:then adds facts without evidence. A weaker rule must only favour the candidates.
        concludes = joins and not forbids and odds > 0
        label = f"if {' and '.join(map(in_words, self.body))}, then {in_words(self.head)}"
        parts = [
            f"{self.name} a kbc:Rule",
            f"rdfs:label {literal(label + (' is less likely' if forbids else ' is more likely'))}",
            f"kbc:support {support} ; kbc:confidence {support / max(cases, 1):.3f}",
            f"kbc:learnedWeight {weight:.2f} ; kbc:weight {-weight if weight and not concludes else odds:.2f}",
            f"kbc:if {', '.join(map(as_list, self.body))}",
            *([] if joins else [f"kbc:where (var:z kbc:different var:{'y' if self.form is Form.SUBJECT else 'x'})"]),
            *(["kbc:where (var:x kbc:different var:y)"] if self.form is Form.CHAIN else []),
            f"kbc:{'then' if concludes else 'thenNot'} {as_list(self.head)}",
        ]
        return " ;\n  ".join(parts) + " ."


_STEPS = {Form.PAIR: ["xy"], Form.CHAIN: ["xz", "zy"], Form.SUBJECT: ["xz"], Form.OBJECT: ["yz"]}


def spelled(keys: Ints, properties: list[Term]) -> Iterator[MinedRule]:
    for form, *steps, head in np.column_stack(rule_parts(keys)).tolist():
        body = tuple(
            (ends[step % 2], properties[step // 2], ends[1 - step % 2])
            for ends, step in zip(_STEPS[form], steps, strict=False)
        )
        yield MinedRule(Form(form), body, ("x", properties[head], "y"))
