"""The W3C's OWL 2 test cases in the RL profile, each through `load` and `reason` in a store of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.terms import Term, Triple, short_name, value_of
from rdfkbc.rdf.vocabulary import OWL, RDF, RDFS, Namespace
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.rdf_files import read_rdf
from rdfkbc.store.manifest import Settings

TEST = Namespace("http://www.w3.org/2007/OWL/testOntology#")
NEW = Namespace("urn:new:")
CLAIMS = {
    "PositiveEntailmentTest": TEST.rdfXmlConclusionOntology,
    "NegativeEntailmentTest": TEST.rdfXmlNonConclusionOntology,
}
KINDS = ("ConsistencyTest", "InconsistencyTest", *CLAIMS)
REFUTED = "by refutation"


@dataclass(frozen=True)
class Outcome:
    case: str
    kind: str
    passed: bool | None
    """`None` if the case has no RDF/XML form."""
    detail: str = ""


def outcomes(file: Path) -> Iterator[Outcome]:
    cases = Graph(_triples(file))
    for case, profile in cases.pairs(TEST.profile):
        if profile == TEST.RL:
            with TemporaryDirectory() as folder:
                yield from _run(cases, case, Path(folder))


def _run(cases: Graph, case: Term, folder: Path) -> Iterator[Outcome]:
    def text(subject: Term, part: Term) -> str:
        return "".join(map(value_of, cases.objects(subject, part)))

    name = text(case, TEST.identifier)
    kinds = [kind for kind in map(short_name, cases.objects(case, RDF.type)) if kind in KINDS]
    if not (premise := text(case, TEST.rdfXmlPremiseOntology)):
        yield from (Outcome(name, kind, None) for kind in kinds)
        return
    (folder / "premise.rdf").write_text(premise, "utf-8")
    for number, imported in enumerate(cases.objects(case, TEST.importedOntology)):
        (folder / f"import{number}.rdf").write_text(text(imported, TEST.rdfXmlInputOntology), "utf-8")

    kb = KnowledgeBase(folder / "kb")
    consistent = _is_consistent(kb, folder / "premise.rdf")
    for kind in kinds:
        if not consistent or kind not in CLAIMS:
            passed = kind == ("ConsistencyTest" if consistent else "InconsistencyTest")
            yield Outcome(name, kind, passed, "" if passed else f"found {'no' if consistent else 'a'} conflict")
            continue
        (folder / "claims.rdf").write_text(text(case, CLAIMS[kind]), "utf-8")
        claims = _claims(folder / "claims.rdf")
        # In a query, blank nodes are variables.
        concluded = kb.query(f"ASK {{ {' . '.join(map(' '.join, claims))} }}")
        refuted = not concluded and _denial_is_refuted(kb, claims, folder / "denial.nt")
        passed = bool(concluded or refuted) == (kind == "PositiveEntailmentTest")
        words = sorted({short_name(o if p == RDF.type and o in OWL else p) for _, p, o in claims})
        yield Outcome(name, kind, passed, REFUTED if refuted else "" if passed else f"claims {', '.join(words)}")


def _is_consistent(kb: KnowledgeBase, file: Path) -> bool:
    kb.load(file)
    try:
        return not kb.reason().counts["rejected"]
    except KbcError as error:
        if "cannot all hold" not in str(error):
            raise
        return False


def _triples(file: Path) -> list[Triple]:
    return list(read_rdf(file, Settings().base, ReadLog()))


def _claims(file: Path) -> list[Triple]:
    """The conclusion without what OWL's Direct Semantics gives no meaning: its header and declarations."""
    triples = _triples(file)
    declarations = "Ontology Class ObjectProperty DatatypeProperty AnnotationProperty NamedIndividual Thing"
    kinds = {OWL[kind] for kind in declarations.split()}
    headers = {s for s, _, o in triples if o == OWL.Ontology}
    return [(s, p, o) for s, p, o in triples if s not in headers and not (p == RDF.type and o in kinds)]


def _denial_is_refuted(kb: KnowledgeBase, claims: list[Triple], file: Path) -> bool:
    """An axiom is never concluded, but it is enforced if each way to break it is a conflict."""
    graph = Graph(claims)
    stated = [claim for claim in claims if not claim[0].startswith("_:") or claim[2] == OWL.AllDifferent]
    denials = [list(_denials(graph, *claim)) for claim in stated]
    if not denials or not all(denials):
        return False
    for denial in chain(*denials):
        if any(term.startswith("_:") for triple in denial for term in triple):
            return False
        file.write_text("".join(f"{' '.join(triple)} .\n" for triple in denial), "utf-8")
        if _is_consistent(kb, file):
            return False
    return True


def _denials(graph: Graph, subject: Term, predicate: Term, value: Term) -> Iterator[list[Triple]]:
    def denied(x: Term, p: Term, y: Term) -> list[Triple]:
        roles = OWL.sourceIndividual, OWL.assertionProperty, OWL.targetIndividual
        return [(NEW.denial, role, term) for role, term in zip(roles, (x, p, y), strict=True)]

    both_ways = predicate in (OWL.equivalentClass, OWL.equivalentProperty)
    for lower, upper in [(subject, value), (value, subject)][: 1 + both_ways]:
        if predicate in (RDFS.subClassOf, OWL.equivalentClass):
            yield [(NEW.x, RDF.type, lower), *denied(NEW.x, RDF.type, upper)]
        elif predicate in (RDFS.subPropertyOf, OWL.equivalentProperty):
            yield [(NEW.x, lower, NEW.y), *denied(NEW.x, upper, NEW.y)]
    if predicate == OWL.differentFrom:
        yield [(subject, OWL.sameAs, value)]
    elif value == OWL.AllDifferent:
        for head in graph.objects(subject, OWL.members) + graph.objects(subject, OWL.distinctMembers):
            yield from ([(one, OWL.sameAs, other)] for one, other in combinations(graph.items(head) or [], 2))
    elif value == OWL.TransitiveProperty:
        yield [(NEW.x, subject, NEW.y), (NEW.y, subject, NEW.z), *denied(NEW.x, subject, NEW.z)]
    elif predicate == RDF.type:
        yield from ([(subject, RDF.type, other)] for other in graph.objects(value, OWL.complementOf))
