"""Queries that work on any store."""

EXAMPLES = {
    "New facts, surest first": """\
SELECT ?subject ?property ?object ?confidence {
  GRAPH ?provenance {
    [] a rdf:Statement ; kbc:status kbc:Accepted ; kbc:confidence ?confidence ;
       rdf:subject ?subject ; rdf:predicate ?property ; rdf:object ?object .
  }
}
ORDER BY DESC(?confidence)
LIMIT 100""",
    "Facts with their quotes": """\
SELECT ?subject ?property ?object ?quote {
  GRAPH ?provenance {
    [] rdf:subject ?subject ; rdf:predicate ?property ; rdf:object ?object ;
       kbc:status kbc:Accepted ; kbc:evidence/oa:hasSelector/oa:exact ?quote .
  }
}
LIMIT 100""",
    "What each rule rejected": """\
SELECT ?rule (COUNT(*) AS ?rejected) {
  GRAPH ?provenance { [] a rdf:Statement ; kbc:violates ?rule }
}
GROUP BY ?rule
ORDER BY DESC(?rejected)""",
    "Things in each class": """\
SELECT ?class (COUNT(*) AS ?things) { ?thing a ?class }
GROUP BY ?class
ORDER BY DESC(?things)""",
    "Documents that gave most": """\
SELECT ?document (COUNT(*) AS ?facts) {
  GRAPH ?provenance { [] kbc:status kbc:Accepted ; prov:wasDerivedFrom/kbc:id ?document }
}
GROUP BY ?document
ORDER BY DESC(?facts)
LIMIT 20""",
}
