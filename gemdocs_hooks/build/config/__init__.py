"""The user's settings and a project's sources, and the files that hold them."""
