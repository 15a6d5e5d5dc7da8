"""Compares the results with annotated documents or gold triples."""
