"""The command line. Each module's `commands` are added; heavy imports stay inside them."""
