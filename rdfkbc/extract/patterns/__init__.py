"""Pairs of mentions, the wording between them, and whether it is asserted."""
