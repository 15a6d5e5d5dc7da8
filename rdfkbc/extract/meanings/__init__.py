"""Which mentions belong together, and what each group may stand for."""
