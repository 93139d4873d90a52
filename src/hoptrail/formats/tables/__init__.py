"""Ordinary tables, with a thing in each row and a property in each column."""
