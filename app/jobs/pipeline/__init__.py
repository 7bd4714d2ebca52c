"""The stages of ingest. Each makes what is missing, so each is safe to repeat."""
