"""The stretches of a sentence that may name something."""
