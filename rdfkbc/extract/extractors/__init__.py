"""The extractors, one to a file. Each follows `extract/protocol.py`."""
