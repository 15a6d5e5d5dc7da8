"""Facts that a model predicted: reified candidates that name it with `kbc:predictedBy`.

They weigh on a step from which a rule concludes the fact, as a passage does. So a poor guess is rejected without
counting against a text that states the same thing.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rdfkbc.logic.atoms import Origin
from rdfkbc.rdf.prefixes import abbreviate
from rdfkbc.rdf.terms import Triple, digest, iri, literal, value_of
from rdfkbc.rdf.vocabulary import KBC, RDF, TRIPLE_ROLES, XSD
from rdfkbc.store.layout import Part, source_graph
from rdfkbc.store.manifest import Source
from rdfkbc.store.transaction import Transaction
from rdfkbc.tables import TRIPLE_COLUMNS, Tables, quote


class Prediction(NamedTuple):
    subject: str
    predicate: str
    object: str
    score: float
    """The probability that it is true, calibrated on held-out facts."""
    words: tuple[str, ...]
    """Those of the names and descriptions that it rests on."""
    subject_label: str
    predicate_label: str
    object_label: str


def store_predictions(transaction: Transaction, predictions: Sequence[Prediction], model: str, *, heads: bool) -> None:
    """They share a predicate. Its source takes them in place of the earlier ones for the same entities."""
    tables, manifest, predicate = transaction.tables, transaction.manifest, iri(predictions[0].predicate)
    path = f"predictions:{value_of(predicate)}"
    graph, role = quote(source_graph(path)), quote(RDF.object if heads else RDF.subject)
    tables.create_from_rows("fresh", TRIPLE_COLUMNS, (each for one in predictions for each in _triples(one, model)))
    tables.create("earlier", f"SELECT s, p, o FROM sources WHERE g = {graph}")
    outdated = f"SELECT s FROM earlier SEMI JOIN (FROM fresh WHERE p = {role}) USING (p, o)"
    size = tables.create("kept", f"FROM earlier WHERE s NOT IN ({outdated}) UNION FROM fresh")
    if tables.count("SELECT count(*) FROM ((FROM kept EXCEPT FROM earlier) UNION (FROM earlier EXCEPT FROM kept))"):
        transaction.replace(Part.SOURCES, f"FROM sources WHERE g <> {graph} UNION ALL SELECT {graph}, * FROM kept")
        name = f"predictions:{abbreviate(predicate, manifest.prefixes).strip('<>').removeprefix(':')}"
        others = [source for source in manifest.sources if source.path != path]
        manifest.sources = sorted([*others, Source(name, path, path, size, {})], key=lambda source: source.path)
        manifest.out_of_date = True


def _triples(prediction: Prediction, model: str) -> Iterator[Triple]:
    triple = tuple(map(iri, prediction[:3]))
    node = iri(f"urn:rdfkbc:prediction:{digest(*triple)}")
    yield node, RDF.type, KBC.Prediction
    yield from ((node, role, term) for role, term in zip(TRIPLE_ROLES, triple, strict=True))
    yield node, KBC.confidence, literal(f"{prediction.score:.6f}".rstrip("0").rstrip("."), XSD.decimal)
    yield node, KBC.predictedBy, iri(model)
    if prediction.words:
        yield node, KBC.restsOn, literal(" … ".join(prediction.words))


def predicted_atoms(tables: Tables) -> str:
    """A query for what the rule `kbc:applyPrediction` reads. Of several predictions of one fact, the boldest counts."""
    tables.create(
        "predictions",
        """SELECT DISTINCT ON (subject, predicate, object)
                  subject AS s, predicate AS p, object AS o, weight, model, words
           FROM reified WHERE model IS NOT NULL ORDER BY weight DESC, model, words""",
    )
    step = "'<urn:rdfkbc:prediction:' || md5(concat_ws(' ', s, p, o)) || '>'"
    atoms = (
        (KBC.predicts, "p", Origin.CANDIDATE, "weight"),
        (KBC.onSubject, "s", Origin.CERTAIN, "NULL"),
        (KBC.onObject, "o", Origin.CERTAIN, "NULL"),
    )
    return " UNION ALL ".join(
        f"SELECT {step}, {quote(link)}, {value}, {origin}::TINYINT, {weight} FROM predictions"
        for link, value, origin, weight in atoms
    )
