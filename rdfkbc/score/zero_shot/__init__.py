"""Cold start: what the text states of properties that have no facts and no labels to learn from."""
