"""A project's dependencies, one module for each packaging system. See `base.py`."""
