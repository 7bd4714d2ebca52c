"""Running an installation: logs, metrics, readiness, checks, backups and cleanup."""
