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
        forbids = weight < 0 if weight else self.form > Form.CHAIN
        label = literal(f"{self._in_words(knowledge)} is {'less' if forbids else 'more'} likely")
        yield self.name, KBC.displayName, label
        yield self.name, RDF.value, literal(self._turtle(label, support, cases, weight, forbids=forbids))

    def _in_words(self, knowledge: Knowledge) -> str:
        *body, head = (
            f"{x} “{next(iter(knowledge.properties[property_].labels), short_name(property_))}” {y}"
            for x, property_, y in (*self.body, self.head)
        )
        return f"if {' and '.join(body)}, then {head}"

    def _turtle(self, label: Term, support: int, cases: int, weight: float, *, forbids: bool) -> str:
        def as_list(atom: Triple) -> str:
            return f"(var:{atom[0]} {atom[1]} var:{atom[2]})"

        joins = self.form <= Form.CHAIN
        odds = math.log((support + 1) / (cases - support + 1))
        # Once loaded, a kbc:then adds facts without evidence. A weaker rule must only favour the candidates.
        concludes = joins and not forbids and odds > 0
        parts = [
            f"{self.name} a kbc:Rule",
            f"rdfs:label {label}",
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
