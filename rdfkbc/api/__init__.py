"""The parts of `KnowledgeBase`. Stages are imported as they are used, so that quick commands start quickly."""
