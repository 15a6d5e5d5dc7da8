"""What to know about an ontology before a long run. Nothing here writes to the store."""
