"""The `kbc:` vocabulary and the starter ontology, as Turtle."""
