"""The workbench: server-rendered pages, and the scripts and styles in `static/`."""
