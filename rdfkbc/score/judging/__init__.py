"""Pretrained models judge a budget of statements: which ones, and what their verdicts are."""
