"""The docs in a source distribution, from the indexes that the user's pip and uv would ask."""
