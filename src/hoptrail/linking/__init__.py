"""From text to the entities that it names."""
