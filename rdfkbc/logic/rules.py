"""The rule language: triples in, checked rules out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache

from rdfkbc.errors import KbcError
from rdfkbc.rdf.bundled import bundled_rule_files, bundled_triples
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.prefixes import COMMON_PREFIXES, abbreviate
from rdfkbc.rdf.terms import Term, Triple, is_literal, value_of
from rdfkbc.rdf.vocabulary import BLANK, KBC, RDF, RDFS, VAR

MAX_WEIGHT = 1e6
MAX_BODY = 40

COMPARATORS = (
    KBC.different,
    KBC.same,
    KBC.less,
    KBC.greater,
    KBC.atMost,
    KBC.atLeast,
    KBC.outsideRangeOf,
    KBC.ofDatatype,
    KBC.distinct,
    KBC.notLess,
    KBC.notAtMost,
    KBC.fails,
    KBC.unlistedIn,
)
INEQUALITIES = (KBC.different, KBC.distinct)
RULE_PARTS = (KBC["if"], KBC.ifNot, KBC.where, KBC.then, KBC.thenNot)

_AXIOM_RULES = ("owl.ttl", "shacl.ttl")


@dataclass(frozen=True)
class Rule:
    """`body and not negated and comparisons` implies `head`, or its opposite if the rule `forbids`."""

    name: Term
    body: tuple[Triple, ...]
    head: Triple
    forbids: bool = False
    negated: tuple[Triple, ...] = ()
    comparisons: tuple[Triple, ...] = ()
    weight: float | Term | None = None
    """A number, a variable, or `None` for a hard rule."""
    learnable: bool = False
    decision_only: bool = False
    scaled_by: Term | None = None
    """A variable. Where its value has a `kbc:scale`, the rule weighs that much and proposes no new atom."""
    max_values: float | Term | None = None
    axiomatic: bool = False
    """Whether the rule spells out what OWL or SHACL means, so that what it concludes is merely entailed."""
    label: str = ""

    @property
    def matched(self) -> tuple[Triple, ...]:
        """The atoms that must exist for the rule to apply."""
        return (self.head, *self.body) if self.forbids else self.body

    @property
    def terms(self) -> set[Term]:
        return {term for atom in (self.head, *self.body, *self.negated, *self.comparisons) for term in atom}

    def one_value_form(self) -> tuple[Term, tuple[Triple, ...]] | None:
        """If the rule says "no two different values", the value's variable and the atoms that give one value."""
        if not self.forbids or self.weight is not None or self.negated or len(self.comparisons) != 1:
            return None
        one, comparator, other = self.comparisons[0]
        if comparator not in INEQUALITIES or one == other or one not in VAR or other not in VAR:
            return None
        half = tuple(atom for atom in self.matched if other not in atom)
        mirrored = {tuple(other if term == one else term for term in atom) for atom in half}
        return (one, half) if mirrored | set(half) == set(self.matched) else None


def variables_of(atoms: Iterable[Triple]) -> list[Term]:
    return list(dict.fromkeys(term for atom in atoms for term in atom if term in VAR))


@cache
def bundled_rules() -> tuple[Rule, ...]:
    return tuple(
        replace(rule, axiomatic=name in _AXIOM_RULES)
        for name in bundled_rule_files()
        for rule in parse_rules(bundled_triples("rules", name), name)
    )


def parse_rules(triples: Iterable[Triple], file: str, prefixes: Mapping[str, str] = COMMON_PREFIXES) -> list[Rule]:
    graph = Graph(triples)
    names = {name for name, class_ in graph.pairs(RDF.type) if class_ == KBC.Rule}
    names |= {name for part in RULE_PARTS for name, _ in graph.pairs(part)}
    return [_RuleReader(graph, name, file, prefixes).read() for name in sorted(names)]


