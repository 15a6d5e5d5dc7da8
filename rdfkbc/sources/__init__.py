"""Loaded files: ontologies, seed facts, rules and candidates."""
