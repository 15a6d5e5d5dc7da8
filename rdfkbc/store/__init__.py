"""The on-disk store: generations of an Oxigraph database, each published whole."""
