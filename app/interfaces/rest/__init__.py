"""The HTTP server: its routes, and the middleware in front of them."""
