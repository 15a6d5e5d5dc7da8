"""Queries that work on any store."""

EXAMPLES = {
    "New facts, surest first": """\
SELECT ?subject ?property ?object ?confidence ?fact {
  GRAPH ?provenance {
    ?fact a rdf:Statement ; kbc:status kbc:Accepted ; kbc:confidence ?confidence ;
          rdf:subject ?subject ; rdf:predicate ?property ; rdf:object ?object .
  }
}
ORDER BY DESC(?confidence)
LIMIT 100""",
    "Facts with their quotes": """\
SELECT ?fact ?quote ?document {
  GRAPH ?provenance {
    ?fact kbc:status kbc:Accepted ; kbc:evidence ?evidence .
    ?evidence oa:hasSource ?document ; oa:hasSelector/oa:exact ?quote .
  }
}
LIMIT 100""",
    "What each rule rejected": """\
# A rule stands against the fact itself, or against a premise such as the meaning of a name.
SELECT ?rule (COUNT(*) AS ?rejected) {
  SELECT ?fact (MIN(COALESCE(?own, ?premises, "no rule: too little speaks for it")) AS ?rule) {
    GRAPH ?provenance {
      ?fact a rdf:Statement ; kbc:status kbc:Rejected .
      OPTIONAL { ?fact kbc:violates ?own }
      OPTIONAL { ?fact kbc:premise/kbc:violates ?premises }
    }
  }
  GROUP BY ?fact
}
GROUP BY ?rule
ORDER BY DESC(?rejected)""",
    "Things in each class": """\
SELECT ?class (COUNT(*) AS ?things) { ?thing a ?class }
GROUP BY ?class
ORDER BY DESC(?things)""",
    "Documents that gave most": """\
SELECT ?document (COUNT(*) AS ?facts) {
  GRAPH ?provenance { [] kbc:status kbc:Accepted ; prov:wasDerivedFrom ?document }
}
GROUP BY ?document
ORDER BY DESC(?facts)
LIMIT 20""",
}
