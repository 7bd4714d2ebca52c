"""Whether anything is lost, stalls or leaks. Each exits 1 if it finds a fault."""
