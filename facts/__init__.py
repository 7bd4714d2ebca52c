"""Elements become facts: each value with its label, period, unit, standing and box."""
