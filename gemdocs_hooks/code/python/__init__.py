"""Checks Python source against the installed libraries. A hook loads this: see `check.py`."""

from gemdocs_hooks.code.python.check import misuses

__all__ = ["misuses"]
