"""The memory-mapped store of facts, and traversal over it."""
