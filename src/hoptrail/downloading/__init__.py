"""Public data sets, fetched from their publishers into the cache."""
