"""Trainable models, one a file, in torch."""
