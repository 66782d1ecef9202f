"""From bytes to what they say: a page's Markdown, or a package's symbols. See `base.py`."""
