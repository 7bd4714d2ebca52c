"""The application: its interfaces, use cases, jobs and operations, and the wiring of them."""
