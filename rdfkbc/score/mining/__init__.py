"""Soft rules, mined from the known facts and applied between the facts that a document may state."""
