"""Whose report a document is, for which year, and what it is called."""
