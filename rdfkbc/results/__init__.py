"""The selected world as RDF with provenance, and the ways to get it out again."""
