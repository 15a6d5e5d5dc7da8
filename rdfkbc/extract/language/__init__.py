"""What the later steps consult: English words and grammar, and the knowledge base's names and classes."""
