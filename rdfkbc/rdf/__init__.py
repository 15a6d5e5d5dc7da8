"""RDF terms and the vocabularies that all stages share."""
