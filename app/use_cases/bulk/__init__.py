"""Adding many documents: folders, manifests and downloads."""
