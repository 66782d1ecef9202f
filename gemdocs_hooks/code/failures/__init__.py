"""Reads the errors and warnings in a command's output, and the code that they point at."""
