"""The one schema of mentions, meanings, occurrences and modality, as Python data and as RDF."""
