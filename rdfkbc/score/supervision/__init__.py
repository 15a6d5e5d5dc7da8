"""Training targets, from labels, the seed and curators' decisions."""
