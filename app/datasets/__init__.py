"""Online learning on a table that the user brings: reading it, races, and play."""
