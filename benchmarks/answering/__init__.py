"""Whether search finds the evidence, and answers rest on it."""
