"""Stored pages, and keeping them in step with their sources."""
