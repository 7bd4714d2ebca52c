"""Whether pages are read rightly."""
