"""Learns from the seed and the labels what the text states, and hands weighted guesses to the reasoner."""
