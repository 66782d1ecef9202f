"""Reads a JavaScript package's symbols from its declarations, or else from its code."""
