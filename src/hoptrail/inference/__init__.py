"""Likely answers that the graph does not state."""
