"""reStructuredText as Sphinx reads it, to Markdown. `reader.py` is the way in."""
