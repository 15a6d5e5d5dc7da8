"""The SPARQL endpoint, and the browser beside it."""
