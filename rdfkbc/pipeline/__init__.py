"""The two long stages, each as a change to the store."""
