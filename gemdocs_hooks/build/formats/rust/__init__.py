"""The public names of a Rust crate, read with tree-sitter. `reader.py` is the way in."""
