"""Mistake Bound: online learning theory as a game."""
