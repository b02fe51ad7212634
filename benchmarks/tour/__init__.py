"""A visit that uses every route which changes something, as a user would. See benchmarks.site."""
