"""The experiments of the paper on ConceptNet, BERT and GATv2."""
