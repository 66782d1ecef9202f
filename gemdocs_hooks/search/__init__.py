"""From a prompt to terms, ranked passages, a verdict and extracts."""
