"""Readers for the files that users bring: facts, labels and questions."""
