"""Readings: finding them in the schema, and running them on the graph."""
