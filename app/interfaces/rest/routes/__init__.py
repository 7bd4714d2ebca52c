"""The HTTP interface. Each module's `router` is served."""
