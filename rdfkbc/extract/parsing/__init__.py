"""Text to tagged and parsed sentences. The only importer of spaCy."""
