"""Training and export. Nothing that answers a question imports this package."""
