"""Courses, their staff and their students."""
