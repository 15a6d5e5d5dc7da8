"""`check`: every look at the store, in order."""

from functools import partial

from rdfkbc.check import hermit
from rdfkbc.check.conformance import listed_shortfalls, stored_world
from rdfkbc.check.enforcement import AMONG_SEED, Enforcement, Undone
from rdfkbc.check.findings import Findings, Opinion
from rdfkbc.check.unsatisfiable import contradiction_in, unsatisfiable_classes
from rdfkbc.knowledge import Knowledge
from rdfkbc.knowledge.index import is_built_in
from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.given import create_given
from rdfkbc.logic.grounding import ground
from rdfkbc.logic.rules import Rule, bundled_rules
from rdfkbc.progress import Progress
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.prefixes import abbreviate
from rdfkbc.rdf.terms import Term, Triple, is_literal
from rdfkbc.rdf.vocabulary import BLANK, DESCRIPTION_PROPERTIES, KBC, NAME_PROPERTIES, OWL, RDF, SH
from rdfkbc.rdf.wording import Wording
from rdfkbc.sources.loaded import create_loaded
from rdfkbc.sources.loading import rules_of
from rdfkbc.store.layout import DEFAULT_GRAPH, Part
from rdfkbc.store.parts import read_part
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import Tables, one_of, quote, scratch_tables

_NOT_TEXTS = f"p NOT IN {one_of(NAME_PROPERTIES + DESCRIPTION_PROPERTIES)}"


def check(snapshot: Snapshot, time_limit: float, progress: Progress) -> Findings:
    manifest = snapshot.manifest
    with scratch_tables() as tables:
        progress("Reading the store")
        tables.run(f"CREATE VIEW sources AS {read_part(snapshot.generation, Part.SOURCES)}")
        create_loaded(tables, manifest)
        certain = tables.rows(
            f"SELECT s, p, o FROM loaded WHERE origin = {Origin.CERTAIN} AND {_NOT_TEXTS} ORDER BY ALL"
        )
        # Shapes constrain the data, and say nothing of what is possible.
        axioms = [triple for triple in certain if triple[1] not in SH]
        schema = certain + tables.rows(f"SELECT s, p, o FROM loaded WHERE origin = {Origin.SEED} AND ({AMONG_SEED})")
        loaded = tables.stream(f"SELECT s, p, o FROM loaded WHERE origin >= {Origin.SEED}")
        knowledge = Knowledge.build(loaded, [], manifest.settings.language)
        graph = Graph(schema)
        wording = Wording(graph, partial(abbreviate, prefixes=manifest.prefixes))
        enforcement = Enforcement(schema, graph, wording)

        overruled = {
            Undone.WIDENED: [wording.axiom(fact) for fact in _facts_out_of_range(tables)],
            Undone.REPLACED: [
                wording.term(rule.name) for rule in rules_of(tables, manifest) if rule.name in _owl_rules()
            ],
        }

        progress("Trying a member in each class")
        contradiction = contradiction_in(axioms, wording)
        empty = {} if contradiction else unsatisfiable_classes(axioms, graph, knowledge.classes, wording)

        if obstacle := hermit.obstacle(time_limit):
            on_ontology = on_result = Opinion(None, obstacle)
        else:
            progress("Asking HermiT about the ontology")
            on_ontology = hermit.ask_hermit(axioms, time_limit, wording.term)
            progress("Asking HermiT about the result")
            on_result = _hermit_on_result(snapshot, tables, time_limit)
        missing = _shortfalls(snapshot, tables)
    return Findings(
        enforcement.enforced,
        enforcement.unenforced | {undone: examples for undone, examples in overruled.items() if examples},
        manifest.gaps,
        contradiction,
        {wording.term(class_): reason for class_, reason in empty.items()},
        [wording.term(entity) for entity in _unnamed(knowledge, graph)],
        on_ontology,
        on_result,
        missing,
    )


def _shortfalls(snapshot: Snapshot, tables: Tables) -> list[str]:
    if snapshot.manifest.reasoned_base is None or snapshot.manifest.out_of_date:
        return []
    return listed_shortfalls(tables, *stored_world(read_part(snapshot.generation, Part.RESULTS)))


def _owl_rules() -> dict[Term, Rule]:
    return {rule.name: rule for rule in bundled_rules() if rule.axiomatic}


def _facts_out_of_range(tables: Tables) -> list[Triple]:
    """For each property, one seed fact that would be rejected if it were only a candidate."""
    as_candidates = f"SELECT s, p, o, {Origin.CANDIDATE}::TINYINT, weight FROM loaded WHERE origin = {Origin.SEED}"
    create_given(tables, f"FROM loaded WHERE origin = {Origin.CERTAIN}", as_candidates)
    tables.create_from_arrays("outside", id=ground(tables, [_owl_rules()[KBC.valueKind]]).clauses.heads)
    return tables.rows(
        """SELECT s.text, p.text, o.text FROM outside JOIN atoms USING (id)
           JOIN terms s ON s = s.id JOIN terms p ON p = p.id JOIN terms o ON o = o.id
           QUALIFY row_number() OVER (PARTITION BY p.id ORDER BY atoms.id) = 1 ORDER BY p.id"""
    )


def _unnamed(knowledge: Knowledge, graph: Graph) -> list[Term]:
    entities = {term for subject, _, value in knowledge.facts for term in (subject, value)}.union(knowledge.types)
    entities.difference_update(knowledge.names, knowledge.classes.superclasses, knowledge.properties)
    entities -= {term for term, kind in graph.pairs(RDF.type) if kind == OWL.Ontology}
    return sorted(term for term in entities if not (is_literal(term) or term in BLANK or is_built_in(term)))


def _hermit_on_result(snapshot: Snapshot, tables: Tables, time_limit: float) -> Opinion:
    if snapshot.manifest.reasoned_base is None or snapshot.manifest.out_of_date:
        return Opinion(None, "there is no current result; run `rdfkbc reason`")
    world = f"{read_part(snapshot.generation, Part.RESULTS)} WHERE g = {quote(DEFAULT_GRAPH)} AND {_NOT_TEXTS}"
    if tables.count(f"SELECT count(*) FROM ({world})") > hermit.MAX_TRIPLES:
        return Opinion(None, f"it has more than {hermit.MAX_TRIPLES:,} triples")
    return hermit.ask_hermit(tables.rows(f"SELECT s, p, o FROM ({world}) ORDER BY ALL"), time_limit)
