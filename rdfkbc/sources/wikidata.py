"""Reading a Wikidata extract as it comes."""

from rdfkbc.logic.atoms import Origin
from rdfkbc.rdf.vocabulary import DESCRIPTION_PROPERTIES, NAME_PROPERTIES, RDF, RDFS, Namespace
from rdfkbc.tables import Tables, one_of, quote, within

_ENTITY = Namespace("http://www.wikidata.org/entity/")
_DIRECT = Namespace("http://www.wikidata.org/prop/direct/")
_ANY_PROPERTY = Namespace("http://www.wikidata.org/prop/")
_WIKIBASE = Namespace("http://wikiba.se/ontology#")


def translate_wikidata(tables: Tables) -> None:
    """Add to `given` what Wikidata says in words of its own: types, subclasses, and the names of its properties."""
    if not tables.count(
        f"SELECT count(*) FROM given WHERE {within('p', _ANY_PROPERTY)} OR {within('s', _ANY_PROPERTY)}"
    ):
        return
    texts = one_of(NAME_PROPERTIES + DESCRIPTION_PROPERTIES)
    direct = f"replace(s, {quote(_ENTITY.opening)}, {quote(_DIRECT.opening)})"
    tables.run(
        f"""INSERT INTO given
            SELECT s, {quote(RDF.type)}, o, origin, weight FROM given WHERE p = {quote(_DIRECT.P31)} UNION ALL
            SELECT s, {quote(RDFS.subClassOf)}, o, {Origin.CERTAIN}, NULL FROM given
            WHERE p = {quote(_DIRECT.P279)} AND origin = {Origin.SEED} UNION ALL
            SELECT {direct}, p, o, origin, weight FROM given
            WHERE starts_with(s, {quote(f"{_ENTITY.opening}P")}) AND p IN {texts}"""
    )
    # A full dump repeats every fact on statement nodes, and describes its own bookkeeping. No text states those.
    statements = f"{within('p', _ANY_PROPERTY)} AND NOT {within('p', _DIRECT)}"
    tables.run(f"DELETE FROM given WHERE ({statements}) OR {within('p', _WIKIBASE)} OR {within('o', _WIKIBASE)}")
