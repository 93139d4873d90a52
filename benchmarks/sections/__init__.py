"""The sections of everything.py. Each has `prepare`, `cases` and the `CORNER` of its table.

They import hoptrail and other libraries only inside functions, so that a case's memory is its own.
"""
