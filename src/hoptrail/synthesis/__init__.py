"""Practice questions made from a graph alone, for a start with no examples."""
