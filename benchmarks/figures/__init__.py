"""Whether figures are sorted, matched and described rightly."""
