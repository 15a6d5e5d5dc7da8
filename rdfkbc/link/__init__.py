"""Which names are one entity, and what its IRI is: for text, tables and claims alike."""
