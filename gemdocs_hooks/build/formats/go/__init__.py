"""The exported names of a Go module, read with tree-sitter. `reader.py` is the way in."""
