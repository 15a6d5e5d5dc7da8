"""How well an occurrence matches what the ontology says of a property, with no example at all."""
