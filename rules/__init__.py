"""The rules that every knowledge base reasons with, as Turtle."""
