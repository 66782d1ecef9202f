"""The symbols of an installed Python package, from its source and its stubs. See `reader.py`."""
