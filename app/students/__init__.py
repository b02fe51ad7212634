"""A course's students: the class list, joining, claims, and each student's own data."""
