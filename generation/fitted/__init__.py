"""Fitted weights, and the little code that applies them. `python -m fitting` writes the files."""
