"""A course itself: its tables, settings and staff, and who may do what in it."""