@dataclass(frozen=True)
class _RuleReader:
    graph: Graph
    name: Term
    file: str
    prefixes: Mapping[str, str]

    def read(self) -> Rule:
        concluded, forbidden = self._atoms(KBC.then), self._atoms(KBC.thenNot)
        if len(concluded) + len(forbidden) != 1:
            found = len(concluded) + len(forbidden)
            raise self._error(f"has {found} conclusions. Give it exactly one kbc:then or kbc:thenNot")
        weight = self._amount(KBC.weight)
        if self._flag(KBC.hard) == (weight is not None):
            raise self._error("needs either `kbc:hard true` or a kbc:weight, and not both")
        rule = Rule(
            self.name,
            body=self._atoms(KBC["if"]),
            head=(concluded + forbidden)[0],
            forbids=bool(forbidden),
            negated=self._atoms(KBC.ifNot),
            comparisons=self._atoms(KBC.where),
            weight=weight,
            learnable=self._flag(KBC.learnable),
            decision_only=self._flag(KBC.decisionOnly),
            scaled_by=self._single(KBC.scaledBy),
            max_values=self._amount(KBC.maxValues),
            label=min(map(value_of, self.graph.objects(self.name, RDFS.label)), default=""),
        )
        self._check(rule)
        return rule

    def _check(self, rule: Rule) -> None:
        amounts = {amount for amount in (rule.weight, rule.max_values, rule.scaled_by) if isinstance(amount, str)}
        if unsafe := {term for term in rule.terms | amounts if term in VAR} - set(variables_of(rule.matched)):
            names = ", ".join(map(self._show, sorted(unsafe)))
            raise self._error(f"is unsafe: nothing binds {names}. Use every variable in a kbc:if or the kbc:thenNot")
        if len(rule.body) + len(rule.negated) > MAX_BODY:
            raise self._error(f"has more than {MAX_BODY} body atoms. Split it")
        if rule.learnable and not isinstance(rule.weight, float):
            raise self._error("is kbc:learnable, so it needs a number as its kbc:weight to start from")
        if rule.decision_only and rule.weight is None:
            raise self._error("is kbc:decisionOnly, so it needs a kbc:weight")
        if rule.scaled_by and (rule.weight is None or rule.scaled_by not in VAR):
            raise self._error("has kbc:scaledBy, which takes a variable, and only beside a kbc:weight")
        if rule.max_values is not None and not rule.one_value_form():
            raise self._error("has kbc:maxValues, which only a hard rule against two kbc:different values can have")

    def _atoms(self, part: Term) -> tuple[Triple, ...]:
        atoms = []
        for head in self.graph.objects(self.name, part):
            items = self.graph.items(head)
            if items is None or len(items) != 3 or any(item in BLANK for item in items):
                found = f"({' '.join(map(self._show, items))})" if items is not None else self._show(head)
                raise self._error(f"has {found} as {self._show(part)}. Write three terms: (subject predicate object)")
            subject, predicate, value = items
            if (predicate in COMPARATORS) != (part == KBC.where):
                comparators = ", ".join(map(self._show, COMPARATORS))
                raise self._bad_atom(part, items, f"kbc:where, and nothing else, compares with {comparators}")
            if is_literal(predicate) or (is_literal(subject) and part != KBC.where):
                raise self._bad_atom(part, items, "Only the object of an atom can be a literal")
            atoms.append((subject, predicate, value))
        return tuple(sorted(set(atoms)))

    def _single(self, part: Term) -> Term | None:
        values = self.graph.objects(self.name, part)
        if len(values) > 1:
            raise self._error(f"has {len(values)} values for {self._show(part)}. Keep one")
        return values[0] if values else None

    def _flag(self, part: Term) -> bool:
        value = self._single(part)
        if value is not None and value_of(value) not in ("true", "false"):
            raise self._error(f"has {self._show(value)} as {self._show(part)}. Write true or false")
        return value is not None and value_of(value) == "true"

    def _amount(self, part: Term) -> float | Term | None:
        value = self._single(part)
        if value is None or value in VAR:
            return value
        try:
            if abs(number := float(value_of(value))) <= MAX_WEIGHT:
                return number
        except ValueError:
            pass
        remedy = f"Write a number within ±{MAX_WEIGHT:,.0f}, or a variable"
        raise self._error(f"has {self._show(value)} as {self._show(part)}. {remedy}")

    def _show(self, term: Term) -> str:
        return "[]" if term in BLANK else abbreviate(term, self.prefixes)

    def _bad_atom(self, part: Term, items: list[Term], remedy: str) -> KbcError:
        return self._error(f"has {self._show(part)} ({' '.join(map(self._show, items))}). {remedy}")

    def _error(self, problem: str) -> KbcError:
        name = self.name if self.name not in BLANK else "without a name"
        return KbcError(f"{self.file}: the rule {name} {problem}.")
