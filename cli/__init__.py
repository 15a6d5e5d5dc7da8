"""The `rdfkbc` command: arguments, progress and printing."""
