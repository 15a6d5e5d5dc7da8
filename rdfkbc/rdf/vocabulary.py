"""The namespaces in use. `ontologies/kbc.ttl` defines each `kbc:` term."""

from rdfkbc.rdf.terms import Term


class Namespace:
    """Makes terms: `RDF.type`, or `KBC["if"]` for a name that Python reserves."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.opening = f"<{address}"

    def __getitem__(self, name: str) -> Term:
        return f"{self.opening}{name}>"

    def __getattr__(self, name: str) -> Term:
        if name.startswith("_"):
            raise AttributeError(name)
        term = self.__dict__[name] = self[name]
        return term

    def __contains__(self, term: Term) -> bool:
        return term.startswith(self.opening)


KBC = Namespace("https://w3id.org/rdfkbc#")
VAR = Namespace("https://w3id.org/rdfkbc/var#")
RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
OWL = Namespace("http://www.w3.org/2002/07/owl#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")
SH = Namespace("http://www.w3.org/ns/shacl#")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
FOAF = Namespace("http://xmlns.com/foaf/0.1/")
SCHEMA = Namespace("https://schema.org/")
SCHEMA_HTTP = Namespace("http://schema.org/")  # Wikidata and older files use this spelling
PROV = Namespace("http://www.w3.org/ns/prov#")
OA = Namespace("http://www.w3.org/ns/oa#")
ONTOLEX = Namespace("http://www.w3.org/ns/lemon/ontolex#")
DCTERMS = Namespace("http://purl.org/dc/terms/")
SWRL = Namespace("http://www.w3.org/2003/11/swrl#")
OBO = Namespace("http://purl.obolibrary.org/obo/")
OBO_IN_OWL = Namespace("http://www.geneontology.org/formats/oboInOwl#")

TRIPLE_ROLES = (RDF.subject, RDF.predicate, RDF.object)
"""The links from a reified statement to its terms."""

_OBO_SYNONYMS = (OBO_IN_OWL.hasExactSynonym, OBO.IAO_0000118)
_OBO_DEFINITION = OBO.IAO_0000115
# In order of preference.
NAME_PROPERTIES = (SKOS.prefLabel, RDFS.label, SCHEMA.name, SCHEMA_HTTP.name, FOAF.name, SKOS.altLabel, *_OBO_SYNONYMS)
DESCRIPTION_PROPERTIES = (_OBO_DEFINITION, RDFS.comment, SCHEMA.description, SCHEMA_HTTP.description, SKOS.definition)
DOMAIN_INCLUDES = (SCHEMA.domainIncludes, SCHEMA_HTTP.domainIncludes)
RANGE_INCLUDES = (SCHEMA.rangeIncludes, SCHEMA_HTTP.rangeIncludes)

BLANK = Namespace("urn:rdfkbc:blank:")  # blank nodes, named by their content
CONSTRAINT = Namespace(f"{BLANK.address}constraint:")  # the nodes that the reasoner gives shapes' constraints
