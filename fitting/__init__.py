"""Fits the matcher: `python -m fitting --help`."""
