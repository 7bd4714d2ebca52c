"""REST, the command line, MCP and the web pages. They call use cases, and never the store."""
