"""The signals about an occurrence, each a column of the combiner."""
