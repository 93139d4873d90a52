"""Looking around a graph without asking a question: names, an entity's facts, the schema, what to ask."""
