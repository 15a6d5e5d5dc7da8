"""Each public data set as a text-to-facts task."""
