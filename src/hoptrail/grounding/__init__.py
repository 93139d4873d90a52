"""From a question and its choices to their concepts, and to a subgraph for each choice."""
