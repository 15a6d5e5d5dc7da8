"""Quantities: the units that texts and ontologies give, and conversion between them."""
