"""Turns a seat's view into geometry and words. The templates in boards/ make SVG of them."""
