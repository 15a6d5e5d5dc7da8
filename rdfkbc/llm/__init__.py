"""An LLM behind an OpenAI-compatible server, as one more extractor. It is asked only where the user names it."""
