"""Live rooms: a whole lecture hall plays one game."""
