"""Other tools' claims: put in the store's terms, sent to their documents, and handed to the reasoner."""
