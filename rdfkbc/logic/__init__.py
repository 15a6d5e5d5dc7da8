"""Rules and axioms in, the best consistent world and the reasons for it out."""
