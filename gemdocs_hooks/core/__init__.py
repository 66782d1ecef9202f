"""What every layer shares: paths, errors, settings and the index format."""
