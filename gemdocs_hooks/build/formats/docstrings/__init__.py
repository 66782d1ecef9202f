"""The docs that a page takes from its repository's Python code, which is read and never run."""
