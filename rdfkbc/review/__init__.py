"""Curators' decisions: the queue that asks for them, the file that keeps them, and how they reach the reasoner."""
